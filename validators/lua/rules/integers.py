"""Numbers that may have a fraction, where Lua itself needs an integer."""

from collections.abc import Iterator

from ....game.codes import Diagnostic, Group, Severity
from ....game.sdk.spec.scalars import Number
from ..analysis import Analysis
from ..flow.operators import FORMAT_DIRECTIVE
from ..flow.values import (
    Builtin,
    Constant,
    Data,
    OwnFunction,
    OwnTable,
    SettingValue,
    Values,
    strings,
)
from ..syntax.nodes import (
    Call,
    Constructor,
    Expression,
    Index,
    Name,
    Parameter,
    definition,
    literal_key,
    terms,
)
from .argument_rules import FLOAT_FOR_INTEGER

SETTING_AS_INTEGER = Group.LUA.warning(
    "setting-as-integer",
    """A number setting is used as if it were an integer.

    A default of `3` is an integer, but once the player edits it the value is a float, and any
    number between `min` and `max` is valid. Then `tostring` and `..` give "4.0", `%d`,
    `math.random` and `string.rep` fail on 355.5, and the game refuses it as an index or a size.
    Read it with `math.floor(...)`.
    """,
)
_NO_ITEM = "the list has no such item"
_RANDOM_FRACTIONS = "for a fraction between a and b, write a + math.random() * (b - a)"
_INTEGER_DIRECTIVES = "cdioxX"
_BIT_OPERATORS = frozenset(["&", "|", "~", "<<", ">>"])
_INTEGER_ARGUMENTS = {
    Builtin("math.random"): (0, 1),
    Builtin("string.rep"): (1,),
    Builtin("string.sub"): (1, 2),
    Builtin("string.byte"): (1, 2),
    Builtin("string.char"): (0,),
    Builtin("table.remove"): (1,),
    Builtin("select"): (0,),
}


def check_integers(analysis: Analysis) -> Iterator[Diagnostic]:
    for node, values, consequence in _integer_uses(analysis):
        for setting in [s for s in _number_settings(analysis, values) if not s.whole][:1]:
            yield as_integer(analysis, node, setting.key, f"{consequence} if it has a fraction")
        if fraction := _constant_fraction(values):
            message = f"{fraction.value:g} is not an integer, so {consequence}"
            severity = Severity.WARNING if consequence == _NO_ITEM else None
            help = _RANDOM_FRACTIONS if "math.random" in consequence else "use math.floor(...)"
            yield FLOAT_FOR_INTEGER.at(analysis.span(node), message, help, (), severity)
        elif _is_measured(analysis, node):
            message = f"this number can have a fraction, and then {consequence}"
            help = "round it with math.floor(...), or format it with %.0f"
            yield FLOAT_FOR_INTEGER.at(analysis.span(node), message, help, (), Severity.WARNING)
    for node, values in _text_uses(analysis):
        for setting in [s for s in _number_settings(analysis, values) if _counts(analysis, s)][:1]:
            yield as_integer(
                analysis, node, setting.key, 'once edited it turns into text like "4.0"'
            )


def as_integer(analysis: Analysis, node: Expression, key: str, consequence: str) -> Diagnostic:
    message = f"the setting `{key}` need not be an integer: {consequence}"
    return SETTING_AS_INTEGER.at(analysis.span(node), message, "read it with math.floor(...)")


def _integer_uses(analysis: Analysis) -> Iterator[tuple[Expression, Values, str]]:
    for call in analysis.chunk.calls:
        for directive, node, values in _formatted(analysis, call):
            if directive in _INTEGER_DIRECTIVES:
                yield node, values, f"%{directive} fails"
        match analysis.candidates(call.callee):
            case [Builtin() as function] if function in _INTEGER_ARGUMENTS:
                for position in _INTEGER_ARGUMENTS[function]:
                    for node in call.args[position : position + 1]:
                        yield node, analysis.values(node), f"{function.name} fails"
    for operation in analysis.chunk.operations:
        for node in operation.operands if operation.operator in _BIT_OPERATORS else ():
            yield node, analysis.values(node), f"`{operation.operator}` fails"
    for index, owners in analysis.indexes:
        if literal_key(index) is None and all(map(_is_list, owners)):
            yield index.key, analysis.values(index.key), _NO_ITEM


