"""`touching` and `contacts` as the game lists them, which is looser than real contact."""

from collections.abc import Iterable, Mapping
from typing import Any

from .mod_body import ModBody

GROUND = "ground"
_GROUND_ID = 0

Pairs = set[tuple[int, int]]


class PairLists:
    def __init__(self) -> None:
        self._now: Pairs = set()
        self._before: Pairs = set()

    def update(self, pairs: Pairs) -> None:
        self._before, self._now = self._now, pairs

    def lists(self, owned: Mapping[str, ModBody], revision: int) -> dict[str, Any]:
        """The pairs that have one of a mod's bodies in them."""
        keys = {record.id: key for key, record in owned.items()}
        return {
            "touching": _entries(self._now, keys),
            "contacts": _entries(self._now - self._before, keys, started=True)
            + _entries(self._before - self._now, keys, started=False),
        }


def _entries(pairs: Iterable[tuple[int, int]], keys: dict[int, str], **more: bool) -> list[Any]:
    return [
        {"a": GROUND if a == _GROUND_ID else keys.get(a), "b": keys.get(b), **more}
        for a, b in sorted(pairs)
        if a in keys or b in keys
    ]
