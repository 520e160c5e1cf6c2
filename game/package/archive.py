"""A package that is a ZIP. It is read in place and never extracted."""

import io
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...base.hints import quote
from ...base.source import Span
from ...base.units import MIB
from .. import limits
from ..builds import Build
from ..codes import package as codes
from ..keys import DEVICE_NAMES
from ..limits import size_text
from ..paths import CONTROL_CHARACTER
from ..problems import FileRefusal, Problem
from .files import PackageFiles, Streams, refuse_file
from .folder import WHOLE_PACKAGE, size_problems, too_many_to_check

_REPACK = "make the ZIP again, for example with `skatemod pack`"
_ENCRYPTED_FLAG = 0x1
_MADE_ON_UNIX = 3
_UNICODE_PATH = 0x7075  # WinRAR and Info-ZIP put the true name here, beside one in a code page
_OTHER_METHODS = {9: "Deflate64", 12: "BZip2", 14: "LZMA", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
_NOT_ON_WINDOWS = re.compile(r'[\\:<>"|?*]')
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OverflowError,
    ValueError,
    OSError,
)


class _Handle(io.RawIOBase):
    """The ZIP's file, open only while in use: on Windows an open file cannot be replaced."""

    def __init__(self, path: Path) -> None:
        self.longest_read = limits.ZIP_DIRECTORY_BYTES
        self._path = path
        self._open: list[io.BufferedReader] = []

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._path.open("rb") as file:
            self._open.append(file)
            try:
                yield
            finally:
                self._open.remove(file)

    def read(self, size: int = -1, /) -> bytes:
        # zipfile loads the whole directory with one read, so this is where to cap its size.
        if size > self.longest_read:
            raise FileRefusal(too_many_to_check())
        return self._open[-1].read(size)

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        return self._open[-1].seek(offset, whence)

    def seekable(self) -> bool:
        return True


class ZipFiles(PackageFiles):
    """The files of a ZIP; with `prefix`, only those inside that folder of it."""

    def __init__(self, path: Path, prefix: str = "") -> None:
        self.path = path.resolve()
        self._prefix = prefix
        self._handle = _Handle(self.path)
        with self._handle.in_use(), _damage_in("."):
            self._archive = zipfile.ZipFile(self._handle)
        self._handle.longest_read = limits.ZIP_EXPANDED_BYTES
        self._entries = self._archive.infolist()
        self._files = {
            "/".join(_parts(entry)).removeprefix(prefix): entry
            for entry in self._entries
            if not _is_folder(entry) and _is_readable(entry) and _name(entry).startswith(prefix)
        }
        super().__init__({name: entry.file_size for name, entry in self._files.items()})

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        return ZipFiles, (self.path, self._prefix)

    def streams(self, names: Iterable[str]) -> Streams:
        with self._handle.in_use():
            for name in names:
                with _damage_in(name), self._archive.open(self._files[name]) as stream:
                    yield name, stream

    def head(self, name: str, size: int) -> bytes:
        with _damage_in(name):
            return super().head(name, size)

    def explain_absence(self, name: str) -> None:
        for entry in self._entries:
            if _name(entry) == name and not _is_readable(entry):
                raise FileRefusal(_unreadable(entry))

    def problems(self, build: Build) -> list[Problem]:
        if len(self._entries) > limits.PACKAGE_ENTRIES:
            return [too_many_to_check()]
        too_large = list(self._size_problems(build))
        found = [p for entry in self._entries for p in _entry_problems(entry, build)]
        return [
            *too_large,
            *found,
            *self._collisions(build),
            *(() if too_large else self._damage()),
        ]

    def _folders(self) -> set[str]:
        folders = set()
        for entry in self._entries:
            parts = _parts(entry) if _is_folder(entry) else _parts(entry)[:-1]
            deepest = min(len(parts), limits.API1_PACKAGE_ENTRIES + 1)
            if len(folders) <= limits.PACKAGE_ENTRIES:
                folders.update("/".join(parts[:depth]) for depth in range(1, deepest + 1))
        return folders

    def _size_problems(self, build: Build) -> Iterator[Problem]:
        packed = self.path.stat().st_size
        expanded = sum(entry.file_size for entry in self._entries)
        if build.api == 1:
            others = max(len(self._folders()), len(self._entries) - len(self._files))
            yield from size_problems(self, build, others)
            if packed > limits.API1_PACKAGE_BYTES >= expanded:
                limit = size_text(limits.API1_PACKAGE_BYTES)
                message = f"the ZIP is {packed:,} bytes, over API 1's limit of {limit}"
                yield Problem(
                    codes.PACKAGE_TOO_LARGE, WHOLE_PACKAGE, message, "remove or shrink files"
                )
        plausible = max(limits.ZIP_RATIO * packed, 2 * limits.GLB_BYTES)
        if expanded > min(plausible, limits.ZIP_EXPANDED_BYTES):
            message = f"the ZIP's {packed:,} bytes expand to {expanded:,}, as in a ZIP bomb"
            yield Problem(codes.TOO_LARGE_TO_CHECK, WHOLE_PACKAGE, message, "do not install it")

    def _collisions(self, build: Build) -> Iterator[Problem]:
        folders = self._folders()
        seen: dict[str, str] = {}
        for entry in self._entries:
            name = "/".join(_parts(entry))
            if _is_folder(entry) and build.api == 2:
                continue
            help = "rename or remove one of them"
            if (other := seen.get(name.lower())) is not None:
                message = f"the ZIP holds both {quote(other)} and {quote(name)}"
                refused = build.api == 1 or other == name
                message += "" if refused else ", so it cannot be unpacked on Windows"
                yield Problem(codes.ZIP_NAME_COLLISION, Span(name), message, help, (), refused)
            elif name in folders and not _is_folder(entry):
                message = f"the ZIP holds {quote(name)} as a file and as a folder"
                yield Problem(codes.ZIP_NAME_COLLISION, Span(name), message, help)
            seen[name.lower()] = name

    def _damage(self) -> Iterator[Problem]:
        """The damaged files. The game unpacks everything, so any one of them refuses the mod."""
        with self._handle.in_use():
            for entry in filter(_is_readable, self._entries):
                try:
                    with _damage_in(_name(entry)), self._archive.open(entry) as stream:
                        while stream.read(MIB):
                            pass
                except FileRefusal as refusal:
                    yield refusal.problem


