"""The files that came with a model: a folder or a ZIP. Nothing outside them can be read."""

import io
import lzma
import os
import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import takewhile
from pathlib import Path

from ..errors import SkatemodError
from ..gltf.limits import MAX_FILE_BYTES, MAX_FILES, MAX_READ_BYTES, MAX_ZIP_DEPTH, MAX_ZIP_RATIO
from ..gltf.pictures import UnusableImage
from ..units import MIB
from .code_pages import other_spellings

_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
)
_UNPACK_IT = "download it again, or unpack it with another program and import the folder"
IMAGE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".webp",
    ".tga",
    ".bmp",
    ".tif",
    ".tiff",
    ".dds",
    ".gif",
)
_COLOUR_MAP_ENDS = [
    gap + word
    for word in ("basecolor", "base_color", "albedo", "albedotransparency", "diffuse", "color")
    for gap in "_-."
]

Readers = dict[str, Callable[[], bytes]]


def _folded(name: str) -> list[str]:
    """A path's parts, as Windows and macOS compare them."""
    return unicodedata.normalize("NFC", name).casefold().split("/")


def _file_key(path: str) -> str:
    return _folded(path.replace("\\", "/"))[-1].replace(" ", "_")


def _shared(a: list[str], b: list[str]) -> int:
    """How many parts two paths start with in common."""
    return len(list(takewhile(bool, map(str.__eq__, a, b))))


def _is_clutter(part: str) -> bool:
    return part == "__MACOSX" or (part.startswith(".") and part not in (".", ".."))


