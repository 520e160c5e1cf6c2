"""The steps of a safe write. Commands use `writing.py` and `outputs.py` instead."""

import errno
import os
import shutil
import signal
import stat
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from ..base.errors import SkatemodError
from ..game.keys import DEVICE_NAMES

SCRATCH_NAMES = ".skatemod-*.tmp"
"""Unfinished writes. The game skips names that start with a dot, and they never ship."""
UNDO_FILE = "undo.json"
_LOCK_FILE = "lock"
_UNLOCKED_SECONDS = 600
"""A younger scratch folder without a lock may be just starting, or on a drive that has none."""
_ON_WINDOWS = os.name == "nt"
_BUSY_PAUSES_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if _ON_WINDOWS else ()
"""Windows refuses a move while the game or a virus scanner is reading the file."""
_LONG_PATH = 248
"""The length from which Windows cannot open a folder, unless long paths are switched on."""


@contextmanager
def explain_write_errors(path: Path) -> Iterator[None]:
    """Turn an `OSError` in the block into an error that says what to do about it."""
    try:
        yield
    except OSError as error:
        message = f"cannot write {path}: {error.strerror or error}"
        raise SkatemodError(message, _help_for(path, error)) from error


def _help_for(path: Path, error: OSError) -> str:
    for part in path.parts if _ON_WINDOWS else ():
        if part.partition(".")[0].lower() in DEVICE_NAMES:
            return f"choose another name: to Windows, {part} is a device"
    longest = max(len(str(name)) for name in (error.filename, error.filename2))
    if error.errno in (errno.ENOENT, errno.ENAMETOOLONG) and longest >= _LONG_PATH:
        return "use a shorter path"
    if error.errno == errno.ELOOP:
        return "remove the link that leads back to itself"
    if error.errno == errno.EINVAL:
        return 'choose a name without any of < > : " | ? *'
    return "check that the disk has room, that you may write there and that nothing has it open"


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block, which must be brief, has ended."""
    if threading.current_thread() is not threading.main_thread():
        yield  # only the main thread is ever interrupted
        return
    pressed = []
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL if previous is None else previous)
        if pressed:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def making_folders(*folders: Path) -> Iterator[None]:
    """Create `folders` for the block. If it fails, those that are new and empty go again."""
    new = {p for f in folders for p in takewhile(lambda p: not p.exists(), (f, *f.parents))}
    try:
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for folder in sorted(new, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        raise


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A new folder in `parent`, locked until the block ends and then deleted.

    It stays if it still has an `UNDO_FILE`, as it then holds the only copy of a replaced file.
    """
    scratch = parent.absolute() / SCRATCH_NAMES.replace("*", os.urandom(6).hex())
    with making_folders(parent):
        try:
            scratch.mkdir()
            with (scratch / _LOCK_FILE).open("xb", buffering=0) as lock:
                if _lock(lock):
                    lock.write(b"locked")
                yield scratch
        finally:
            with uninterrupted():
                if not (scratch / UNDO_FILE).exists():
                    discard(scratch)


def abandoned_scratch(parent: Path) -> Iterator[Path]:
    """The scratch folders in `parent` whose processes were killed, each locked while in use."""
    for scratch in parent.glob(SCRATCH_NAMES):
        path = scratch / _LOCK_FILE
        with suppress(OSError):
            if scratch.is_symlink():
                continue
            if path.is_file() and path.stat().st_size:
                with path.open("r+b") as lock:
                    if _lock(lock):
                        yield scratch
            elif time.time() - scratch.stat().st_mtime > _UNLOCKED_SECONDS:
                yield scratch


def _lock(stream: BinaryIO) -> bool:
    """Try to lock a file. The system unlocks it when its process ends, in whatever way."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def discard(path: Path) -> None:
    """Delete as much of `path` as can be deleted."""
    _delete(path)
    if os.path.lexists(path):
        _make_writable(path)  # Windows deletes no read-only file
        _delete(path)


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def _make_writable(path: Path) -> None:
    with suppress(OSError):
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0):
            return  # what a link or a junction leads to is not ours
        path.chmod(status.st_mode | stat.S_IWUSR)
        for child in path.iterdir() if path.is_dir() else ():
            _make_writable(child)


@contextmanager
def creating(path: Path) -> Iterator[BinaryIO]:
    """Open a new file, and flush it to the disk at the end: some drives report being full only
    then.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def move(source: Path, target: Path) -> None:
    """Put `source` at `target` in one step, in place of any file there."""
    for seconds in _BUSY_PAUSES_SECONDS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    source.replace(target)
