"""The files of a package, read as the game reads them and alike on every system."""

from collections.abc import Generator, Iterable, Mapping
from io import BytesIO
from typing import IO, NoReturn

from ...base.hints import did_you_mean, propose, quote
from ...base.source import Span
from ..codes import Code
from ..codes.files import FILE_CASE, FILE_ENCODING, FILE_MISSING, FILE_TOO_LARGE, INVALID_PATH
from ..limits import size_text
from ..paths import PATH_HELP, resolve
from ..problems import FileRefusal, Problem

NOT_FOUND = "No such file or directory (os error 2)"
Streams = Generator[tuple[str, IO[bytes]], None, None]


def refuse_file(code: Code, path: str, message: str, help: str, game_text: str = "") -> NoReturn:
    raise FileRefusal(Problem(code, Span(path), message, help, game_text=game_text))


class PackageFiles:
    """Files by their path from the package's root. No file stays open between calls.

    This class itself holds no content: it is the empty package, and the base of the others.
    """

    def __init__(self, sizes: Mapping[str, int]) -> None:
        self._sizes = sizes

    def streams(self, names: Iterable[str]) -> Streams:
        """Each of `names` opened in turn; a stream is closed when the next is asked for."""
        yield from ()

    def explain_absence(self, name: str) -> None:
        """Raise a more helpful refusal than "missing" if the reason for the absence is known."""

    def names(self) -> list[str]:
        return sorted(self._sizes)

    def size(self, name: str) -> int:
        return self._sizes[name]

    def __contains__(self, name: str) -> bool:
        return name in self._sizes

    def find(self, path: str) -> str:
        """The name of the file that `path` opens."""
        name = resolve(path)
        if name is None:
            message = f"{quote(path)} is not a plain path inside the mod"
            game_text = "Use a relative path without traversal"
            refuse_file(INVALID_PATH, path, message, PATH_HELP, game_text)
        if name in self._sizes:
            return name
        self.explain_absence(name)
        folded = name.replace("\\", "/").casefold()
        for actual in self.names():
            if actual.casefold() == folded:
                how = "its slashes" if "\\" in name else "letter case"
                message = f"{quote(path)} differs from {quote(actual)} in {how}"
                help = "spell both alike: Windows finds the file, Linux does not"
                refuse_file(FILE_CASE, path, message, help, NOT_FOUND)
        base = name.rpartition("/")[2]
        moved = [actual for actual in self.names() if actual.rpartition("/")[2] == base]
        if moved:
            help = f"{propose(moved[0])} Paths start at the mod's root folder"
        else:
            help = did_you_mean(name, self._sizes, "add the file, or correct the path")
        refuse_file(FILE_MISSING, path, f"{quote(path)} is not in the mod", help, NOT_FOUND)

    def head(self, name: str, size: int) -> bytes:
        """At most the first `size` bytes of a file."""
        streams = self.streams([name])
        try:
            return next(streams)[1].read(size)
        finally:
            streams.close()

    def read(self, path: str, limit: int) -> bytes:
        name = self.find(path)
        size = self._sizes[name]
        if size > limit:
            message = f"{quote(path)} is {size:,} bytes, over the limit of {size_text(limit)}"
            refuse_file(FILE_TOO_LARGE, name, message, "make it smaller", "Asset too large")
        return self.head(name, size)

    def read_text(self, path: str, limit: int) -> str:
        try:
            return self.read(path, limit).decode()
        except UnicodeDecodeError as error:
            size = error.end - error.start
            game_text = f"invalid utf-8 sequence of {size} bytes from index {error.start}"
            message = f"{quote(path)} is not UTF-8 text from byte {error.start:,} on"
            refuse_file(FILE_ENCODING, path, message, 'save it as "UTF-8"', game_text)

    def with_overlay(self, contents: Mapping[str, bytes]) -> "PackageFiles":
        """These files, with `contents` added or in their place."""
        return _Overlay(self, contents)


class _Overlay(PackageFiles):
    def __init__(self, base: PackageFiles, contents: Mapping[str, bytes]) -> None:
        super().__init__({**base._sizes, **{name: len(data) for name, data in contents.items()}})
        self._base = base
        self._contents = dict(contents)

    def with_overlay(self, contents: Mapping[str, bytes]) -> PackageFiles:
        return _Overlay(self._base, {**self._contents, **contents})

    def streams(self, names: Iterable[str]) -> Streams:
        for name in names:
            if name in self._contents:
                yield name, BytesIO(self._contents[name])
            else:
                yield from self._base.streams([name])

    def explain_absence(self, name: str) -> None:
        self._base.explain_absence(name)
