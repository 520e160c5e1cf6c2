"""What tuning found."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from ...base.json_edit import with_value
from ...game.numbers import f32
from ...sim.trials.result import Finding, TrialResult

FieldValue = float | tuple[float, ...]


def value_text(value: FieldValue) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(value_text, value))}]"
    return repr(int(value) if value == int(value) else value)


def with_fields(data: bytes, fields: Mapping[str, FieldValue]) -> bytes:
    """Return a valid definition with `fields` set. A number that does not change keeps its text."""
    text, current = data.decode(), json.loads(data)
    for name, value in fields.items():
        old = current.get(name)
        if old is not None and isinstance(value, tuple):
            edits = [((name, index), old[index], new) for index, new in enumerate(value)]
        else:
            edits = [((name,), old, value)]
        for path, before, after in edits:
            if before is None or isinstance(after, tuple) or f32(before) != f32(after):
                text = with_value(text, path, value_text(after))
    return text.encode()


@dataclass(frozen=True)
class Change:
    field: str
    before: FieldValue
    after: FieldValue


@dataclass(frozen=True)
class Override:
    """A tuned field that the mod's Lua sets to something else."""

    field: str
    file: str | None
    line: int | None
    message: str


@dataclass(frozen=True)
class Tuning:
    vehicle: str
    """The path of the definition in the mod."""
    original: bytes
    tuned: bytes
    changes: tuple[Change, ...]
    before: tuple[TrialResult, ...]
    after: tuple[TrialResult, ...]
    unmet: tuple[str, ...]
    """The goals that even the best candidate misses."""
    candidates: int = 0
    obstacle: Finding | None = None
    """A fault that no number can fix, so that nothing was searched."""
    overrides: tuple[Override, ...] = ()

    @property
    def worth_writing(self) -> bool:
        return bool(self.changes) and not self.unmet

    @property
    def ok(self) -> bool:
        return not self.unmet and all(result.ok for result in self.after)
