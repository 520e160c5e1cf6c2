"""A copy of the game on this computer: a Windows download, or a checkout on any system."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from ..base.errors import SkatemodError
from ..base.hints import did_you_mean, listing
from ..base.text import decode_text

_DOWNLOAD_FOLDER = "skate3rust-windows-x64"
_PROGRAMS = (
    "skate3rust.exe",
    "bin/skate3rust.exe",
    "bin/skate3rust",
    "target/debug/skate3rust",
)
_INSTALLATION = re.compile("installations/[0-9a-f]{32}")
_API_MARKS = {2: b"skate-sdk-2", 1: b"vehicle_spawn"}
"""Text in the program: the name of API 2's Lua chunk, and a command that only API 1 has."""


@dataclass(frozen=True)
class InstalledGame:
    """The game's folder. It is looked at anew by every command, as its set-up moves the assets."""

    path: Path
    program: Path

    @property
    def is_download(self) -> bool:
        return self.program.parent == self.path

    @property
    def mods(self) -> Path:
        """The folder from which the game loads mods when it is started in the usual way."""
        return (self.program.parent if self._is_macos_checkout else self.path) / "mods"

    @cached_property
    def assets(self) -> Path | None:
        """The folder that the game's set-up has prepared, or None before that has run."""
        places = [_assets_through(self.path / "data")]
        if not self.is_download:
            named = os.environ.get("SKATE3_ASSETS")
            own = self.path / "assets"
            beside = _assets_through(self.path.parent / "data")
            places = [Path(named) if named else None, own, _assets_through(own), *places, beside]
        return next((p for p in places if p and (p / "private" / "game.json").is_file()), None)

    @cached_property
    def revision(self) -> str | None:
        """The commit that the game was built from, where its folder says."""
        found = _json_object(self.program.with_name("release.json")).get("revision")
        return found if isinstance(found, str) and found else _checked_out_commit(self.path)

    @cached_property
    def api(self) -> int:
        """The mod API that the program takes. Without a sign of either, that of today's builds."""
        import mmap

        if self.program.stat().st_size == 0:
            return 2
        with (
            self.program.open("rb") as stream,
            mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content,
        ):
            return next((api for api, mark in _API_MARKS.items() if content.find(mark) >= 0), 2)

    @cached_property
    def maps(self) -> dict[str, Path]:
        """The maps in the game's menu, by the stem of their file."""
        folders = [self.assets.parent / "maps"] if self.assets else []
        folders += [folder / "private" for folder in folders]
        files = (file for folder in reversed(folders) for file in folder.glob("*"))
        found = {f.stem: f for f in files if f.suffix.lower() == ".skate" and f.is_file()}
        return dict(sorted(found.items()))

    def find_map(self, name: str) -> Path:
        """The map of that file name or menu label, in any letter case."""

        def label(text: str) -> str:
            return text.strip().casefold().removesuffix(".skate").replace("_", " ")

        matches = [file for stem, file in self.maps.items() if label(stem) == label(name)]
        if found := self.maps.get(name) or next(iter(matches), None):
            return found
        have = f"it has {listing(self.maps, 30)}" if self.maps else "run `skatemod doctor`"
        raise SkatemodError(
            f"the game in {self.path} has no map {name!r}", did_you_mean(name, self.maps, have)
        )

    def saved_settings(self, mod: str) -> dict[str, Any]:
        """The values that the player has set for a mod in the game's menu."""
        if self.assets is None:
            return {}
        values = _json_object(self.assets.parent / "settings" / "mods" / f"{mod}.json").get(
            "values"
        )
        return values if isinstance(values, dict) else {}

    @property
    def _is_macos_checkout(self) -> bool:
        if self.is_download or self.program.suffix:
            return False
        with self.program.open("rb") as stream:
            is_mach_o = stream.read(4) in (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
        # Only the macOS script starts a debug build, or finds its assets in this way.
        debug = self.program.parent.name == "debug"
        return is_mach_o or debug or (self.path / "assets" / "installation.json").is_file()


def find_game(given: Path) -> InstalledGame:
    """The game in a folder. Its program, its `mods`, or the folder unpacked around it also do."""
    given = given.resolve()
    if not given.exists():
        raise SkatemodError(f"{given} does not exist", "name the folder that holds the game")
    if given.suffix.lower() == ".zip" and given.is_file():
        raise SkatemodError(f"{given} is a ZIP", "unpack it, and name the folder")
    folder = given.parent if given.is_file() or given.name.lower() == "mods" else given
    checkouts = {"bin": folder.parent, "debug": folder.parent.parent}
    for root in (checkouts.get(folder.name), folder, folder / _DOWNLOAD_FOLDER):
        for name in _PROGRAMS:
            if root and (root / name).is_file():
                return InstalledGame(root, root / name)
    help_text = "name the folder that holds skate3rust.exe, or a checkout that has been built"
    if (folder / "Cargo.toml").is_file():
        help_text = "build this checkout first: it has no bin/skate3rust yet"
    raise SkatemodError(f"{given} does not hold the game", help_text)


def _json_object(path: Path) -> dict[str, Any]:
    try:
        return msgspec.json.decode(decode_text(path.read_bytes()).text, type=dict[str, Any])
    except (OSError, msgspec.DecodeError, RecursionError):
        return {}


def _assets_through(data: Path) -> Path | None:
    """The assets folder that `installation.json` in `data` points to."""
    marker = _json_object(data / "installation.json")
    directory = str(marker.get("directory"))
    valid = marker.get("version") == 1 and _INSTALLATION.fullmatch(directory)
    return data / directory / "assets" if valid else None


def _checked_out_commit(checkout: Path) -> str | None:
    import subprocess

    if not (checkout / ".git").exists():
        return None
    try:
        command = ["git", "-C", str(checkout), "rev-parse", "--verify", "-q", "HEAD"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    except OSError:
        return None
    return done.stdout.strip() or None
