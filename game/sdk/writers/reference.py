"""The SDK's reference pages. `python -m skatemod.game.sdk.writers.reference 2` writes one."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ...builds import BUILDS, COMMANDS_PER_CALLBACK
from ...keys import KEY_RULE
from ..catalog import Sdk, sdk_for
from ..inputs import ACTIONS, PAD_BUTTONS
from ..model import Immediate, Queues, SdkFunction
from ..names import VALUES, first_build_with
from ..sandbox import REMOVED_GLOBALS
from ..spec.base import CheckedAtExecution, Spec, Wrapped
from ..spec.lists import ListOf, MapOf
from ..spec.tables import Field, Table, Tagged
from .outline import RAW_COMMAND, default_text, named_tables, public_specs, written

_INTRODUCTION = f"""\
<!-- Generated: python -m skatemod.game.sdk.writers.reference API > docs/sdk-apiAPI.md -->

Everything that a mod finds under `sdk`. `check`, `sim` and the editor stubs use the description
that this page is written from.

- Units are metres, seconds, kilograms and radians. +Y is up, and heading 0 faces +Z.
- A **key** has {KEY_RULE}.
- A vector is a list, `{{1, 2, 3}}`. Numbers are rounded to 32 bits and must be finite. Nothing is
  converted: `3.0` is not an integer, and `5` is not a string.
- A wrong argument stops the mod at the call. So does an unknown field, except in a table that is
  marked as ignoring them.
- A function that **queues** a command returns before the game carries it out. One callback can
  queue {COMMANDS_PER_CALLBACK}. A limit marked *later* is checked only then, with that text."""


def reference_page(api: int) -> str:
    sdk = sdk_for([build for build in BUILDS.values() if build.api == api][-1])
    blocks = [
        f"# SDK reference: API {api}",
        _INTRODUCTION.replace("API", str(api)),
        *_overview(sdk),
        *_functions(sdk),
        *_raw_commands(sdk),
        "## Tables",
        *(b for table in named_tables(public_specs(sdk)).values() for b in _table(sdk, table)),
        "## Gamepad actions",
        _grid(
            ("Action", "Control", "Button bit"),
            (
                (n, c, f"`{PAD_BUTTONS[c]:#06x}`" if c in PAD_BUTTONS else "")
                for n, c in ACTIONS.items()
            ),
        ),
        "## What standard Lua has and a mod lacks",
        _grid(
            ("Name", "Instead"), ((f"`{n}`", help_text) for n, help_text in REMOVED_GLOBALS.items())
        ),
    ]
    return "\n\n".join(blocks) + "\n"


def _grid(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _link(name: str) -> str:
    return "[a raw command](#raw-commands)" if name == RAW_COMMAND else f"[{name}](#{name.lower()})"


def _value(spec: Spec) -> str:
    plain, late, wrapper = spec.plain, "", spec
    while isinstance(wrapper, Wrapped):
        late = f" (*later*: `{wrapper.text}`)" if isinstance(wrapper, CheckedAtExecution) else late
        wrapper = wrapper.inner
    if isinstance(plain, Table | Tagged):
        return _link(plain.name) + late
    each = f", each {_value(plain.item)}" if isinstance(plain, ListOf | MapOf) else ""
    return f"{spec.expected}{late}{each}"


def _since(sdk: Sdk, word: str) -> str:
    first = first_build_with(word, sdk.build.api)
    oldest = next(build for build in BUILDS.values() if build.api == sdk.build.api)
    return f" From `{first.name}` on." if first and first != oldest else ""


def _fields(sdk: Sdk, heading: str, fields: Iterable[Field]) -> str:
    def row(field: Field) -> tuple[str, ...]:
        default = default_text(field)
        others = "".join(f" `{s}` also sets it." for s in field.sources if s != field.name)
        return (
            f"`{field.name}`",
            _value(written(field)),
            f"`{default}`" if default else "nil" if field.optional else "",
            field.doc + others + _since(sdk, field.name),
        )

    return _grid((heading, "Value", "Default", "Meaning"), map(row, fields))


def _overview(sdk: Sdk) -> Iterator[str]:
    yield "## Callbacks"
    yield "The entry file returns a table with any of these functions, and nothing else."
    yield _grid(
        ("Callback", "Argument", "When"),
        (
            (
                f"`{callback.name}`",
                _value(callback.argument) if callback.argument else "",
                callback.doc,
            )
            for callback in sdk.callbacks.values()
        ),
    )
    yield "## Events"
    yield _grid(
        ("`name`", "Other fields", "Meaning"),
        (
            (f"`{e.name}`", ", ".join(f"`{f.name}`" for f in e.fields), e.doc + _since(sdk, e.name))
            for e in sdk.events.values()
        ),
    )
    yield "## Values"
    values = {name: value.doc for name, value in VALUES.items()} | sdk.constants
    values["snapshot"] = f"{values['snapshot']} See {_link('Snapshot')}."
    yield _grid(("Name", "Content"), ((f"`sdk.{name}`", text) for name, text in values.items()))


def _functions(sdk: Sdk) -> Iterator[str]:
    def namespace(function: SdkFunction) -> str:
        return function.name.rpartition(".")[0]

    ordered = sorted(sdk.functions.values(), key=lambda f: (namespace(f), f.name))
    for space, functions in groupby(ordered, namespace):
        yield f"## sdk.{space}" if space else "## sdk"
        for function in functions:
            yield f"### sdk.{function.name}({', '.join(param.name for param in function.params)})"
            yield " ".join([function.doc, *_effects(function)])
            if function.params:
                yield _fields(sdk, "Parameter", function.params)


def _effects(function: SdkFunction) -> Iterator[str]:
    if isinstance(function.effect, Queues):
        yield f"Queues `{function.effect.kind}`."
    if function.returns:
        yield f"Returns {_value(function.returns)}{', or nil' if function.may_be_nil else ''}."
    if function.effect == Immediate(fixed_only=True):
        yield "Works only in `on_fixed_update`."


def _raw_commands(sdk: Sdk) -> Iterator[str]:
    if "request" not in sdk.commands:
        return
    yield "## Raw commands"
    yield (
        "`sdk.commands.request` takes a table with `kind` and that kind's fields, which have the "
        "values given above. `?` marks an optional one. Every table in it refuses unknown fields. "
        "`{}` for a list is refused, except by `api2-late`."
    )
    yield _grid(
        ("`kind`", "Fields"),
        (
            (
                f"`{kind}`",
                ", ".join(f"`{f.name}`{'?' * f.optional}" for f in c.table.fields.values()),
            )
            for kind, c in sorted(sdk.commands.items())
            if kind != "request"
        ),
    )


def _table(sdk: Sdk, table: Table | Tagged) -> Iterator[str]:
    if table.name == RAW_COMMAND:
        return
    yield f"### {table.name}"
    if isinstance(table, Tagged):
        variants = ((f'`"{tag}"`', _link(variant.name)) for tag, variant in table.variants.items())
        yield _grid((f"`{table.tag.name}`", "Other fields"), variants)
        return
    yield _fields(sdk, "Field", table.fields.values())
    notes = [
        f"{r.doc}{f' (*later*: `{r.execution_error}`)' if r.execution_error else ''}"
        for r in table.rules
    ]
    if notes := notes + ["other fields are ignored"] * table.ignores_unknown:
        yield f"Also: {'; '.join(notes)}."


if __name__ == "__main__":
    sys.stdout.buffer.write(reference_page(int(sys.argv[1])).encode())
