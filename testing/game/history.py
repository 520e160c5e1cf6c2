"""What has happened in a test."""

from collections import defaultdict, deque
from collections.abc import Callable
from itertools import islice

from ...base.errors import SkatemodError
from ...sim.core.journal import Entry

MAX_ENTRIES = 100_000


class History:
    """The commands, events and other entries of a test, by list.

    Reading a list that has overflowed is an error, as "never sent" could otherwise pass wrongly.
    """

    def __init__(self) -> None:
        self._lists: defaultdict[str, deque[Entry | Callable[[], Entry]]] = defaultdict(
            lambda: deque(maxlen=MAX_ENTRIES + 1)
        )
        self._searches: dict[tuple[object, ...], tuple[int, list[Entry]]] = {}
        """For each search, how many entries it has looked at and what it found among them."""

    def add(self, name: str, entry: Entry | Callable[[], Entry]) -> None:
        """Add an entry, or a function that makes it if the test reads that list."""
        self._lists[name].append(entry)

    def clear(self) -> None:
        self._lists.clear()
        self._searches.clear()

    def read(self, name: str, /, **wanted: str | None) -> list[Entry]:
        """The entries that agree with each wanted field, if they have it."""
        entries = self._lists[name]
        if len(entries) > MAX_ENTRIES:
            raise SkatemodError(
                f"there have been over {MAX_ENTRIES:,} {name} entries, too many to keep",
                "call clear_history() where the part that you want to look at begins",
            )
        filters = [(field, value) for field, value in wanted.items() if value is not None]
        search = (name, *filters)
        seen, found = self._searches.get(search, (0, []))
        # From the end, as a test may poll in every tick.
        latest = list(islice(reversed(entries), len(entries) - seen))
        new = (entry() if callable(entry) else entry for entry in reversed(latest))
        found += [e for e in new if all(e.get(field) in (value, None) for field, value in filters)]
        self._searches[search] = len(entries), found
        return list(found)
