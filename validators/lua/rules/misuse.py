"""Values from the game that are used as something they are not."""

from collections.abc import Iterator

from ....game.codes import Diagnostic, Group, Severity
from ....game.sdk.model import Queues
from ....game.sdk.spec.base import Anything
from ....game.sdk.spec.lists import ListOf, Vector
from ....game.sdk.spec.tables import Table
from ....game.sdk.values import show
from ..analysis import Analysis
from ..flow.game_values import described_type
from ..flow.values import Builtin, Constant, Data, SettingValue, Typed, Value, is_falsy, plain_type
from ..syntax.nodes import Call, Expression, Index, Literal, Operation, Use, is_type_tested
from .game_data import NEVER_EQUAL

WRONG_USE = Group.LUA.error(
    "wrong-use",
    """Something from the game is called, indexed or computed with, and Lua cannot do that to it.

    `sdk.time.elapsed` is a number, so it takes no `()`. `sdk.player.read` is a function, so it
    needs them. `on_update` gets a table, so the time step is `event.dt`. Vectors are plain lists
    without `+` or `*`, and `..` takes no boolean. Commands return nothing, which is a warning: an
    object is known by its key.
    """,
)


def check_uses(analysis: Analysis) -> Iterator[Diagnostic]:
    for call in analysis.chunk.calls:
        values = analysis.candidates(call.callee)
        from_game = isinstance(call.callee, Index) and not call.is_method and values
        if from_game and all(_is_not_callable(analysis, value) for value in values):
            help = "remove the parentheses, or call one of the functions in it"
            yield WRONG_USE.at(analysis.span(call.callee), "this is not a function", help)
    yield from _results_of_commands(analysis)
    for node, owners in analysis.indexes:
        match owners:
            case [Data(spec=None)] if not is_type_tested(node.base):
                message = "the game passes `on_load` and `on_unload` nothing that has fields"
                yield WRONG_USE.at(analysis.span(node), message, "read it from `sdk`")
            case [value] if function := analysis.game.function(value):
                message = f"sdk.{function.name} is a function, and has no fields"
                yield WRONG_USE.at(analysis.span(node), message, "call it first")
    if not analysis.chunk.overloads_operators:
        yield from _wrong_operands(analysis)


def _is_not_callable(analysis: Analysis, value: Value) -> bool:
    if isinstance(value, Builtin):
        return value.name.startswith("sdk.") and analysis.game.function(value) is None
    if isinstance(value, Data):
        return type(value.spec) is not Anything
    return isinstance(value, SettingValue) or value == Typed("number")


def _wrong_operands(analysis: Analysis) -> Iterator[Diagnostic]:
    for operation in analysis.chunk.operations:
        for node in operation.operands:
            needed = node.use is Use.NEEDED and not is_type_tested(node)
            match analysis.candidates(node) if needed else ():
                case [Data(spec=Table() as table)]:
                    help = f"use one of its fields: {', '.join(list(table.fields)[:6])}"
                case [Data(spec=Vector() | ListOf())]:
                    help = "work on its items one by one: [1], [2], [3]"
                case [value] if _game_type(analysis, value) == "boolean":
                    help = "use tostring(...) for text, or `... and 1 or 0` for a number"
                case _:
                    continue
            kind = _game_type(analysis, analysis.candidates(node)[0])
            message = f"`{operation.operator}` does not work on a {kind}"
            yield WRONG_USE.at(analysis.span(node), message, help)


def _game_type(analysis: Analysis, value: Value) -> str | None:
    if isinstance(value, SettingValue):
        kind = (analysis.settings or {})[value.key].type
        return kind if kind in ("number", "boolean") else "string" if value.exact else None
    return described_type(value.spec) if isinstance(value, Data) else None


def _results_of_commands(analysis: Analysis) -> Iterator[Diagnostic]:
    variables = analysis.chunk.local_variables()
    kept = [v.sources[0] for v in variables if len(v.sources) == 1 and v.name != "_"]
    for node in kept:
        call = analysis.sdk_calls.get(node) if isinstance(node, Call) else None
        if call and isinstance(call.function.effect, Queues) and not call.function.returns:
            message = f"sdk.{call.function.name} returns nothing, so this variable is nil"
            help = "it only queues a command; refer to what it makes by its key"
            yield WRONG_USE.at(analysis.span(call.node.callee), message, help, (), Severity.WARNING)


def check_compared_types(analysis: Analysis) -> Iterator[Diagnostic]:
    operations = analysis.chunk.operations
    # As in `on == true or on == "true"`, which allows for both.
    pairs = [each.operands for each in operations if each.operator in ("and", "or")]
    either = {one for pair in pairs if _same_subject(analysis, pair) for one in pair}
    for node in operations:
        if node.operator not in ("==", "~=") or node in either:
            continue
        for one, other in (node.operands, node.operands[::-1]):
            # Tests for nil, false and "" are ways of asking whether there is a value.
            if (
                isinstance(other, Literal)
                and other.value != ""
                and not is_falsy(Constant(other.value, other))
            ):
                given = plain_type(analysis.values(other)[0])
                match analysis.candidates(one) if not is_type_tested(one) else ():
                    case [value] if (kind := _game_type(analysis, value)) not in (None, given):
                        message = f"this value is a {kind}, so it is never {show(other.value)}"
                        help = "compare one of its fields" if kind == "table" else f"use a {kind}"
                        yield NEVER_EQUAL.at(analysis.span(other), message, help)


def _same_subject(analysis: Analysis, pair: tuple[Expression, ...]) -> bool:
    """Whether both sides of an `and` or an `or` end in a comparison of the same thing."""
    left, right = pair
    if isinstance(left, Operation) and left.operator in ("and", "or"):
        left = left.operands[1]
    if not (isinstance(left, Operation) and isinstance(right, Operation)):
        return False
    comparisons = {left.operator, right.operator} <= {"==", "~="}
    return comparisons and analysis.text(left.operands[0]) == analysis.text(right.operands[0])
