"""Bodies, vehicles and receipts that are used before the game has made them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ....game.codes import Diagnostic, Group
from ....game.sdk.model import Queues
from ..analysis import Analysis, SdkCall
from ..flow.arguments import Argument
from ..flow.survey import callback_functions
from ..flow.values import OwnFunction
from ..syntax.nodes import Call, FunctionBody, Guard, Index, Name, Use, definition

READ_TOO_EARLY = Group.LUA.error(
    "read-too-early",
    """A body, a vehicle or a receipt is indexed in the callback that asks for it, where it is nil.

    `spawn` and `request` only queue a command, which the game carries out after the callback.
    Test the result first: `local body = sdk.physics.read(key); if not body then return end`.
    """,
)
_READERS = {
    "physics.read": "body",
    "bodies.read": "body",
    "vehicle.read": "vehicle",
    "commands.result": "receipt",
}
_SPAWNS = {"physics_spawn": "body", "vehicle_spawn": "vehicle"}
_MAX_CALL_DEPTH = 4
_MAX_CALLS = 5000

Guards = frozenset[Guard]


class _Thing(NamedTuple):
    """A `key` of None is computed."""

    kind: str
    key: str | None


def check_early_reads(analysis: Analysis) -> Iterator[Diagnostic]:
    reads = [call for call in analysis.sdk_calls.values() if call.function.name in _READERS]
    if not (untested := _untested_uses(analysis, {call.node for call in reads})):
        return
    made = {call.node: list(_made_by(call)) for call in analysis.sdk_calls.values()}
    runs = {name: _calls_from(analysis, start) for name, start in _starts(analysis)}
    for name, calls in runs.items():
        others = {call for other, some in runs.items() if other != name for call, _ in some}
        here = {call for call, _ in calls} - others
        asked: list[tuple[_Thing, Guards]] = []
        for call, guards in calls:
            asked += [(thing, guards) for thing in made.get(call, ()) if thing.key]
            if call not in untested:
                continue
            thing = _read_by(analysis.sdk_calls[call])
            needs = [guards | more for more in untested[call]]
            follows = any(t == thing and need <= when for t, when in asked for need in needs)
            makers = (c for c, some in made.items() if {thing, thing._replace(key=None)} & {*some})
            # A new request hides the last receipt, but a body may be there from another callback.
            if follows and (thing.kind == "receipt" or name == "on_load" or here >= {*makers}):
                message = f"the {thing.kind} `{thing.key}` is still nil here, and is indexed"
                help = "the game makes it after this callback: test the result, or read it later"
                yield READ_TOO_EARLY.at(analysis.span(call), message, help)


def _untested_uses(analysis: Analysis, reads: set[Call]) -> dict[Call, list[Guards]]:
    """The reads whose results are indexed without a test, with the conditions of each use."""
    uses: dict[Call, list[Guards]] = {}
    for index in analysis.chunk.indexes if reads else ():
        read = definition(index.base)
        if isinstance(read, Call) and read in reads and _is_untested(index, read):
            uses.setdefault(read, []).append(frozenset(index.guards))
    return uses


def _is_untested(index: Index, read: Call) -> bool:
    tested = isinstance(index.base, Name) and index.base.variable.tested
    return index.base.use is Use.NEEDED and index.function is read.function and not tested


def _starts(analysis: Analysis) -> Iterator[tuple[str, FunctionBody]]:
    yield "", analysis.chunk.main
    for name in analysis.sdk.callbacks:
        yield from ((name, f.node) for f in callback_functions(analysis.evaluator, name)[:1])


def _calls_from(analysis: Analysis, start: FunctionBody) -> list[tuple[Call, Guards]]:
    """The calls that `start` leads to, in order, each with all the conditions on the way."""

    def walk(function: FunctionBody, outer: Guards, depth: int) -> Iterator[tuple[Call, Guards]]:
        for call in function.calls:
            yield call, (guards := outer.union(call.guards))
            match analysis.candidates(call.callee):
                case [OwnFunction(node=callee)] if depth < _MAX_CALL_DEPTH:
                    yield from walk(callee, guards, depth + 1)

    return list(islice(walk(start, frozenset(), 0), _MAX_CALLS))


def _key(argument: Argument | None) -> str | None:
    match argument.possible if argument else ():
        case [Argument(value=str(key))]:
            return key
    return None


def _made_by(call: SdkCall) -> Iterator[_Thing]:
    effect, key = call.function.effect, _key(call.arguments.get("key"))
    if not isinstance(effect, Queues):
        return
    if effect.kind in _SPAWNS:
        yield _Thing(_SPAWNS[effect.kind], key)
    if effect.requested or effect.kind == "request":
        yield _Thing("receipt", key)
    if effect.kind == "request":
        fields = call.arguments["command"].fields or {}
        if _key(fields.get("kind")) in (None, "physics_spawn"):
            yield _Thing("body", _key(fields.get("key")) if _key(fields.get("kind")) else None)


def _read_by(call: SdkCall) -> _Thing:
    first = next(iter(call.arguments.values()))
    return _Thing(_READERS[call.function.name], _key((first.fields or {}).get("key", first)))
