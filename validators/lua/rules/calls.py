"""The arguments of SDK calls, put through the checks that `sim` makes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ....base.hints import closest, did_you_mean, quote
from ....game.builds import Build
from ....game.codes import Diagnostic, Severity
from ....game.keys import KEY_RULE, key_problem
from ....game.sdk.catalog import Sdk
from ....game.sdk.forks import EXTRA_ARGUMENTS
from ....game.sdk.model import Immediate, Local, Queues
from ....game.sdk.names import build_accepting, explain_newer, needs
from ....game.sdk.spec.scalars import Boolean, Key
from ....game.sdk.spec.tables import Table
from ....game.sdk.values import UNKNOWN, ArgumentError, ExecutionRefusal, MismatchKind, Path, show
from ..analysis import Analysis, SdkCall
from ..flow.arguments import Argument
from ..flow.values import Builtin
from ..probes import asks_for
from ..syntax.nodes import Expression
from . import argument_rules as rules
from .integers import as_integer

_MAX_PROBLEMS = 12
_PARTS_FOR_ALTERNATIVES = 4000

Changes = dict[Path, Argument | None]


@dataclass(frozen=True)
class _ArgumentProblem:
    """`kind` is None for what the game refuses only at execution."""

    path: Path
    message: str
    help: str
    kind: MismatchKind | None
    stops_the_mod: bool
    accepted_by: Build | None = None
    """The first newer build that takes the whole call."""


def check_calls(analysis: Analysis) -> Iterator[Diagnostic]:
    for call in analysis.sdk_calls.values():
        node = call.node
        if node.is_method and isinstance(analysis.values(node.args[0])[0], Builtin):
            message = (
                f"':' passes the table itself as the first argument of sdk.{call.function.name}"
            )
            yield rules.ARGUMENT_TYPE.at(analysis.span(node.callee), message, "call it with '.'")
            continue
        for found in _check_arguments(analysis, call):
            whole = analysis.span(node)
            is_inside = whole.line <= found.line <= whole.end_line
            yield found if is_inside else replace(found, call=analysis.span(node.callee))


def _check_arguments(analysis: Analysis, call: SdkCall) -> Iterator[Diagnostic]:
    yield from _surplus(analysis, call)
    yield from _ignored_options(analysis, call)
    yield from _key_fragments(analysis, call)
    settled: Changes = {}
    yield from _check(analysis, call, settled)
    yield from _alternatives(analysis, call, settled)


def _alternatives(analysis: Analysis, call: SdkCall, settled: Changes) -> Iterator[Diagnostic]:
    """Tries each value that a part may have. A place that fails in every turn is named once."""
    root, seen = _root(call), set()
    for path, choice in islice(root.choices(()), _PARTS_FOR_ALTERNATIVES // root.size):
        if choice.value not in ("", UNKNOWN) and path not in settled:
            found = list(_check(analysis, call, {**settled, path: choice}))
            yield from (each for each in found if (each.code, each.span) not in seen)
            seen.update((each.code, each.span) for each in found)


def is_refused_by(call: SdkCall, sdk: Sdk) -> bool:
    """Whether another build refuses the arguments, or any of their alternatives, at the call."""
    root, name = _root(call), call.function.name
    choices = islice(root.choices(()), _PARTS_FOR_ALTERNATIVES // root.size)
    try:
        for changes in ({}, *({path: choice} for path, choice in choices if choice.value != "")):
            sdk.binder(name)(root.lua(changes, ()))
    except ArgumentError:
        return True
    return False


def _root(call: SdkCall) -> Argument:
    return Argument(list, call.node, dict(call.arguments))


def _check(analysis: Analysis, call: SdkCall, changes: Changes) -> Iterator[Diagnostic]:
    """Reports every problem of a call. Each is patched in `changes`, to reveal the next."""
    root = _root(call)
    for _ in range(_MAX_PROBLEMS):
        problem = _first_problem(analysis, call, root.lua(changes, ()))
        if problem is None:
            return
        path, found = _locate(root, changes, problem.path)
        if diagnostic := _diagnose(analysis, call, problem, found, path == problem.path):
            yield diagnostic
        if (
            path != problem.path
            and problem.kind is MismatchKind.MISSING
            and found.fields is not None
        ):
            fields = {**found.fields, problem.path[len(path)]: Argument(UNKNOWN, found.node)}
            changes[path] = Argument(found.value, found.node, fields, direct=found.direct)
        elif problem.kind is MismatchKind.UNKNOWN_FIELD and path == problem.path:
            changes[path] = None
        else:
            changes[path] = Argument(UNKNOWN, found.node)


def _first_problem(analysis: Analysis, call: SdkCall, args: list[Any]) -> _ArgumentProblem | None:
    function, effect = call.function, call.function.effect
    try:
        kind, fields = analysis.sdk.binder(function.name)(args)
    except ArgumentError as error:
        raises = isinstance(effect, Queues | Immediate) or effect == Local(strict=True)
        newer = build_accepting(function.name, args, analysis.build)
        help = f"{error.help}. Otherwise, this {needs(newer)}" if newer else error.help
        return _ArgumentProblem(error.path, error.message, help, error.kind, raises, newer)
    prefix: Path = ()
    if kind == "request":
        if fields["command"] is UNKNOWN:
            return None
        prefix, (kind, fields) = ("command",), fields["command"]
    try:
        analysis.sdk.check_execution(kind, fields)
    except ExecutionRefusal as refusal:
        if not prefix and refusal.path[0] not in call.arguments:
            prefix = (function.params[-1].name,)  # the table that is spread into the command
        fact, _, help_text = refusal.help.partition("; ")
        message = f"sdk.{function.name}: {fact} [{refusal.text}]"
        stops = isinstance(effect, Queues) and effect.kind != "request"
        return _ArgumentProblem((*prefix, *refusal.path), message, help_text, None, stops)
    return None


def _locate(root: Argument, changes: Changes, path: Path) -> tuple[Path, Argument]:
    """The part of the arguments that is nearest to `path`, and its own path."""
    found = root
    for depth, step in enumerate(path):
        part = changes.get(path[: depth + 1], (found.fields or {}).get(step))
        if part is None:
            return path[:depth], found
        found = part
    return path, found


def _diagnose(
    analysis: Analysis, call: SdkCall, problem: _ArgumentProblem, found: Argument, exact: bool
) -> Diagnostic | None:
    kind, name, help = problem.kind, problem.path[-1], problem.help
    node: Expression | None = found.node
    if kind is MismatchKind.UNKNOWN_FIELD and exact:
        node, help = found.key_node, _later(analysis, call, name) or help
    if node is None or (not exact and not found.direct and name in analysis.facts.untraced_keys):
        return None
    if found.setting and kind is MismatchKind.FLOAT:
        consequence = f"once edited, sdk.{call.function.name} refuses it as `{name}`"
        return as_integer(analysis, node, found.setting, consequence)
    message = problem.message
    if found.setting and kind is MismatchKind.TYPE:
        setting_type = (analysis.settings or {})[found.setting].type
        message = (
            f"sdk.{call.function.name}: `{name}` cannot be the {setting_type} setting "
            f"`{found.setting}`"
        )
    elif found.setting and kind is not MismatchKind.UNKNOWN_FIELD:
        message = f"the setting `{found.setting}` allows a value that fails: {message}"
        return rules.SETTING_OUT_OF_RANGE.at(analysis.span(node), message, help)
    chosen = rules.BY_FAULT[kind]
    if kind is MismatchKind.MISSING and len(problem.path) == 1:
        chosen = rules.ARGUMENT_COUNT
    severity = Severity.ERROR if problem.stops_the_mod else Severity.WARNING
    if problem.accepted_by and asks_for(analysis, problem.accepted_by):
        severity = Severity.NOTE
    return chosen.at(analysis.span(node), message, help, severity=severity)


def _later(analysis: Analysis, call: SdkCall, option: object) -> str:
    return explain_newer(str(option), analysis.build, call.function.name)


def _surplus(analysis: Analysis, call: SdkCall) -> Iterator[Diagnostic]:
    params = call.function.params
    for node in call.node.args[len(params) :][:1]:
        if not node.spreads:
            signature = f"sdk.{call.function.name}({', '.join(param.name for param in params)})"
            message = f"{signature} ignores this argument"
            help = "remove it, or see where it belongs in the SDK reference"
            if fork := EXTRA_ARGUMENTS.get(call.function.name):
                help = f"only {fork} takes it; remove it"
            yield rules.ARGUMENT_COUNT.at(analysis.span(node), message, help, (), Severity.WARNING)


def _ignored_options(analysis: Analysis, call: SdkCall) -> Iterator[Diagnostic]:
    start = f"sdk.{call.function.name} ignores"
    for param in call.function.params:
        for table in call.arguments[param.name].possible if param.copied_names else ():
            if table.value is list or isinstance(table.value, str):
                message = f"{start} `{param.name}` unless it is a table with named fields"
                help = f"use the fields {', '.join(param.copied_names or ())}"
                yield rules.IGNORED_OPTION.at(analysis.span(table.node), message, help)
            for name, part in (table.fields or {}).items():
                if not part.key_node or part.key_node is table.node or not isinstance(name, str):
                    continue
                # A table that is kept elsewhere may hold the mod's own fields as well.
                picks = param.copied_names or ()
                if name not in picks and (table.direct or closest(name, picks, cutoff=0.85)):
                    message = f"{start} the option {quote(name)}"
                    span = analysis.span(part.key_node)
                    help = _later(analysis, call, name) or did_you_mean(name, picks)
                    yield rules.IGNORED_OPTION.at(span, message, help)
                elif _is_switch(param.spec, name) and type(part.value) in (int, float, str):
                    message = f"{start} {show(part.value)} for `{name}`"
                    span = analysis.span(part.node)
                    yield rules.IGNORED_OPTION.at(span, message, "use true or false")


def _is_switch(table: object, name: str) -> bool:
    """Whether the wrapper keeps the field's default for anything but the opposite boolean."""
    field = table.fields.get(name) if isinstance(table, Table) else None
    return field is not None and isinstance(field.spec, Boolean) and field.adapt is not None


def _key_fragments(analysis: Analysis, call: SdkCall) -> Iterator[Diagnostic]:
    for part in call.parts:
        if isinstance(part.spec, Key) and part.argument.fragment:
            problem = key_problem(f"_{part.argument.fragment}"[:64]) or ""
            if problem.startswith("contains"):
                yield rules.KEY_SYNTAX.at(
                    analysis.span(part.argument.node),
                    f"sdk.{call.function.name}: this key {problem}",
                    f"a key has {KEY_RULE}",
                    severity=None if isinstance(call.function.effect, Queues) else Severity.WARNING,
                )
