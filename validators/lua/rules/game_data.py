"""Misspelt names of things that the game reports: fields, events, states and keys."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ....game.formats.hints import quote
from ....game.sdk.inputs import KEY_NAMES, suggest_key
from ....game.sdk.names import explain_newer
from ....game.sdk.spec.lists import MapOf, Vector
from ....game.sdk.spec.scalars import Choice, Text
from ....game.sdk.spec.tables import Table
from ....game.sdk.spelling import closest, suggestion
from ...rules import Diagnostic, Group, Severity, rule
from ..analysis import Analysis
from ..flow.values import Data, OwnTable, SettingValue, Value, strings
from ..syntax.nodes import Index, Literal, Use, literal_key

UNKNOWN_FIELD = rule(
    "unknown-snapshot-field",
    Severity.WARNING,
    Group.LUA,
    """The game's table has no such field, so it reads as nil.

    This covers the snapshot, what the `read` functions and queries return, receipts and the
    arguments of callbacks. A mod's body has `linvel` where the player has `velocity`, a ray's hit
    has `toi` and no `distance`, and a vector has `[1]`, `[2]` and `[3]` but no `.x`.
    """,
)
UNKNOWN_EVENT = rule(
    "unknown-event",
    Severity.WARNING,
    Group.LUA,
    """The game never sends an event of this name.

    API 2 has only `world_changed` and `menu_action`; bails and landings have to be polled.
    """,
)
NEVER_EQUAL = rule(
    "never-equal",
    Severity.WARNING,
    Group.LUA,
    """A value is compared with a word that it never has.

    This covers the game's fixed words, such as `player.mode` and a vehicle's `phase`, and the
    choices of a setting.
    """,
)
UNKNOWN_KEY_NAME = rule(
    "unknown-key-name",
    Severity.WARNING,
    Group.LUA,
    """No keyboard key has this name, so it is never down.

    The names are Bevy's: `KeyW`, `Digit1`, `F10`, `Space`, `ShiftLeft`, `ArrowUp`. They are also
    followed through the mod's own functions, tables and choice settings.
    """,
)
_AXES = {"x": 1, "y": 2, "z": 3, "w": 4}


def check_fields(analysis: Analysis) -> Iterator[Diagnostic]:
    for node, owners in analysis.indexes:
        key, specs = literal_key(node), _described(owners)
        if node.use is Use.WRITTEN or not isinstance(key, str) or not specs:
            continue
        if key in analysis.facts.loose_keys:
            continue
        if all(isinstance(spec, Table) and key not in spec.fields for spec in specs):
            names = dict.fromkeys(name for spec in specs for name in spec.fields)
            help = explain_newer(key, analysis.build) or suggestion(key, names)
            yield _unknown_field(analysis, node, f"the game's {specs[0].name} table", help)
        elif all(isinstance(spec, Vector) for spec in specs):
            help = f"use [{_AXES[key]}]" if key in _AXES else "a vector is a list: [1], [2], [3]"
            yield _unknown_field(analysis, node, "a vector", help)


def _unknown_field(analysis: Analysis, node: Index, owner: str, help: str) -> Diagnostic:
    message = f"{owner} has no field {quote(literal_key(node))}"
    return UNKNOWN_FIELD.at(analysis.span(node.key), message, help)


def _described(values: list[Value]) -> list[Any]:
    """The descriptions of `values`, if all of them come from the game."""
    specs = [value.spec for value in values if isinstance(value, Data)]
    return specs if len(specs) == len(values) else []


def compared_words(analysis: Analysis) -> Iterator[tuple[list[Value], Literal]]:
    """Each comparison with a string literal, and what the other side may be."""
    for node in analysis.chunk.operations:
        if node.operator in ("==", "~="):
            for one, other in (node.operands, node.operands[::-1]):
                if isinstance(other, Literal) and isinstance(other.value, str):
                    yield analysis.candidates(one), other


def _handler_names(analysis: Analysis) -> Iterator[tuple[list[Value], Literal]]:
    """The keys of a table, as in `handlers[event.name]`, that are close to one of the words."""
    lookups = {}
    for node, owners in analysis.indexes:
        if isinstance(owners[0], OwnTable) and not isinstance(node.key, Literal):
            match analysis.candidates(node.key):
                case [Data(spec=Choice()) as word]:
                    lookups[owners[0].node] = word
    for table, word in lookups.items():
        for key, (place, _) in table.fields.items():
            if (
                isinstance(place, Literal)
                and isinstance(key, str)
                and closest(key, word.spec.words)
            ):
                yield [word], place


def check_words(analysis: Analysis) -> Iterator[Diagnostic]:
    for values, literal in chain(compared_words(analysis), _handler_names(analysis)):
        groups = [_words_of(analysis, value) for value in values]
        words = dict.fromkeys(word for group in groups for word in group)
        if not groups or not all(groups) or literal.value in words:
            continue
        span, word = analysis.span(literal), literal.value
        help = explain_newer(word, analysis.build) or suggestion(word, words)
        if words.keys() == analysis.sdk.events.keys():
            yield UNKNOWN_EVENT.at(span, f"{analysis.build.name} has no event {quote(word)}", help)
        else:
            yield NEVER_EQUAL.at(span, f"this value is never {quote(word)}", help)


def _words_of(analysis: Analysis, value: Value) -> Iterable[str]:
    if isinstance(value, Data) and isinstance(value.spec, Choice):
        return value.spec.words
    if isinstance(value, SettingValue) and analysis.settings:
        return analysis.settings[value.key].choices
    return ()


def check_key_names(analysis: Analysis) -> Iterator[Diagnostic]:
    named = [
        (part.argument.value, part.argument.node, part.argument.setting)
        for call in analysis.sdk_calls.values()
        for part in call.parts
        if isinstance(part.spec, Text) and part.spec.role == "keyboard"
    ]
    for node, owners in analysis.indexes:
        specs = _described(owners)
        if specs and all(isinstance(spec, MapOf) and spec.role == "keyboard" for spec in specs):
            named += [(key.value, key.node, "") for key in strings(analysis.values(node.key))]
    for name, node, setting in dict.fromkeys(n for n in named if isinstance(n[0], str)):
        if not name or name in KEY_NAMES:
            continue
        meant = suggest_key(name)
        if meant or not setting:  # a choice such as "Off" is meant to match no key
            origin = f", a choice of the setting `{setting}`" if setting else ""
            help = f"did you mean `{meant}`?" if meant else "use a name such as KeyW, F10 or Space"
            message = f"no key is called {quote(name)}{origin}"
            yield UNKNOWN_KEY_NAME.at(analysis.span(node), message, help)
