"""The files that output flags name, such as reports. They replace only their own kind."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import SkatemodError
from .atomic import creating, explain_write_errors, move, scratch_folder
from .writing import recover

_HEAD_BYTES = 512


@dataclass(frozen=True)
class OutputKind:
    """A kind of file that skatemod writes. `is_ours` recognises an earlier one."""

    name: str
    is_ours: Callable[[Path], bool]
    suffixes: tuple[str, ...] = ()
    """The endings that its file name may have, if that matters."""


def marked(mark: bytes) -> Callable[[Path], bool]:
    """An `is_ours` for a format in which we write `mark` near the start."""

    def has_mark(path: Path) -> bool:
        with path.open("rb") as stream:
            return mark in stream.read(_HEAD_BYTES)

    return has_mark


class Output:
    """A place to write to. Make it before the work starts: a wrong path is refused at once."""

    def __init__(self, path: Path, kind: OutputKind, force: bool = False) -> None:
        self.path, self._kind, self._force = path, kind, force
        if kind.suffixes and path.suffix.lower() not in kind.suffixes:
            raise SkatemodError(
                f"cannot write a {kind.name} to {path}",
                f"give a file name that ends in {kind.suffixes[0]}",
            )
        self._require_replaceable()

    def write(self, content: bytes | str) -> None:
        """Text is written as UTF-8, with its line ends as they are."""
        data = content.encode() if isinstance(content, str) else content
        with explain_write_errors(self.path):
            if self.path.is_char_device() or self.path.is_fifo():  # such as NUL or /dev/stdout
                self.path.write_bytes(data)
                return
        with self.replacing() as scratch, creating(scratch) as stream:
            stream.write(data)

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """A free path. If the block finishes and has made a file there, that becomes the output."""
        with explain_write_errors(self.path):
            target = self.path.resolve()
            recover(target.parent)
            with scratch_folder(target.parent) as scratch:
                new = scratch / "new"
                yield new
                if new.exists():
                    self._require_replaceable()  # the user may have saved a file there meanwhile
                    if target.is_file():
                        shutil.copymode(target, new)
                    move(new, target)

    def _require_replaceable(self) -> None:
        path, name = self.path, self._kind.name
        with explain_write_errors(path):
            if path.is_dir():
                raise SkatemodError(f"{path} is a folder", f"give a file name for the {name}")
            holds_data = path.is_file() and path.stat().st_size
            if holds_data and not self._force and not self._kind.is_ours(path):
                raise SkatemodError(
                    f"{path} exists and is not a {name} that skatemod wrote",
                    "choose another name, or add --force to replace it",
                )
