"""Warnings about a test that reads what can only be nil, and so may pass without checking."""

import re
from collections.abc import Iterable, Iterator

from ...base.hints import did_you_mean, listing, quote
from ...game.codes import Code
from ...game.codes.sim import TEST_UNKNOWN_FIELD, TEST_UNKNOWN_TEXT
from ...project.mod import Mod
from ...project.suppression import Suppressions
from ...sim.core.entries import ModWarning
from ...sim.core.journal import Entry
from ..game.stage import Stage
from ..results import Place

_STRING = re.compile(r"""(["'])([\w.%-]+)\1(\s*\.\.)?""")


class Typos:
    """Collects a test's doubtful readings, and words the warnings when it has ended."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._fields: dict[tuple[str, str, Place], tuple[str, int]] = {}
        self._texts: dict[tuple[str, Place], int] = {}

    def note_field(self, reading: str, name: str, known: Iterable[str], place: Place) -> None:
        if (reading, name, place) not in self._fields:
            help_text = did_you_mean(name, known := sorted(known), f"it has {listing(known, 40)}")
            self._fields[reading, name, place] = help_text, self._stage.tick

    def note_absent_text(self, key: str, place: Place) -> None:
        self._texts.setdefault((key, place), self._stage.tick)

    def warnings(self) -> list[Entry]:
        found = list(self._findings())
        if not found or not self._stage.mods:
            return []
        mod = self._stage.mods[0]
        silenced = Suppressions(mod.config)
        return [
            ModWarning(mod.manifest.id, str(code), *place, message, tick=tick).to_dict()
            for code, place, message, tick in found
            if not silenced.cover(code, *place)
        ]

    def _findings(self) -> Iterator[tuple[Code, Place, str, int]]:
        for (reading, name, place), (help_text, tick) in self._fields.items():
            message = f"{reading} never has a field {quote(name)}; {help_text}"
            yield TEST_UNKNOWN_FIELD, place, message, tick
        written = self._stage.text_keys
        for (key, place), tick in self._texts.items():
            if key not in written and not any(_may_write(mod, key) for mod in self._stage.mods):
                help_text = did_you_mean(key, written, f"it wrote {listing(sorted(written))}")
                message = f"the mod never writes the text {quote(key)}; {help_text}"
                yield TEST_UNKNOWN_TEXT, place, message, tick


def _may_write(mod: Mod, key: str) -> bool:
    """Whether the mod's Lua has `key` as a string, or the start of it in one that it extends."""
    for _, text, joined in _STRING.findall(mod.entry_source()):
        start, is_format, _ = text.partition("%")
        if text == key or (start and (joined or is_format) and key.startswith(start)):
            return True
    return False
