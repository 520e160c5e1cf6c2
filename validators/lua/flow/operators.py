"""What Lua's operators and standard functions give."""

import math
import operator
import re
from collections.abc import Callable
from itertools import product
from typing import Any

from ....game.sdk.values import lua_text
from ..syntax.literals import wrapped
from ..syntax.nodes import Expression
from .values import (
    ANY,
    INTEGER,
    UNCERTAIN,
    Builtin,
    Constant,
    OwnFunction,
    OwnTable,
    SettingValue,
    Typed,
    Value,
    Values,
    is_falsy,
    likely,
    union,
)

FORMAT_DIRECTIVE = re.compile(r"%[-+ #0-9.]*([a-zA-Z%])")
_PLAIN_DIRECTIVE = re.compile(r"%s|%0?[1-9]?d")
MATH_CONSTANTS = {"math.pi": math.pi, "math.huge": math.inf}

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "%": operator.mod,
    "//": operator.floordiv,
    "/": operator.truediv,
    "^": math.pow,
}
_COMPARISONS = frozenset(["==", "~=", "<", "<=", ">", ">=", "not"])
_MAX_TEXT_LENGTH = 4096
_RESULTS = {
    name: Typed(lua_type)
    for lua_type, names in {
        "integer": "math.floor math.ceil math.tointeger",
        "float": "math.sin math.cos math.tan math.sqrt math.rad math.deg math.atan math.exp",
        "number": "math.abs math.max math.min math.random",
        "string": "tostring type table.concat string.rep string.sub string.lower string.upper",
    }.items()
    for name in names.split()
}


def logical(word: str, left: Values, right: Values) -> Values:
    """`left and right`, or `left or right`."""
    if all(isinstance(v, Constant | OwnTable | OwnFunction) and not is_falsy(v) for v in left):
        return right if word == "and" else left
    if word == "and":
        return left if all(map(is_falsy, left)) else union([right, [UNCERTAIN]])
    return union([likely(left), right])


def operate(symbol: str, operands: list[Values], node: Expression) -> Values:
    if symbol in _COMPARISONS:
        return (Typed("boolean"),)
    if symbol == "..":
        return _concatenate(operands[0], operands[1], node)
    if symbol not in _ARITHMETIC:
        return (INTEGER,)
    if len(operands) == 1:
        operands = [(Constant(0, node),), *operands]
    left, right = map(_only_number, operands)
    if left is not None and right is not None:
        try:
            result = _ARITHMETIC[symbol](left, right)
        except (ArithmeticError, ValueError):
            return (Typed("number"),)
        return (Constant(wrapped(result) if type(result) is int else result, node),)
    if symbol in ("/", "^") or float in (type(left), type(right)):
        return (Typed("float"),)
    return _from_settings(operands, whole=symbol == "//")


def call_builtin(function: Builtin, args: Callable[[], list[Values]], node: Expression) -> Values:
    name = function.name
    if name in ("setmetatable", "assert"):
        return next(iter(args()), (ANY,))
    if name in ("math.abs", "math.max", "math.min"):
        return _from_settings(args())
    if name == "math.rad" and (degrees := _only_number(next(iter(args()), ()))) is not None:
        return (Constant(math.radians(degrees), node),)
    if name == "string.format":
        pattern, *parts = args() or [()]
        fragment = FORMAT_DIRECTIVE.sub("", _fragment(pattern))
        return _format(pattern, parts, node) or (Typed("string", fragment),)
    return (_RESULTS.get(name, ANY),)


def _only_number(values: Values) -> int | float | None:
    match values:
        case (Constant(value=number),) if type(number) in (int, float):
            return number
    return None


def _from_settings(operands: list[Values], whole: bool = False) -> Values:
    """A number, which is a float if a setting that went into it is one."""
    settings = [v for values in operands for v in values if isinstance(v, SettingValue)]
    results = [SettingValue(v.key, exact=False, whole=whole or v.whole) for v in settings]
    return union([results or [Typed("number")]])


def _text(value: Value) -> str | None:
    if isinstance(value, Constant) and type(value.value) in (str, int, float):
        return lua_text(value.value)
    return None


def _fragment(values: Values) -> str:
    if len(values) != 1:
        return ""
    return values[0].fragment if isinstance(values[0], Typed) else _text(values[0]) or ""


def _format(pattern: Values, parts: list[Values], node: Expression) -> Values:
    """The texts that `%s` and `%d` give, if all is constant and at most one part varies."""
    form = _text(pattern[0]) if len(pattern) == 1 else None
    letters = [each[-1] for each in _PLAIN_DIRECTIVE.findall(form or "")]
    options = [likely(part) for part in parts]
    if form is None or not form.count("%") == len(letters) == len(options):
        return ()
    if sum(len(each) != 1 for each in options) > 1 or len(form) > _MAX_TEXT_LENGTH:
        return ()
    fillings = [
        [_filling(letter, value) for value in values]
        for letter, values in zip(letters, options, strict=True)
    ]
    if not all(each and None not in each for each in fillings):
        return ()
    texts = [Constant(form % filling, node) for filling in product(*fillings)]
    return union([texts, [UNCERTAIN] if any(len(part) > 1 for part in parts) else []])


def _filling(letter: str, value: Value) -> str | int | None:
    if letter == "d":
        return value.value if isinstance(value, Constant) and type(value.value) is int else None
    text = _text(value)
    return text if text is not None and len(text) < _MAX_TEXT_LENGTH else None


def _concatenate(left: Values, right: Values, node: Expression) -> Values:
    # Two sides with several values each may go together in ways that do not show here.
    lefts, rights = likely(left), likely(right)
    texts = [_text(value) for value in (*lefts, *rights)]
    foldable = all(text is not None and len(text) < _MAX_TEXT_LENGTH for text in texts)
    if not foldable or min(len(lefts), len(rights)) != 1:
        return (Typed("string", (_fragment(left) + _fragment(right))[:_MAX_TEXT_LENGTH]),)
    joined = [Constant(f"{_text(a)}{_text(b)}", node) for a in lefts for b in rights]
    return union([joined, [UNCERTAIN] if len(left) + len(right) > 2 else []])
