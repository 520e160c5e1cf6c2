"""Writing files so that a failure or Ctrl-C leaves either the old state or the new one."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..game.errors import SkatemodError


def scratch_beside(path: Path) -> Path:
    """An unused sibling of `path`. The game's mod scan skips names that start with a dot."""
    return path.absolute().with_name(f".skatemod-{secrets.token_hex(6)}.tmp")


@contextmanager
def explain_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SkatemodError(
            f"cannot write {path}: {error.strerror or error}",
            "check that the disk has room, that you may write there and that nothing has it open",
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content becomes `path` only if the block finishes."""
    with explain_write_errors(path):
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = scratch_beside(path)
        try:
            with scratch.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if path.is_file():
                shutil.copymode(path, scratch)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def write_file(path: Path, content: bytes | str) -> None:
    """Replace `path` with `content`. Text is written as UTF-8 with its line ends untouched."""
    with replacing(path) as stream:
        stream.write(content.encode("utf-8") if isinstance(content, str) else content)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write several files under `folder`, moving none into place until all are on disk."""
    with explain_write_errors(folder):
        folder = folder.resolve()
        existed = folder.is_dir()
        folder.parent.mkdir(parents=True, exist_ok=True)
        staging = scratch_beside(folder / "_" if existed else folder)
        try:
            staging.mkdir()
            for name, content in files.items():
                (staging / name).parent.mkdir(parents=True, exist_ok=True)
                (staging / name).write_bytes(content)
            if not existed:
                staging.rename(folder)
                return
            for name in files:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
            for name in files:
                (staging / name).replace(folder / name)
        finally:
            with suppress(OSError):
                shutil.rmtree(staging)
