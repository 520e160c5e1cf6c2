"""What the stubs and the reference page both need to know about a description."""

from collections.abc import Iterable
from typing import Any

from ..catalog import Sdk
from ..spec.base import Spec
from ..spec.tables import Field, Table, Tagged
from ..values import lua_text

RAW_COMMAND = "Command"


def written(field: Field) -> Spec:
    """What an author may write for the field."""
    return field.written_as or field.spec


def public_specs(sdk: Sdk) -> list[Spec]:
    """What the functions take and give, and what the callbacks get."""
    functions = sdk.functions.values()
    specs = [spec for f in functions for spec in (*map(written, f.params), f.returns)]
    specs += [callback.argument for callback in sdk.callbacks.values()]
    return [spec for spec in (*specs, sdk.snapshot) if spec]


def named_tables(specs: Iterable[Spec]) -> dict[str, Table | Tagged]:
    """The tables in `specs` by name, outermost first. Raw commands are left unopened."""
    found: dict[str, Table | Tagged] = {}

    def visit(spec: Spec) -> None:
        if isinstance(spec, Table | Tagged):
            if spec.name in found:
                return
            found[spec.name] = spec
            if spec.name == RAW_COMMAND:
                return
        for part in spec.parts:
            visit(part)

    for spec in specs:
        visit(spec)
    return found


def default_text(field: Field) -> str:
    """The field's default as Lua, or "" if it has none."""
    return _lua(field.default) if field.optional and field.default is not None else ""


def _lua(value: Any) -> str:
    if isinstance(value, tuple | dict):
        return f"{{{', '.join(map(_lua, value))}}}"
    if isinstance(value, float):
        return f"{value:.6g}"
    return f'"{value}"' if isinstance(value, str) else lua_text(value)
