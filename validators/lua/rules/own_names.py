"""Misspelt names that the mod itself declares: its settings, and the fields of its tables."""

from collections.abc import Iterator
from itertools import islice

from ....base.hints import closest, did_you_mean, propose, quote
from ....game.codes import Diagnostic, Group, Severity
from ....game.sdk.spec.scalars import Text
from ..analysis import Analysis
from ..flow.values import SETTINGS, Data, OwnTable, strings
from ..syntax.nodes import Index, Use, literal_key
from .game_data import compared_words

UNDECLARED_SETTING = Group.LUA.warning(
    "undeclared-setting",
    """mod.json declares no setting with this key, so it reads as nil.

    Keys are also followed through a function such as `option("lives", 3)`. It is an error where
    the nil is computed with or given to a command, and the mod does not test first.
    """,
)
UNDEFINED_FIELD = Group.LUA.warning(
    "undefined-field",
    """One of the mod's own tables is read with a name that the file never sets, so it is nil.

    It is reported where the table has a field of nearly that name, as with `TUNING.mas`. It is an
    error where the nil is called, indexed, computed with or given to a command.
    """,
)
_MAX_SUGGESTIONS = 50
_MAX_CANDIDATES = 200


def check_own_fields(analysis: Analysis) -> Iterator[Diagnostic]:
    for node, key, table in islice(_never_set(analysis), _MAX_SUGGESTIONS):
        keys = [*table.node.fields, *analysis.facts.stores.get(table.node, ())][:_MAX_CANDIDATES]
        if meant := closest(key, (each for each in keys if isinstance(each, str)), cutoff=0.8):
            message = f"nothing in this file sets a field {quote(key)}"
            stops = analysis.fails_on_nil(node) and None not in analysis.facts.untraced_keys
            help, severity = propose(meant), Severity.ERROR if stops else None
            yield UNDEFINED_FIELD.at(analysis.span(node.key), message, help, severity=severity)


def _never_set(analysis: Analysis) -> Iterator[tuple[Index, str, OwnTable]]:
    tested = {literal_key(node) for node in analysis.chunk.indexes if node.use is Use.TESTED}
    for node, owners in analysis.indexes:
        match owners, literal_key(node):
            case [OwnTable() as table], str(key) if key not in analysis.chunk.written_keys:
                if key not in tested and not analysis.facts.is_open(table.node):
                    yield node, key, table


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
