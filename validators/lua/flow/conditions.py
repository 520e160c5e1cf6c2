"""Decides the conditions that a call's constant arguments settle."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..syntax.nodes import Expression, FunctionBody, Guard, Literal, Name, Operation, Variable
from .values import Constant, OwnFunction, OwnTable, Values

Known = Mapping[Variable, Any]
"""The values of the variables that are certain on one path."""

_UNDECIDED = object()
_SOME_OBJECT = object()
_DEEPEST_CONDITION = 8


def known_parameters(function: FunctionBody, argument: Callable[[int], Values]) -> Known:
    known = {}
    for position, param in enumerate(function.params):
        match argument(position):
            case [Constant(value=value)]:
                known[param] = value
            case [OwnTable() | OwnFunction()]:
                known[param] = _SOME_OBJECT
    return {param: value for param, value in known.items() if stays(param, value)}


def stays(param: Variable, value: Any) -> bool:
    """Whether `param` keeps `value`: it is never assigned, or only by `x = x or default`."""
    return len(param.sources) == 1 or (param.default is not None and _is_true(value))


def may_run(guards: Iterable[Guard], known: Known) -> bool:
    return not any(_truth(test, known) is (not outcome) for test, outcome in guards)


def _is_true(value: Any) -> bool:
    return value is not None and value is not False


def _value(node: Expression, known: Known) -> Any:
    if isinstance(node, Literal):
        return node.value
    return known.get(node.variable, _UNDECIDED) if isinstance(node, Name) else _UNDECIDED


def _truth(node: Expression, known: Known, depth: int = 0) -> bool | None:
    """Whether the condition holds, or None if that is open."""
    if not isinstance(node, Operation) or depth > _DEEPEST_CONDITION:
        return None if (value := _value(node, known)) is _UNDECIDED else _is_true(value)
    if node.operator in ("==", "~="):
        left, right = (_value(operand, known) for operand in node.operands)
        if _UNDECIDED in (left, right) or left is right is _SOME_OBJECT:
            return None
        equal = left == right and (type(left) is bool) == (type(right) is bool)
        return equal == (node.operator == "==")
    if node.operator not in ("not", "and", "or"):
        return None
    truths = [_truth(operand, known, depth + 1) for operand in node.operands]
    if node.operator == "not":
        return None if truths[0] is None else not truths[0]
    decisive = node.operator == "or"
    return decisive if decisive in truths else None if None in truths else not decisive
