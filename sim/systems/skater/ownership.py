"""Values that belong to the mod that set them."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from ....game.errors import Refusal

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class OwnedSlots(Generic[Key, Value]):
    """Values by key, each owned by one mod. `values` and `owners` are replaced, never changed."""

    def __init__(self, refusal: str) -> None:
        self._refusal = refusal
        self.values: dict[Key, Value] = {}
        self.owners: dict[Key, str] = {}

    def write(self, mod: str, key: Key, value: Value | None) -> None:
        """Set a slot, or free it with None."""
        owner = self.owners.get(key, mod)
        if owner != mod:
            raise Refusal(
                self._refusal,
                f"the mod {owner} set it first; send the command through sdk.commands.request"
                " to get a failed receipt and keep running",
            )
        if value is None:
            self._keep([other for other in self.values if other != key])
        elif self.values.get(key) != value:
            self.values = {**self.values, key: value}
            self.owners = {**self.owners, key: mod}

    def held_by(self, mod: str) -> dict[Key, Value]:
        return {key: value for key, value in self.values.items() if self.owners[key] == mod}

    def release(self, mod: str) -> None:
        self._keep([key for key, owner in self.owners.items() if owner != mod])

    def clear(self) -> None:
        self._keep([])

    def _keep(self, keys: list[Key]) -> None:
        if len(keys) < len(self.values):
            self.values = {key: self.values[key] for key in keys}
            self.owners = {key: self.owners[key] for key in keys}
