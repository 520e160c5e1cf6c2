"""Misspelt fields of the mod's own tables."""

from collections.abc import Iterator
from itertools import islice

from ....base.hints import quote
from ....base.spelling import closest
from ....game.codes import Diagnostic, Group, Severity
from ..analysis import Analysis
from ..flow.values import OwnTable
from ..syntax.nodes import Index, Use, literal_key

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
            stops = analysis.fails_on_nil(node) and None not in analysis.facts.loose_keys
            help, severity = f"did you mean `{meant}`?", Severity.ERROR if stops else None
            yield UNDEFINED_FIELD.at(analysis.span(node.key), message, help, severity=severity)


def _never_set(analysis: Analysis) -> Iterator[tuple[Index, str, OwnTable]]:
    tested = {literal_key(node) for node in analysis.chunk.indexes if node.use is Use.TESTED}
    for node, owners in analysis.indexes:
        match owners, literal_key(node):
            case [OwnTable() as table], str(key) if key not in analysis.chunk.written_keys:
                if key not in tested and not analysis.facts.is_open(table.node):
                    yield node, key, table
