"""Misspelt names of things that the game reports: fields, events, states and keys."""

from collections.abc import Container, Iterable, Iterator
from itertools import chain
from typing import Any

from ....base.hints import closest, did_you_mean, propose, quote
from ....game.codes import Diagnostic, Group, Severity
from ....game.sdk.inputs import KEY_NAMES, suggest_key
from ....game.sdk.names import build_adding_member, explain_newer
from ....game.sdk.spec.base import Spec
from ....game.sdk.spec.lists import ListOf, MapOf, Vector
from ....game.sdk.spec.scalars import Choice, Text
from ....game.sdk.spec.tables import Table
from ..analysis import Analysis
from ..flow.values import Constant, Data, OwnTable, SettingValue, Value, strings
from ..probes import asks_for
from ..syntax.nodes import Expression, Index, Literal, Use, is_type_tested, literal_key, terms
from .sdk_names import BRANCH_ONLY

UNKNOWN_SNAPSHOT_FIELD = Group.LUA.warning(
    "unknown-snapshot-field",
    """The game's table has no such field, so it reads as nil.

    This covers the snapshot, what the `read` functions and queries return, receipts and the
    arguments of callbacks. A mod's body has `linvel` where the player has `velocity`, a ray's hit
    has `toi` and no `distance`, and a vector has `[1]`, `[2]` and `[3]` but no `.x`. It is an error
    where the nil is indexed, computed with or given to a command, and the mod does not test first.
    """,
)
UNKNOWN_EVENT = Group.LUA.warning(
    "unknown-event",
    """The game never sends an event of this name.

    The SDK reference lists them. API 2 has none for bails and landings, which have to be polled.
    """,
)
NEVER_EQUAL = Group.LUA.warning(
    "never-equal",
    """A value is compared with something that it never is.

    This covers the game's fixed words, such as `player.mode` and a vehicle's `phase`, the choices
    of a setting, and a value of another type: a peer id is `"0"` and never `0`.
    """,
)
UNKNOWN_KEY_NAME = Group.LUA.warning(
    "unknown-key-name",
    """No keyboard key has this name, so it is never down.

    The names are Bevy's: `KeyW`, `Digit1`, `F10`, `Space`, `ShiftLeft`, `ArrowUp`. They are also
    followed through the mod's own functions, tables and choice settings.
    """,
)
_EVENT = "the game's Event table"
_AXES = {"x": 1, "y": 2, "z": 3, "w": 4}


def check_fields(analysis: Analysis) -> Iterator[Diagnostic]:
    found, specs = {}, {}
    for node, owners in analysis.indexes:
        key, specs[node] = literal_key(node), _described(owners)
        if node.use is Use.WRITTEN or not specs[node] or key in analysis.facts.game_keys:
            continue
        if node.use is Use.TESTED and type(key) is int and key > 0:
            continue  # as in `v[3] or 0`, for vectors of several sizes
        if problem := _lacks(analysis, specs[node], key):
            found[node] = problem
    spare = _fallback_reads(analysis, found) if found else ()
    newer_events = bool(found) and _handles_newer_events(analysis)
    # After `if v.x then`, `v.y` is not reached either.
    tests = [node for node in found if analysis.is_tested(node)]
    tested_keys = {literal_key(node) for node in tests}
    tested_tables = {analysis.text(node.base) for node in tests}
    for node, (owner, help) in found.items():
        fields = (name for spec in specs[node] if isinstance(spec, Table) for name in spec.fields)
        is_spare = node in spare and not closest(str(literal_key(node)), fields, cutoff=0.85)
        if not is_spare and not (newer_events and owner == _EVENT):
            key = literal_key(node)
            guarded = key in tested_keys or analysis.text(node.base) in tested_tables
            stops = analysis.fails_on_nil(node) and not (guarded or is_type_tested(node))
            message = f"{owner} has no field {quote(str(key))}"
            severity = Severity.ERROR if stops else None
            table = getattr(specs[node][0], "name", "")
            newer = table and build_adding_member(table, str(key), analysis.build)
            if newer and asks_for(analysis, newer):
                severity = Severity.NOTE
            yield UNKNOWN_SNAPSHOT_FIELD.at(
                analysis.span(node.key), message, help, severity=severity
            )


