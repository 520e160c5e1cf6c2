"""How the Lua uses the settings of mod.json."""

from collections.abc import Iterator

from ....game.formats.hints import did_you_mean, quote
from ....game.sdk.spec.scalars import Text
from ...rules import Diagnostic, Group, Severity, rule
from ..analysis import Analysis
from ..flow.operators import FORMAT_DIRECTIVE
from ..flow.values import SETTINGS, Builtin, Data, SettingValue, strings
from ..syntax.nodes import Call, Index, Node, Use, literal_key
from .game_data import compared_words

UNDECLARED_SETTING = rule(
    "undeclared-setting",
    Severity.WARNING,
    Group.LUA,
    """mod.json declares no setting with this key, so it reads as nil.

    Keys are also followed through a function such as `option("lives", 3)`. It is an error where
    the nil is computed with.
    """,
)
SETTING_AS_INTEGER = rule(
    "setting-as-integer",
    Severity.WARNING,
    Group.LUA,
    """A number setting is used as if it were an integer.

    A default of `3` is an integer, but once the player edits it the value is a float, and any
    number between `min` and `max` is valid. Then `tostring` and `..` give "4.0", `%d` fails on
    355.5, and the game refuses it as an index or a size. Read it with `math.floor(...)`.
    """,
)
_INTEGER_DIRECTIVES = "cdioxX"


def check_settings(analysis: Analysis) -> Iterator[Diagnostic]:
    if analysis.settings is not None:
        yield from _undeclared(analysis)
        yield from _used_as_integers(analysis)


def _undeclared(analysis: Analysis) -> Iterator[Diagnostic]:
    declared, added = analysis.settings or {}, analysis.facts.added_builtins
    uses = []
    for node, owners in analysis.indexes:
        if owners == [SETTINGS] and node.use is not Use.WRITTEN:
            certain = node.use is Use.NEEDED and literal_key(node) is not None
            uses += [(key.value, key.node, certain) for key in strings(analysis.values(node.key))]
    for values, literal in compared_words(analysis):
        match values:
            case [Data(spec=Text(role="setting"))]:
                uses.append((literal.value, literal, False))
    for key, node, certain in uses:
        if key not in declared and added.isdisjoint([f"sdk.settings.{key}", "sdk.settings.*"]):
            yield UNDECLARED_SETTING.at(
                analysis.span(node),
                f"mod.json has no setting {quote(key)}",
                did_you_mean(key, declared, 'add it under "settings" in mod.json'),
                severity=Severity.ERROR if certain else None,
            )


def _used_as_integers(analysis: Analysis) -> Iterator[Diagnostic]:
    as_text = [
        o for node in analysis.chunk.operations if node.operator == ".." for o in node.operands
    ]
    for call in analysis.chunk.calls:
        if analysis.values(call.callee) == (Builtin("tostring"),):
            as_text += call.args[:1]
        for directive, node in _formatted(analysis, call):
            if directive == "s":
                as_text.append(node)
            elif directive in _INTEGER_DIRECTIVES:
                for key in _number_settings(analysis, node)[:1]:
                    yield as_integer(
                        analysis, node, key, f"%{directive} fails if it has a fraction"
                    )
    for node in as_text:
        for key in [k for k in _number_settings(analysis, node) if _counts(analysis, k)][:1]:
            yield as_integer(analysis, node, key, 'once edited it turns into text like "4.0"')


def as_integer(analysis: Analysis, node: Node, key: str, consequence: str) -> Diagnostic:
    message = f"the setting `{key}` need not be an integer: {consequence}"
    return SETTING_AS_INTEGER.at(analysis.span(node), message, "read it with math.floor(...)")


def _formatted(analysis: Analysis, call: Call) -> Iterator[tuple[str, Node]]:
    """Each argument of `string.format` or of `pattern:format`, with its directive's letter."""
    method = call.is_method and isinstance(call.callee, Index) and literal_key(call.callee)
    if method == "format" or analysis.values(call.callee) == (Builtin("string.format"),):
        for pattern in strings(analysis.evaluator.argument(call, 0))[:1]:
            letters = [
                letter for letter in FORMAT_DIRECTIVE.findall(pattern.value) if letter != "%"
            ]
            yield from zip(letters, call.args[1:], strict=False)


def _number_settings(analysis: Analysis, node: Node) -> list[str]:
    settings = analysis.settings or {}
    keys = [value.key for value in analysis.values(node) if isinstance(value, SettingValue)]
    return [key for key in keys if settings[key].type == "number"]


def _counts(analysis: Analysis, key: str) -> bool:
    """Whether the setting starts as an integer and moves in whole steps."""
    setting = (analysis.settings or {})[key]
    return type(setting.default) is int and (setting.step or 1) % 1 == 0
