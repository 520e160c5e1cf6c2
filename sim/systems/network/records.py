"""API 1's limit on objects that are shared with other players. It applies offline too."""

from ....game.errors import Refusal
from ...core.host import Host
from ...core.system import System

MAX_SHARED_RECORDS = 128


class SharedRecords(System):
    """Counts the shared records: one for each cube, published key and tuned vehicle."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._taken: set[tuple[str, str, str]] = set()

    def take(self, mod: str, kind: str, key: str) -> int:
        """Hold a record for `key`, unless it has one. Returns how many are now in use."""
        record = (mod, kind, key)
        if record not in self._taken and len(self._taken) >= MAX_SHARED_RECORDS:
            raise Refusal(
                f"{MAX_SHARED_RECORDS} shared records maximum",
                "the cubes, published keys and tuned vehicles of all mods count together, and "
                "publishing nil frees nothing; reuse keys",
            )
        self._taken.add(record)
        return len(self._taken)

    def give_back(self, mod: str, kind: str, key: str) -> None:
        self._taken.discard((mod, kind, key))

    def release(self, mod: str) -> None:
        self._taken = {record for record in self._taken if record[0] != mod}

    def change_world(self) -> None:
        self._taken.clear()
