"""`sdk.snapshot.physics`. As in the game, its pairs include bodies that are only near."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from .mod_body import ModBody

GROUND = "ground"
_GROUND_ID = 0
_FIELDS = ("bodies", "contacts", "touching")

Pairs = Callable[[], set[tuple[int, int]]]
"""Works out the ids of the bodies that were near each other after one step."""


class PhysicsField(Mapping[str, Any]):
    """One mod's `physics` in one tick. The pairs are listed when read, as most mods need none."""

    def __init__(self, owned: Mapping[str, ModBody], before: Pairs, now: Pairs) -> None:
        self._owned = owned
        self._bodies = {key: record.snapshot() for key, record in owned.items()}
        self._before, self._now = before, now

    def __iter__(self) -> Iterator[str]:
        return iter(_FIELDS)

    def __len__(self) -> int:
        return len(_FIELDS)

    def __getitem__(self, field: str) -> Any:
        if field == "bodies":
            return self._bodies
        if field == "touching":
            return self._entries(self._now())
        if field == "contacts":
            before, now = self._before(), self._now()
            return self._entries(now - before, started=True) + self._entries(
                before - now, started=False
            )
        raise KeyError(field)

    def _entries(self, pairs: Iterable[tuple[int, int]], **more: bool) -> list[dict[str, Any]]:
        keys = {record.id: key for key, record in self._owned.items()}
        return [
            {"a": GROUND if a == _GROUND_ID else keys.get(a), "b": keys.get(b), **more}
            for a, b in sorted(pairs)
            if a in keys or b in keys
        ]
