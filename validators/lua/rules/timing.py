"""SDK calls that are made from a callback in which they cannot work."""

import re
from collections.abc import Iterator

from ....game.sdk.model import Immediate, Queues, Reads
from ...rules import Diagnostic, Group, Severity, rule
from ..analysis import Analysis, SdkCall
from ..flow.survey import callback_functions
from ..flow.values import OwnFunction, is_falsy
from ..syntax.nodes import Call, Function, Name, Variable

QUERY_OUTSIDE_FIXED_UPDATE = rule(
    "query-outside-fixed-update",
    Severity.WARNING,
    Group.LUA,
    """A physics query can run outside `on_fixed_update`, where it finds nothing.

    Everywhere else, timers included, rays and `sdk.physics.read` give nil and the contact lists
    are empty. A ground ray in `on_load` that falls back to height 0 buries things on a raised
    map. Set a flag there, and do the work in the next `on_fixed_update`.
    """,
)
FORCE_OUTSIDE_FIXED_UPDATE = rule(
    "force-outside-fixed-update",
    Severity.WARNING,
    Group.LUA,
    """A force or torque can be queued outside `on_fixed_update`, where it moves nothing.

    The game clears it before the next physics step. Impulses work from any callback.
    """,
)
COMMAND_IN_UNLOAD = rule(
    "command-in-unload",
    Severity.WARNING,
    Group.LUA,
    """The game discards every command that `on_unload` queues.

    A teleport back to safety never happens, and `sdk.log` writes nothing. Offer such things in a
    menu or on a key. Commands that only tidy up get a note, as the game removes all that the mod
    made anyway.
    """,
)

_FORCES = frozenset(["physics_force", "physics_torque"])
_OUTLAST_THE_MOD = re.compile(r"teleport|session_|native_impulse")
_TIDYING = re.compile(r"remove|reset|clear|stop|detach|exit|trainer")
_EXTRAS = frozenset(["point", "offset", "heading", "look_at", "on_board"])
_MOST_FLAG_SETS = 4


def check_timing(analysis: Analysis) -> Iterator[Diagnostic]:
    reported = set()
    for when, functions in _starting_points(analysis):
        for call in _reachable(analysis, functions):
            if call.node not in reported and (found := _needs_a_tick(analysis, call, when)):
                reported.add(call.node)
                yield found
    yield from _check_unload(analysis)


def _callback(analysis: Analysis, name: str) -> list[Function]:
    return [value.node for value in callback_functions(analysis.evaluator, name)]


def _starting_points(analysis: Analysis) -> Iterator[tuple[str, list[Function]]]:
    yield "while the file loads", [analysis.chunk.main]
    for name in analysis.sdk.callbacks:
        if name != "on_fixed_update":
            yield f"in `{name}`", _callback(analysis, name)
    timers = [c.node for c in analysis.sdk_calls.values() if c.function.name == "time.after"]
    values = (value for call in timers for value in analysis.evaluator.argument(call, 2))
    yield "in a timer", [value.node for value in values if isinstance(value, OwnFunction)]


def _reachable(analysis: Analysis, functions: list[Function]) -> Iterator[SdkCall]:
    """The SDK calls that these functions can lead to, minding flags that are passed as false."""
    waiting: list[tuple[Function, frozenset[Variable]]] = [(f, frozenset()) for f in functions]
    seen = {function: {flags} for function, flags in waiting}
    while waiting:
        function, off = waiting.pop()
        for call in function.calls:
            if not off.isdisjoint(call.guards):
                continue
            if call in analysis.sdk_calls:
                yield analysis.sdk_calls[call]
            for callee in _callees(analysis, call):
                flags, known = (
                    _switched_off(analysis, call, callee, off),
                    seen.setdefault(callee, set()),
                )
                if flags not in known and len(known) < _MOST_FLAG_SETS:
                    known.add(flags)
                    waiting.append((callee, flags))


def _callees(analysis: Analysis, call: Call) -> list[Function]:
    if module := analysis.evaluator.required_module(call):
        return [module]
    functions = [v.node for v in analysis.values(call.callee) if isinstance(v, OwnFunction)]
    return functions if len(functions) == 1 else []  # of several, it is not known which runs when


def _switched_off(
    analysis: Analysis, call: Call, callee: Function, off: frozenset[Variable]
) -> frozenset[Variable]:
    def is_off(position: int) -> bool:
        node = call.args[position] if position < len(call.args) else None
        passed_on = isinstance(node, Name) and node.variable in off
        return passed_on or all(map(is_falsy, analysis.evaluator.argument(call, position)))

    params = enumerate(callee.params)
    return frozenset(param for i, param in params if len(param.sources) == 1 and is_off(i))


def _kind(call: SdkCall) -> str:
    """The kind of command that the call queues, looking inside a request; "" if none."""
    effect = call.function.effect
    if not isinstance(effect, Queues):
        return ""
    inner = _field(call, "command", "kind")
    return inner if isinstance(inner, str) else effect.kind


def _field(call: SdkCall, param: str, name: str) -> object:
    fields = call.arguments[param].fields if param in call.arguments else None
    return fields[name].value if fields and name in fields else None


def _needs_a_tick(analysis: Analysis, call: SdkCall, when: str) -> Diagnostic | None:
    name, effect, span = call.function.name, call.function.effect, analysis.span(call.node.callee)
    if _kind(call) in _FORCES:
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


def _check_unload(analysis: Analysis) -> Iterator[Diagnostic]:
    functions, tidying = _callback(analysis, "on_unload"), []
    own = [f for f in functions if len(analysis.facts.arguments.get(f, ())) == 1]
    for call in _reachable(analysis, functions):
        if not (kind := _kind(call)):
            continue
        # A helper that also serves other callbacks may redraw things without meaning to here.
        meant = call.node.function in own and not _tidies(call)
        if meant or _OUTLAST_THE_MOD.search(kind):
            message = f"sdk.{call.function.name} does nothing when `on_unload` leads to it"
            help = "do it while the mod runs, for example from a menu item or a key"
            yield COMMAND_IN_UNLOAD.at(analysis.span(call.node.callee), message, help)
        else:
            tidying.append(call)
    for call in sorted(tidying, key=lambda call: call.node.function not in own)[:1]:
        message = "the game discards what `on_unload` queues, and tidies up by itself"
        help = "`on_unload` does not need to call this"
        yield COMMAND_IN_UNLOAD.at(
            analysis.span(call.node.callee), message, help, (), Severity.NOTE
        )


def _tidies(call: SdkCall) -> bool:
    """Whether the call removes something, by its name or by passing nil, false or no text."""
    values = [argument.value for name, argument in call.arguments.items() if name not in _EXTRAS]
    clears = any(value is None or value is False or value == "" for value in values)
    return clears or bool(_TIDYING.search(call.function.name))