def _is_list(value: object) -> bool:
    return isinstance(value, OwnTable) and 1 in value.node.fields and value.node.complete


def _text_uses(analysis: Analysis) -> Iterator[tuple[Expression, Values]]:
    nodes = [
        o for node in analysis.chunk.operations if node.operator == ".." for o in node.operands
    ]
    for call in analysis.chunk.calls:
        callee = analysis.values(call.callee)
        if callee == (Builtin("tostring"),):
            nodes += call.args[:1]
        elif callee == (Builtin("table.concat"),):
            lists = [each for each in map(definition, call.args) if isinstance(each, Constructor)]
            nodes += [item for each in lists for _, item in each.fields.values()]
        for directive, node, values in _formatted(analysis, call):
            if directive == "s":
                yield node, values
    yield from ((node, analysis.values(node)) for node in nodes)


def _formatted(analysis: Analysis, call: Call) -> Iterator[tuple[str, Expression, Values]]:
    """Each argument that `call` formats, with its directive's letter."""
    if (start := _pattern_position(analysis, call)) is None:
        return
    patterns = strings(analysis.evaluator.argument(call, start))
    if len(patterns) == 1:
        letters = [each for each in FORMAT_DIRECTIVE.findall(patterns[0].value) if each != "%"]
        for letter, node in zip(letters, call.args[start + 1 :], strict=False):
            yield letter, node, analysis.values(node)


def _is_format(analysis: Analysis, call: Call) -> bool:
    method = call.is_method and isinstance(call.callee, Index) and literal_key(call.callee)
    return method == "format" or analysis.values(call.callee) == (Builtin("string.format"),)


def _pattern_position(analysis: Analysis, call: Call) -> int | None:
    """Where `string.format`, or a function that passes its `...` on to it, takes the pattern."""
    if _is_format(analysis, call):
        return None if _forwards(call) else 0
    match analysis.candidates(call.callee):
        case [OwnFunction(node=function)] if function.params:
            for inner in function.calls:
                if _forwards(inner) and _is_format(analysis, inner):
                    return len(function.params) - 1
    return None


def _forwards(call: Call) -> bool:
    """Whether the arguments are the function's last parameter and its `...`."""
    match call.args:
        case [Name(variable=pattern), Parameter(function=function)]:
            return function.params[-1:] == [pattern]
    return False


def _number_settings(analysis: Analysis, values: Values) -> list[SettingValue]:
    settings = analysis.settings or {}
    return [v for v in values if isinstance(v, SettingValue) and settings[v.key].type == "number"]


def _counts(analysis: Analysis, value: SettingValue) -> bool:
    """Whether the setting starts as an integer and moves in whole steps."""
    setting = (analysis.settings or {})[value.key]
    return type(setting.default) is int and (setting.step or 1) % 1 == 0


def _constant_fraction(values: Values) -> Constant | None:
    """One of the values, if each is a constant with a fraction."""
    fractions = [
        v for v in values if isinstance(v, Constant) and type(v.value) is float and v.value % 1
    ]
    return fractions[0] if fractions and len(fractions) == len(values) else None


def _is_measured(analysis: Analysis, node: Expression) -> bool:
    """Whether `node` is a speed or other float from the game, `math.random()`, or a multiple."""
    for factor in map(definition, terms(definition(node), "*", "/")):
        if isinstance(factor, Call) and not factor.args:
            return analysis.values(factor.callee) == (Builtin("math.random"),)
        match analysis.candidates(factor) if isinstance(factor, Index) else ():
            case [Data(spec=Number())]:
                return True
    return False
