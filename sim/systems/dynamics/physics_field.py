"""`sdk.snapshot.physics`. As in the game, its pairs include bodies that are only near."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...lua.wire import LazyTable
from .mod_body import ModBody

GROUND = "ground"
_GROUND_ID = 0

Pairs = Callable[[], set[tuple[int, int]]]
"""Works out the ids of the bodies that were near each other after one step."""

NO_BODIES: dict[str, Any] = {"bodies": {}, "contacts": (), "touching": ()}
"""The field of a mod that has no body."""


class PhysicsField(LazyTable):
    """One mod's `physics` in one tick. The pairs are listed when read, as most mods need none."""

    def __init__(self, owned: Mapping[str, ModBody], pairs: tuple[Pairs, Pairs]) -> None:
        # Lua may keep a snapshot for long, so it must not hold on to the bodies themselves.
        keys, bodies = self._keys, self._bodies = {}, {}
        for key, record in owned.items():
            keys[record.id], bodies[key] = key, record.snapshot()
        self._before, self._now = pairs

    def part(self, name: str) -> object:
        return self._bodies if name == "bodies" else self.whole().get(name)

    def whole(self) -> dict[str, Any]:
        before, now = self._before(), self._now()
        contacts = []
        if before != now:
            contacts += self._entries(now - before, started=True)
            contacts += self._entries(before - now, started=False)
        touching = self._entries(now) if now else []
        return {"bodies": self._bodies, "contacts": contacts, "touching": touching}

    def _entries(self, pairs: Iterable[tuple[int, int]], **more: bool) -> list[dict[str, Any]]:
        keys = self._keys
        return [
            {"a": GROUND if a == _GROUND_ID else keys.get(a), "b": keys.get(b), **more}
            for a, b in sorted(pairs)
            if a in keys or b in keys
        ]
