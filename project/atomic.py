"""Writing files so that a failure or Ctrl-C leaves either the old state or the new one."""

import errno
import os
import shutil
import signal
import stat
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from ..base.errors import SkatemodError
from ..game.keys import DEVICE_NAMES

SCRATCH_NAMES = ".skatemod-*.tmp"
"""The game's mod scan skips names that start with a dot, and they never ship."""
_ON_WINDOWS = os.name == "nt"
_BUSY_PAUSES_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if _ON_WINDOWS else ()
"""Windows refuses a move while the game or a virus scanner is reading the file."""
_LONG_PATH = 248
"""From here on Windows finds no folder, unless long paths are switched on."""


@contextmanager
def explain_write_errors(path: Path) -> Iterator[None]:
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


def scratch_beside(path: Path) -> Path:
    return path.absolute().with_name(SCRATCH_NAMES.replace("*", os.urandom(6).hex()))


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """An unused path in `folder`. Whatever is there when the block ends is deleted."""
    scratch = scratch_beside(folder / "_")
    with making_folders(folder):
        try:
            yield scratch
        finally:
            with uninterrupted():
                discard(scratch)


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
    """A stream to a new file. Some drives report a lack of room only when it is flushed."""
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


def move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Make every move, each to a free place, or none of them."""
    done: list[tuple[Path, Path]] = []
    with uninterrupted():
        try:
            for source, target in moves:
                move(source, target)
                done.append((source, target))
        except OSError:
            for source, target in reversed(done):
                move(target, source)
            raise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content becomes `path` only if the block finishes."""
    with explain_write_errors(path):
        if path.is_char_device() or path.is_fifo():  # NUL or /dev/stdout: not a file to replace
            with path.open("wb") as stream:
                yield stream
            return
        path = path.resolve()
        with scratch_in(path.parent) as scratch:
            with creating(scratch) as stream:
                yield stream
            if path.is_file():
                shutil.copymode(path, scratch)
            move(scratch, path)


def write_file(path: Path, content: bytes | str) -> None:
    """Replace `path` with `content`. Text is written as UTF-8 with its line ends untouched."""
    with replacing(path) as stream:
        stream.write(content.encode("utf-8") if isinstance(content, str) else content)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all of `files` under `folder`, or none."""
    with explain_write_errors(folder):
        folder = folder.resolve()
        existed = folder.is_dir()
        with scratch_in(folder if existed else folder.parent) as staging:
            for name, content in files.items():
                with creating(staging / name) as stream:
                    stream.write(content)
            if existed:
                _merge(staging, folder, list(files))
            else:
                move(staging, folder)


def _merge(staging: Path, folder: Path, names: list[str]) -> None:
    """Move files from `staging` into `folder`, keeping those that they replace until the end."""
    for name in names:
        if (folder / name).is_dir():
            raise SkatemodError(f"{folder / name} is a folder; nothing was written", "rename it")
    replaced = [folder / name for name in names if os.path.lexists(folder / name)]
    # Not inside `staging`, which is deleted even if putting these back has failed.
    aside = [(path, path.with_name(f"{staging.name}.{path.name}")) for path in replaced]
    with making_folders(*{(folder / name).parent for name in names}), uninterrupted():
        move_all([*aside, *((staging / name, folder / name) for name in names)])
        for _, old in aside:
            discard(old)