def _lacks(analysis: Analysis, specs: list[Any], key: Any) -> tuple[str, str] | None:
    """What to call the table and what to do instead, if none of `specs` has `key`."""
    if isinstance(key, str) and all(isinstance(s, Table) and key not in s.fields for s in specs):
        names = dict.fromkeys(name for spec in specs for name in spec.fields)
        otherwise = (
            "the SDK reference lists each event's fields" if specs[0].name == "Event" else None
        )
        help = explain_newer(key, analysis.build, specs[0].name)
        help = help or did_you_mean(key, names, otherwise)
        return f"the game's {specs[0].name} table", help
    if all(isinstance(spec, Vector) for spec in specs):
        places = range(1, max(spec.size for spec in specs) + 1)
        if key is not None and key not in places:
            listed = f"a vector is a list: {', '.join(f'[{place}]' for place in places)}"
            return "a vector", f"use [{_AXES[key]}]" if key in _AXES else listed
    if type(key) is int and key == 0 and all(isinstance(spec, ListOf) for spec in specs):
        return "a list", "Lua's lists start at [1], also where the game's indices start at 0"
    return None


def _fallback_reads(analysis: Analysis, unknown: Container[Index]) -> set[Expression]:
    """The reads in a chain such as `v.x or v[1]`, if one of the chain's fields exists."""
    spare: set[Expression] = set()
    alternatives = [each for each in analysis.chunk.operations if each.operator == "or"]
    inner = {operand for each in alternatives for operand in each.operands}
    for whole in (each for each in alternatives if each not in inner):
        reads = [term for term in terms(whole, "or") if isinstance(term, Index)]
        tables = {read: analysis.text(read.base) for read in reads}
        served = {table for read, table in tables.items() if read not in unknown}
        spare.update(read for read, table in tables.items() if table in served)
    return spare


def _handles_newer_events(analysis: Analysis) -> bool:
    """Whether the mod names an event of a newer build, whose fields it may then read."""
    words = chain(compared_words(analysis), _handler_names(analysis))
    event_name = [_event_name(analysis)]
    return any(
        build_adding_member("", word.value, analysis.build)
        for values, word, _ in words
        if _described(values) == event_name
    )


def _event_name(analysis: Analysis) -> Spec:
    event = analysis.sdk.callbacks["on_event"].argument
    assert isinstance(event, Table)
    return event.fields["name"].spec


def _described(values: list[Value]) -> list[Any]:
    """The descriptions of `values`, if all of them come from the game."""
    specs = [value.spec for value in values if isinstance(value, Data)]
    return specs if len(specs) == len(values) else []


def compared_words(analysis: Analysis) -> Iterator[tuple[list[Value], Constant, bool]]:
    """Each comparison with a string: the other side, the string, and whether it is certain."""
    for node in analysis.chunk.operations:
        if node.operator in ("==", "~="):
            for one, other in (node.operands, node.operands[::-1]):
                values = analysis.values(other)
                for word in strings(values):
                    yield analysis.candidates(one), word, len(values) == 1


def _handler_names(analysis: Analysis) -> Iterator[tuple[list[Value], Constant, bool]]:
    """The keys of a table that is read as in `handlers[event.name]`."""
    lookups = {}
    for node, owners in analysis.indexes:
        if isinstance(owners[0], OwnTable) and not isinstance(node.key, Literal):
            match analysis.candidates(node.key):
                case [Data(spec=Choice()) as word]:
                    lookups[owners[0].node] = word
    for table, word in lookups.items():
        places = {key: place for key, (place, _) in table.fields.items()}
        stores = analysis.facts.stores.get(table, {})
        places |= {key: each[0].target.key for key, each in stores.items()}
        # A table that has some of the words may well hold other things too.
        near = (closest(str(key), word.spec.words) for key in places)
        never_found = None not in places and not any(near)
        for key, place in places.items():
            if isinstance(key, str):
                yield [word], Constant(key, place), never_found


def check_words(analysis: Analysis) -> Iterator[Diagnostic]:
    for values, constant, certain in chain(compared_words(analysis), _handler_names(analysis)):
        groups = [_words_of(analysis, value) for value in values]
        words = dict.fromkeys(word for group in groups for word in group)
        span, word = analysis.span(constant.node), constant.value
        if not groups or not all(groups) or word in words or not (certain or closest(word, words)):
            continue
        help = explain_newer(word, analysis.build) or did_you_mean(word, words)
        if words.keys() != analysis.sdk.events.keys():
            yield NEVER_EQUAL.at(span, f"this value is never {quote(word)}", help)
            continue
        message = f"{analysis.build.name} has no event {quote(word)}"
        if newer := build_adding_member("", word, analysis.build):
            severity = Severity.NOTE if asks_for(analysis, newer) else Severity.WARNING
            yield BRANCH_ONLY.at(span, message, help, severity=severity)
        else:
            yield UNKNOWN_EVENT.at(span, message, help)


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
            help = propose(meant, "use a name such as KeyW, F10 or Space")
            message = f"no key is called {quote(name)}{origin}"
            yield UNKNOWN_KEY_NAME.at(analysis.span(node), message, help)
