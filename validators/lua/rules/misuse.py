"""Values from the game that are used as something they are not."""

from collections.abc import Iterator

from ....game.sdk.spec.base import Anything
from ....game.sdk.spec.lists import ListOf, Vector
from ....game.sdk.spec.tables import Table
from ...rules import Diagnostic, Group, Severity, rule
from ..analysis import Analysis
from ..flow.values import Builtin, Data, SettingValue, Typed, Value
from ..syntax.nodes import Index, Use

WRONG_USE = rule(
    "wrong-use",
    Severity.ERROR,
    Group.LUA,
    """Something from the game is called, indexed or computed with, and Lua cannot do that to it.

    `sdk.time.elapsed` is a number, so it takes no `()`. `sdk.player.read` is a function, so it
    needs them. `on_update` gets a table, so the time step is `event.dt`. Vectors are plain lists
    without `+` or `*`.
    """,
)


def check_uses(analysis: Analysis) -> Iterator[Diagnostic]:
    for call in analysis.chunk.calls:
        values = analysis.candidates(call.callee)
        from_game = isinstance(call.callee, Index) and not call.is_method and values
        if from_game and all(_is_not_callable(analysis, value) for value in values):
            help = "remove the parentheses, or call one of the functions in it"
            yield WRONG_USE.at(analysis.span(call.callee), "this is not a function", help)
    for node, owners in analysis.indexes:
        match owners:
            case [value] if function := analysis.game.function(value):
                message = f"sdk.{function.name} is a function, and has no fields"
                yield WRONG_USE.at(analysis.span(node), message, "call it first")
    if not analysis.chunk.overloads_operators:
        yield from _tables_as_operands(analysis)


def _is_not_callable(analysis: Analysis, value: Value) -> bool:
    if isinstance(value, Builtin):
        return value.name.startswith("sdk.") and analysis.game.function(value) is None
    if isinstance(value, Data):
        return type(value.spec) is not Anything
    return isinstance(value, SettingValue) or value == Typed("number")


def _tables_as_operands(analysis: Analysis) -> Iterator[Diagnostic]:
    for operation in analysis.chunk.operations:
        for node in operation.operands:
            match analysis.candidates(node) if node.use is Use.NEEDED else ():
                case [Data(spec=Table() as table)]:
                    help = f"use one of its fields: {', '.join(list(table.fields)[:6])}"
                case [Data(spec=Vector() | ListOf())]:
                    help = "work on its items one by one: [1], [2], [3]"
                case _:
                    continue
            message = f"`{operation.operator}` does not work on a table"
            yield WRONG_USE.at(analysis.span(node), message, help)
