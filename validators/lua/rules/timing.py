"""SDK calls that are made from a callback in which they cannot work."""

from collections.abc import Iterable, Iterator

from ....game.codes import Diagnostic, Severity
from ....game.codes.sim import (
    COMMAND_IN_UNLOAD,
    FORCE_OUTSIDE_FIXED_UPDATE,
    QUERY_OUTSIDE_FIXED_UPDATE,
)
from ....game.sdk.model import CommandSpec, Immediate, Queues, Reads
from ..analysis import Analysis, SdkCall
from ..flow.reach import reachable
from ..flow.survey import callback_functions
from ..flow.values import OwnFunction
from ..syntax.nodes import Call, FunctionBody, Literal, Variable

_EXTRAS = frozenset(["point", "offset", "heading", "look_at", "on_board"])


def check_timing(analysis: Analysis) -> Iterator[Diagnostic]:
    reported, flags = set(), list(_tick_flags(analysis))
    while_running = {c.node for c in _reachable(analysis, _callback(analysis, "on_fixed_update"))}
    for when, functions in _starting_points(analysis):
        for call in _reachable(analysis, functions, flags):
            if when != "in `on_unload`":
                while_running.add(call.node)
            if call.node not in reported and (found := _needs_a_tick(analysis, call, when)):
                reported.add(call.node)
                yield found
    yield from _check_unload(analysis, while_running)


def _callback(analysis: Analysis, name: str) -> list[FunctionBody]:
    return [value.node for value in callback_functions(analysis.evaluator, name)]


def _starting_points(analysis: Analysis) -> Iterator[tuple[str, list[FunctionBody]]]:
    yield "while the file loads", [analysis.chunk.main]
    for name in analysis.sdk.callbacks:
        if name != "on_fixed_update":
            yield f"in `{name}`", _callback(analysis, name)
    timers = [c.node for c in analysis.sdk_calls.values() if c.function.name == "time.after"]
    values = (value for call in timers for value in analysis.evaluator.argument(call, 2))
    yield "in a timer", [value.node for value in values if isinstance(value, OwnFunction)]


def _reachable(
    analysis: Analysis, functions: list[FunctionBody], off: Iterable[Variable] = ()
) -> Iterator[SdkCall]:
    calls = reachable(analysis.evaluator, functions, dict.fromkeys(off, False))
    return (analysis.sdk_calls[call] for call in calls if call in analysis.sdk_calls)


def _tick_flags(analysis: Analysis) -> Iterator[Variable]:
    """The variables that are true only while `on_fixed_update` runs, as it sets and clears them."""
    declared = analysis.chunk.local_variables()
    ticks = _callback(analysis, "on_fixed_update")
    for variable in (*declared, *analysis.chunk.globals.values()):
        match variable.sources:
            case [*first, Literal(value=True) as on, Literal(value=False) as off] if len(first) < 2:
                if any(tick.start < on.start and off.end < tick.end for tick in ticks):
                    yield variable


def _command(analysis: Analysis, call: SdkCall) -> CommandSpec | None:
    """The command that the call queues, looking inside a request."""
    effect = call.function.effect
    if not isinstance(effect, Queues):
        return None
    inner = _field(call, "command", "kind")
    commands = analysis.sdk.commands
    return commands[inner if isinstance(inner, str) and inner in commands else effect.kind]


def _field(call: SdkCall, param: str, name: str) -> object:
    fields = call.arguments[param].fields if param in call.arguments else None
    return fields[name].value if fields and name in fields else None


def _needs_a_tick(analysis: Analysis, call: SdkCall, when: str) -> Diagnostic | None:
    name, effect, span = call.function.name, call.function.effect, analysis.span(call.node.callee)
    if (command := _command(analysis, call)) and command.needs_fixed_update:
        help = "queue it from on_fixed_update, or use an impulse"
        return FORCE_OUTSIDE_FIXED_UPDATE.at(span, f"this can run {when}, where it is lost", help)
    if (
        effect == Immediate(fixed_only=True)
        or (isinstance(effect, Reads) and effect.path[0] == "physics")
        or (name == "bodies.read" and _field(call, "body", "kind") == "mod")
    ):
        message = f"sdk.{name} can run {when}, where it finds nothing"
        help = "set a flag there, and make this call from on_fixed_update"
        return QUERY_OUTSIDE_FIXED_UPDATE.at(span, message, help)
    return None


def _check_unload(analysis: Analysis, while_running: set[Call]) -> Iterator[Diagnostic]:
    functions, tidying = _callback(analysis, "on_unload"), []
    for call in _reachable(analysis, functions):
        if not (command := _command(analysis, call)):
            continue
        # A helper that also serves other callbacks may redraw things without meaning to here.
        meant = call.node not in while_running and not _tidies(analysis, call)
        if meant or command.outlasts_mod:
            message = f"sdk.{call.function.name} does nothing when `on_unload` leads to it"
            help = "do it while the mod runs, for example from a menu item or a key"
            yield COMMAND_IN_UNLOAD.at(analysis.span(call.node.callee), message, help)
        else:
            tidying.append(call)
    for call in sorted(tidying, key=lambda call: call.node.function not in functions)[:1]:
        message = "the game discards what `on_unload` queues, and tidies up by itself"
        help = "`on_unload` does not need to call this"
        yield COMMAND_IN_UNLOAD.at(
            analysis.span(call.node.callee), message, help, (), Severity.NOTE
        )


def _tidies(analysis: Analysis, call: SdkCall) -> bool:
    """Whether the call removes something, by its nature or by passing nil, false or no text."""
    effect = call.function.effect
    assert isinstance(effect, Queues)
    command = analysis.sdk.commands[effect.kind]
    values = [argument.value for name, argument in call.arguments.items() if name not in _EXTRAS]
    clears = any(value is None or value is False or value == "" for value in values)
    return clears or effect.clears or command.clears or command.may_restore
