"""Settings that mod.json does not declare."""

from collections.abc import Iterator

from ....base.hints import did_you_mean, quote
from ....game.codes import Diagnostic, Group, Severity
from ....game.sdk.spec.scalars import Text
from ..analysis import Analysis
from ..flow.values import SETTINGS, Data, strings
from ..syntax.nodes import Use, literal_key
from .game_data import compared_words

UNDECLARED_SETTING = Group.LUA.warning(
    "undeclared-setting",
    """mod.json declares no setting with this key, so it reads as nil.

    Keys are also followed through a function such as `option("lives", 3)`. It is an error where
    the nil is computed with or given to a command, and the mod does not test first.
    """,
)


def check_settings(analysis: Analysis) -> Iterator[Diagnostic]:
    declared, added = analysis.settings, analysis.facts.added_builtins
    if declared is None:
        return
    reads = [n for n, owners in analysis.indexes if owners == [SETTINGS] and n.use != Use.WRITTEN]
    uncertain = {None, *(literal_key(node) for node in reads if analysis.is_tested(node))}
    uses = []
    for node in reads:
        certain = analysis.fails_on_nil(node) and literal_key(node) not in uncertain
        uses += [(key.value, key.node, certain) for key in strings(analysis.values(node.key))]
    for values, word, _ in compared_words(analysis):
        match values:
            case [Data(spec=Text(role="setting"))]:
                uses.append((word.value, word.node, False))
    for key, node, certain in uses:
        if key not in declared and added.isdisjoint([f"sdk.settings.{key}", "sdk.settings.*"]):
            yield UNDECLARED_SETTING.at(
                analysis.span(node),
                f"mod.json has no setting {quote(key)}",
                did_you_mean(key, declared, 'add it under "settings" in mod.json'),
                severity=Severity.ERROR if certain else None,
            )
