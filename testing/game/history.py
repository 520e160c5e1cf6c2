"""What has happened in a test."""

from collections import defaultdict, deque

from ...base.errors import SkatemodError
from ...sim.core.journal import Entry

MAX_ENTRIES = 100_000


class History:
    """The commands, events and other entries of a test, by list.

    Reading a list that has overflowed is an error, as "never sent" could otherwise pass wrongly.
    """

    def __init__(self) -> None:
        self._lists: defaultdict[str, deque[Entry]] = defaultdict(
            lambda: deque(maxlen=MAX_ENTRIES + 1)
        )

    def add(self, name: str, entry: Entry) -> None:
        self._lists[name].append(entry)

    def clear(self) -> None:
        self._lists.clear()

    def read(self, name: str, /, **wanted: str | None) -> list[Entry]:
        """The entries that agree with each wanted field, if they have it."""
        entries = self._lists[name]
        if len(entries) > MAX_ENTRIES:
            raise SkatemodError(
                f"there have been over {MAX_ENTRIES:,} {name} entries, too many to keep",
                "call clear_history() where the part that you want to look at begins",
            )
        filters = [(field, value) for field, value in wanted.items() if value is not None]
        return [
            e for e in entries if all(e.get(field) in (value, None) for field, value in filters)
        ]