@contextmanager
def _damage_in(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        what = "this is not a readable ZIP" if name == "." else f"{quote(name)} is damaged"
        refuse_file(
            codes.ZIP_DAMAGED, name, f"{what}: {str(error)[:200] or 'it is cut short'}", _REPACK
        )


def _name(entry: zipfile.ZipInfo) -> str:
    """The name that the game unpacks to. `filename` differs by system and Python release."""
    extra = entry.extra
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        if tag == _UNICODE_PATH:  # after a version and a checksum
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return entry.orig_filename


def _parts(entry: zipfile.ZipInfo) -> list[str]:
    return [part for part in _name(entry).split("/") if part not in ("", ".")]


def _is_folder(entry: zipfile.ZipInfo) -> bool:
    return _name(entry).endswith(("/", "\\"))


def _is_readable(entry: zipfile.ZipInfo) -> bool:
    supported = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return supported and not entry.flag_bits & _ENCRYPTED_FLAG


def _unreadable(entry: zipfile.ZipInfo) -> Problem:
    method = _OTHER_METHODS.get(entry.compress_type, f"method {entry.compress_type}")
    how = "encrypted" if entry.flag_bits & _ENCRYPTED_FLAG else f"compressed with {method}"
    help = "use Deflate or Store, and no password"
    return Problem(
        codes.ZIP_COMPRESSION, Span(_name(entry)), f"{quote(_name(entry))} is {how}", help
    )


def _entry_problems(entry: zipfile.ZipInfo, build: Build) -> Iterator[Problem]:
    name = _name(entry)
    span = Span(name or ".")
    if not _is_readable(entry):
        yield _unreadable(entry)
    if re.match(r"[/\\]|[A-Za-z]:", name) or ".." in re.split(r"[/\\]", name) or "\0" in name:
        yield Problem(codes.ZIP_ENTRY_NAME, span, f"{quote(name)} leads out of the ZIP", _REPACK)
    elif build.api == 1 and (complaint := api1_name_problem(name.removesuffix("/"))):
        help = "rename it, or " + _REPACK
        yield Problem(codes.ZIP_ENTRY_NAME, span, f"the name {quote(name)} {complaint}", help)
    elif not _parts(entry) and not _is_folder(entry):
        yield Problem(codes.ZIP_ENTRY_NAME, span, "a file in the ZIP has no name", _REPACK)
    elif "\\" in name:
        message = f"{quote(name)} has backslashes, which make folders only on Windows"
        yield Problem(codes.ZIP_ENTRY_NAME, span, message, _REPACK, fatal=False)
    elif forbidden := _NOT_ON_WINDOWS.search(name):
        message = f"{quote(name)} cannot be unpacked on Windows, as it has `{forbidden.group()}`"
        yield Problem(codes.ZIP_ENTRY_NAME, span, message, "rename it", fatal=False)
    file_type = (
        stat.S_IFMT(entry.external_attr >> 16) if entry.create_system == _MADE_ON_UNIX else 0
    )
    if build.api == 1 and file_type not in (0, stat.S_IFREG, stat.S_IFDIR):
        message = f"{quote(name)} is a link or a special file"
        yield Problem(codes.LINK_IN_PACKAGE, span, message, "put a copy of the file in its place")


def api1_name_problem(name: str) -> str | None:
    """Why API 1 builds refuse a ZIP that holds `name`, as a phrase; None if they do not."""
    if len(name.encode(errors="replace")) > limits.API1_ZIP_NAME_BYTES:
        return f"is longer than {limits.API1_ZIP_NAME_BYTES} bytes"
    if forbidden := _NOT_ON_WINDOWS.search(name):
        return f"contains `{forbidden.group()}`"
    if CONTROL_CHARACTER.search(name):
        return "contains a control character"
    for part in name.split("/"):
        if not part:
            return "has an empty part"
        if part.endswith((".", " ")):
            return "has a part that ends in a dot or a space"
        if part.partition(".")[0].lower() in DEVICE_NAMES:
            return f"has the Windows device name {quote(part)}"
    return None
