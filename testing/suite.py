"""Finding a mod's test files, and choosing among their tests."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..base.errors import SkatemodError
from ..base.hints import did_you_mean
from ..base.source import Source
from ..game.errors import Refusal
from ..game.limits import SOURCE_BYTES
from ..game.package.folder import FolderFiles
from ..project.bundle.entry import EntryState, entry_problem, entry_state, read_entry
from ..project.mod import open_mod
from ..project.package import inspect_package
from ..sim.run.job import Outcome
from .results import CaseResult

FOLDER = "tests"
SUFFIX = "_test.lua"
UNLOADED = "(loading the file)"
_OTHER_TEST_NAME = re.compile(r"(?:[/_.-](?:spec|tests?)|/test_(?!help|util)[^/]*)\.lua$", re.I)


@dataclass(frozen=True)
class Case:
    """One declared test."""

    mod: Path
    file: str
    name: str
    line: int
    index: int | None
    """Its number in the file. None stands for a file that cannot be loaded."""


class Played(NamedTuple):
    """What a worker returns for one test."""

    result: CaseResult
    hits: Counter[int]
    """By line of the entry file."""
    outcome: Outcome | None = None
    """For a failure, if it was recorded."""
    watched: tuple[object, ...] = ()
    """What each of the setup's watchers made."""


def lua_text(file: str, data: bytes) -> str:
    """A test file's text, with LF line ends. The game never reads it, so any encoding will do."""
    return re.sub(r"\r\n?", "\n", Source.decode(file, data).text)


def _in_tests(name: str, is_folder: bool = False) -> bool:
    parts = name.split("/")
    visible = parts[0] == FOLDER and not any(part.startswith(".") for part in parts)
    return visible and (is_folder or name.lower().endswith(".lua"))


def read_sources(mod: Path, game: str | None) -> dict[str, str]:
    """Every Lua file under tests/."""
    package = inspect_package(mod, game)
    files = FolderFiles(mod, _in_tests) if mod.is_dir() else package.files
    try:
        return {n: lua_text(n, files.read(n, SOURCE_BYTES)) for n in files.names() if _in_tests(n)}
    except Refusal as refusal:
        raise SkatemodError(f"cannot read the tests of {mod}: {refusal}") from None


def files_with_tests(sources: Mapping[str, str]) -> list[str]:
    return [name for name in sources if name.lower().endswith(SUFFIX)]


def notes_on_untested(mod: Path, game: str | None, sources: Mapping[str, str]) -> Iterator[str]:
    """A note on each file that was not tested, though its author may think so."""
    named = files_with_tests(sources)
    for name in sources:
        if name not in named and _OTHER_TEST_NAME.search(name):
            yield f"{(mod / name).as_posix()} was not run, as its name does not end in {SUFFIX}"
    with suppress(Refusal):  # every test has failed with it
        opened = open_mod(mod, game)
        if opened.bundle and not opened.bundle.problems:
            entry = mod / opened.manifest.entry
            if (state := entry_state(read_entry(entry), opened.bundle.text)) != EntryState.CURRENT:
                problem = entry_problem(entry.as_posix(), state)
                yield f"{problem.message}; {problem.help}"


def no_tests(mod: Path, sources: Mapping[str, str]) -> SkatemodError:
    if named := files_with_tests(sources):
        help_text = f'declare one in {named[0]} with it("a name", function(game) ... end)'
    elif sources:
        help_text = f"the name of a test file ends in {SUFFIX}; {next(iter(sources))} does not"
    elif mod.is_dir():
        help_text = f"write {FOLDER}/main{SUFFIX}; `skatemod new` makes mods that have examples"
    else:
        help_text = "a packed ZIP has no tests: name the mod's folder"
    return SkatemodError(f"no tests were found in {mod}", help_text)


def parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if match is None or not 1 <= int(match[1]) <= int(match[2]):
        raise SkatemodError(
            f"cannot read the shard {text!r}", "write I/N with I from 1 to N, such as 2/4"
        )
    return int(match[1]), int(match[2])


def matching(cases: Sequence[Case], keyword: str | None) -> list[Case]:
    """The cases that contain `keyword`, and the unloadable files, which may hold such a case."""
    wanted = (keyword or "").casefold()
    kept = [c for c in cases if c.index is None or wanted in f"{c.file} {c.name}".casefold()]
    if not kept:
        help_text = did_you_mean(
            wanted, [c.name for c in cases], "give a part of a name or of a file"
        )
        raise SkatemodError(f"no test matches {keyword!r}", help_text)
    return kept


def shard_of(cases: Sequence[Case], shard: tuple[int, int]) -> list[Case]:
    number, shards = shard
    if number > len(cases):
        raise SkatemodError(
            f"shard {number}/{shards} has no tests", f"use at most {len(cases)} shards"
        )
    return list(cases[number - 1 :: shards])