class Download:
    """A model's files. Names are relative to the top, with `/`; an inner ZIP is a folder."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise SkatemodError(f"{path} does not exist", "give a model file, a folder or a ZIP")
        self.path = path
        self.is_zip = path.is_file() and path.suffix.lower() == ".zip"
        self.is_one_file = not path.is_dir() and not self.is_zip
        self._folder = (path if path.is_dir() else path.parent).resolve()
        self._bytes_read = 0
        self._as_stored: dict[str, str] = {}
        """Each ZIP entry's own name. In Japanese, a letter's second byte can be a backslash."""

    @property
    def names(self) -> list[str]:
        return sorted(self._readers)

    def read(self, name: str) -> bytes:
        if self._is_on_disk(name):
            return self._read_disk(self._folder / name)
        return self._readers[name]()

    def find(self, reference: str, beside: str, suffixes: Sequence[str] = ()) -> str | None:
        """The file that the model file `beside` means by `reference`.

        References are often paths on the author's computer, so the closest match of the file's
        name wins. It may have any of `suffixes` instead: sites convert textures, not references.
        """
        reference = reference.strip().replace("\\", "/")
        exact = posixpath.normpath(posixpath.join(posixpath.dirname(beside), reference))
        if self._is_on_disk(exact) or exact in self._readers:
            return exact
        wanted, home = _folded(reference), _folded(beside)
        stem = posixpath.splitext(wanted[-1])[0]
        spellings = [wanted[-1], *(base + end for base in (stem, wanted[-1]) for end in suffixes)]

        def closeness(name: str) -> tuple[int, int, int]:
            parts = _folded(name)
            return _shared(parts, home), _shared(parts[-2::-1], wanted[-2::-1]), -len(parts)

        for spelling in spellings:
            if matches := self._by_file_name.get(spelling.replace(" ", "_")):
                return max(matches, key=closeness)
        return None

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in self.names:
            index.setdefault(_file_key(name), []).append(name)
        spelt_otherwise: dict[str, list[str]] = {}
        for name in self.names:
            for spelling in other_spellings(self._as_stored.get(name, name)):
                spelt_otherwise.setdefault(_file_key(spelling), []).append(name)
        return spelt_otherwise | index

    def _is_on_disk(self, name: str) -> bool:
        if self.is_zip:
            return False
        if self.is_one_file and name == self.path.name:
            return True
        # Refused before it is resolved: on Windows, resolving //host/share contacts the host.
        if name.startswith(("/", "../")) or ":" in name:
            return False
        try:
            path = (self._folder / name).resolve()
            return path.is_relative_to(self._folder) and path.is_file()
        except (OSError, ValueError, RuntimeError):
            return False

    @cached_property
    def _readers(self) -> Readers:
        readers: Readers = {}
        if self.is_zip:
            self._add_zip(readers, self.path.name, "", self._read_disk(self.path), 1)
            return readers
        seen = 0
        for folder, subfolders, files in os.walk(self._folder):
            subfolders[:] = sorted(name for name in subfolders if not _is_clutter(name))
            for file in sorted(files):
                name = Path(folder, file).relative_to(self._folder).as_posix()
                if not _is_clutter(file) and self._is_on_disk(name):
                    self._add(readers, name, partial(self.read, name), 0)
            seen += len(files) + 1
            if seen > MAX_FILES:
                break
        return readers

    def _add(self, readers: Readers, name: str, read: Callable[[], bytes], depth: int) -> None:
        # A single model's neighbours are often the user's other downloads: no ZIP is opened.
        if name.lower().endswith(".zip") and not self.is_one_file and depth < MAX_ZIP_DEPTH:
            self._add_zip(readers, name, f"{name}/", read(), depth + 1)
        else:
            readers[name] = read

    def _add_zip(self, readers: Readers, label: str, prefix: str, data: bytes, depth: int) -> None:
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise SkatemodError(f"{label} is not a readable ZIP: {error}", _UNPACK_IT) from error
        if len(readers) + len(archive.infolist()) > MAX_FILES:
            raise SkatemodError(f"{label} holds more than {MAX_FILES:,} files", _UNPACK_IT)
        for entry in archive.infolist():
            parts = _entry_name(entry).replace("\\", "/").split("/")
            if parts[-1] and not any(map(_is_clutter, parts)):
                name = prefix + "/".join(part for part in parts if part not in ("", ".", ".."))
                self._as_stored[name] = _entry_name(entry)
                self._add(readers, name, partial(self._read_entry, archive, entry, name), depth)

    def _read_entry(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
        if entry.file_size > max(64 * MIB, MAX_ZIP_RATIO * entry.compress_size):
            raise SkatemodError(
                f"{name} would unpack to {entry.file_size // MIB:,} MiB, "
                f"over {MAX_ZIP_RATIO} times its size in the ZIP",
                "no model packs that well; do not unpack this archive",
            )
        self._charge(name, entry.file_size)
        try:
            with archive.open(entry) as stream:
                return stream.read(entry.file_size)
        except _ZIP_ERRORS as error:
            reason = "it needs a password" if entry.flag_bits & 1 else error
            raise SkatemodError(f"cannot unpack {name}: {reason}", _UNPACK_IT) from error

    def _read_disk(self, path: Path) -> bytes:
        try:
            if not path.is_file():
                raise SkatemodError(f"{path} is not an ordinary file")
            self._charge(path.name, path.stat().st_size)
            return path.read_bytes()
        except OSError as error:
            raise SkatemodError(f"cannot read {path}: {error.strerror}") from error

    def _charge(self, name: str, size: int) -> None:
        self._bytes_read += size
        if size > MAX_FILE_BYTES or self._bytes_read > MAX_READ_BYTES:
            raise SkatemodError(
                f"{name} is too large: a file may have {MAX_FILE_BYTES // MIB} MiB, "
                f"and all of a model's files {MAX_READ_BYTES // MIB} MiB",
                "export a lighter version, or only the vehicle",
            )


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """A ZIP entry's name. macOS writes UTF-8 names without the flag that says so."""
    try:
        return entry.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return entry.filename


def read_image_file(download: Download, reference: str, beside: str) -> bytes:
    if name := download.find(reference, beside, IMAGE_SUFFIXES):
        return download.read(name)
    hint = " (if it is in a folder above, import that folder)" if download.is_one_file else ""
    raise UnusableImage(f"is not in the model's folder{hint}")


def unlinked_colour_map(download: Download, names: Sequence[str], beside: str) -> str | None:
    """The image file that is named after one of `names` as a colour map would be."""
    spellings = (name + end for name in filter(None, names) for end in _COLOUR_MAP_ENDS)
    found = (download.find(f"{spelling}.png", beside, IMAGE_SUFFIXES) for spelling in spellings)
    return next(filter(None, found), None)
