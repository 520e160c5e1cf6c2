"""Waiting for files to be saved. It polls, which works alike on every system and drive."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event

POLL_SECONDS = 0.2
_IGNORED_FOLDERS = ("__pycache__", "node_modules")


def changes(
    paths: Sequence[Path], ignore: Sequence[Path] = (), stop: Event | None = None
) -> Iterator[None]:
    """Yield at once, and again whenever files under `paths` have changed and stopped changing.

    A change made while the caller works counts too. Names that start with a dot are not watched,
    nor is anything at or under `ignore`, such as the caller's own output. It ends once `stop`
    is set.
    """
    paths, ignore = [path.resolve() for path in paths], [path.resolve() for path in ignore]
    while True:
        handled = _stamps(paths, ignore)
        yield
        previous = current = handled
        while current == handled or current != previous:
            time.sleep(POLL_SECONDS)
            if stop and stop.is_set():
                return
            previous, current = current, _stamps(paths, ignore)


def _stamps(paths: Sequence[Path], ignore: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for file in (file for path in paths for file in _files(path)):
        if any(map(file.is_relative_to, ignore)):
            continue
        with suppress(OSError):  # editors save by replacing, so a file can vanish meanwhile
            status = file.stat()
            stamps[file] = (status.st_mtime_ns, status.st_size)
    return stamps


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = [f for f in folders if not f.startswith(".") and f not in _IGNORED_FOLDERS]
        yield from (Path(folder, name) for name in names if not name.startswith("."))
