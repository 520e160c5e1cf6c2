"""Things that mods own by key, and the limits on how many."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from .....game.errors import Refusal
from ....core.commands import Command
from ....core.host import Host
from ....core.system import System

T = TypeVar("T")


@dataclass(frozen=True)
class Limit:
    what: str
    text: str
    """The game's refusal."""
    per_mod: int | None = None
    all_mods: int | None = None

    def admit(self, host: Host, command: Command, own: int, total: int = 0) -> None:
        """Refuse `command` if it would bring the mod to `own` and all mods to `total`."""
        counts = (
            (self.what, own, self.per_mod),
            (f"{self.what} of all mods", total, self.all_mods),
        )
        for what, used, limit in counts:
            if limit is not None and used > limit:
                raise Refusal(
                    self.text, f"that would make {used:,} {what}; reuse a key, or remove one first"
                )
        for what, used, limit in counts:
            if limit is not None:
                host.reporter.usage(command, what, used, limit)


class Slots(Generic[T]):
    """One kind of thing, by mod and key. Replacing a key takes no new slot."""

    def __init__(self, host: Host, limit: Limit | None = None) -> None:
        self._host = host
        self._limit = limit
        self._by_mod: dict[str, dict[str, T]] = {}

    def __bool__(self) -> bool:
        return bool(self._by_mod)

    def __iter__(self) -> Iterator[tuple[str, str, T]]:
        """Each mod, key and value. Changing the slots meanwhile is safe."""
        return iter(self.listed())

    def listed(self) -> list[tuple[str, str, T]]:
        return [(m, k, v) for m, owned in self._by_mod.items() for k, v in owned.items()]

    def of(self, mod: str) -> Mapping[str, T]:
        return self._by_mod.get(mod, {})

    def check_room(self, command: Command, key: str) -> None:
        owned = self.of(command.mod)
        if self._limit and key not in owned:
            total = sum(map(len, self._by_mod.values()))
            self._limit.admit(self._host, command, len(owned) + 1, total + 1)

    def put(self, command: Command, key: str, value: T) -> None:
        if self._limit:
            self.check_room(command, key)
        self._by_mod.setdefault(command.mod, {})[key] = value

    def require(self, mod: str, key: str, refusal: str) -> T:
        try:
            return self._by_mod[mod][key]
        except KeyError:
            help_text = f"{key!r} does not exist; there are: {listing(self.of(mod))}"
            raise Refusal(refusal, help_text) from None

    def remove(self, mod: str, key: str) -> None:
        if key in self.of(mod):
            del self._by_mod[mod][key]
            if not self._by_mod[mod]:
                del self._by_mod[mod]

    def release(self, mod: str) -> None:
        self._by_mod.pop(mod, None)

    def clear(self) -> None:
        self._by_mod.clear()


class SlotSystem(System):
    """A system whose slots are emptied when their mod stops and when the map changes."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._all_slots: list[Slots[Any]] = []

    def slots(self, limit: Limit | None = None) -> Slots[Any]:
        self._all_slots.append(Slots(self.host, limit))
        return self._all_slots[-1]

    def release(self, mod: str) -> None:
        for slots in self._all_slots:
            slots.release(mod)

    def change_world(self) -> None:
        for slots in self._all_slots:
            slots.clear()


def listing(names: Mapping[str, object]) -> str:
    return ", ".join(sorted(names)) or "none"
