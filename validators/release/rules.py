"""The rules of `pack` and `install`: absent files, and copies that differ between players."""

from collections.abc import Iterator
from typing import IO

from ...base.hints import quote
from ...base.source import Span
from ...base.units import MIB
from ...game.codes import Diagnostic, Group, Severity
from ...game.codes.files import STAND_IN
from ...game.codes.package import SPLITS_PLAYERS, SUBFOLDERS_ACROSS_SYSTEMS
from ...game.paths import resolve
from ...project.config import CONFIG_FILE
from ...project.mod import Mod

LINE_ENDINGS = Group.RELEASE.warning(
    "line-endings",
    """A text file that ships has CRLF line ends.

    Players in one session must have the same bytes. Git may give each checkout its own line ends,
    so a copy that is packed elsewhere, in CI say, would not match this one. Save the file with LF,
    and put `* text=auto eol=lf` in `.gitattributes`, as the templates do.
    """,
)
UNPORTABLE_NAME = Group.RELEASE.warning(
    "unportable-name",
    """A file's name will not work for every player.

    Windows has no names with any of `\\ : < > " | ? *`, with a dot or a space at the end, or such
    as `aux`. API 1 builds refuse these in a ZIP on every system, so there it is an error, as is a
    name that is not Unicode.
    """,
)


def check_release(mod: Mod) -> Iterator[Diagnostic]:
    yield from _stand_ins(mod)
    yield from _names(mod)
    yield from _subfolders(mod)
    for name, content in mod.files.streams(mod.files.names()):
        if _is_text_with_crlf(content):
            message = f"{quote(name)} has CRLF line ends, so another checkout may not match"
            help = "save it with LF, and put `* text=auto eol=lf` in .gitattributes"
            yield LINE_ENDINGS.at(Span(name), message, help)


def _stand_ins(mod: Mod) -> Iterator[Diagnostic]:
    for path in mod.config.stand_ins:
        if (resolve(path) or path) not in mod.files:
            message = f"{quote(path)} has only a stand-in, and the game needs the real file"
            help = "add the file, or remove it from [stand_ins] if the mod no longer uses it"
            yield STAND_IN.at(Span(CONFIG_FILE), message, help, severity=Severity.ERROR)


def _names(mod: Mod) -> Iterator[Diagnostic]:
    from ...game.package.archive import api1_name_problem

    for name in mod.files.names():
        garbled = name.encode(errors="replace").decode() != name
        if complaint := "is not Unicode" if garbled else api1_name_problem(name):
            severity = Severity.ERROR if garbled or mod.build.api == 1 else None
            message = f"the name {quote(name)} {complaint}"
            yield UNPORTABLE_NAME.at(Span(name), message, "rename it", severity=severity)


def _subfolders(mod: Mod) -> Iterator[Diagnostic]:
    nested = [name for name in mod.files.names() if "/" in name and "/." not in f"/{name}"]
    if nested and mod.build.api == 2:
        help = "for multiplayer across systems, move every file to the mod's root folder"
        yield SUBFOLDERS_ACROSS_SYSTEMS.at(Span(nested[0]), SPLITS_PLAYERS, help)


def _is_text_with_crlf(content: IO[bytes]) -> bool:
    """Whether a text file has CRLF. As in Git, a file with a zero byte is binary."""
    found, last = False, b""
    while block := content.read(MIB):
        if b"\0" in block:
            return False
        found = found or b"\r\n" in last + block
        last = block[-1:]
    return found
