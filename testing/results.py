"""What running a mod's tests found."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..sim.core.journal import Entry


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class FileCoverage:
    mod: Path
    file: str
    hits: dict[int, int]
    """How often each line that holds code ran."""

    @property
    def covered(self) -> int:
        return sum(map(bool, self.hits.values()))

    @property
    def missed(self) -> list[int]:
        return [line for line, count in sorted(self.hits.items()) if not count]


@dataclass(frozen=True)
class Coverage:
    """Line coverage of the author's own files; skatemod's Lua libraries are left out."""

    files: tuple[FileCoverage, ...]

    @property
    def lines(self) -> int:
        return sum(len(file.hits) for file in self.files)

    @property
    def covered(self) -> int:
        return sum(file.covered for file in self.files)

    @property
    def percent(self) -> float:
        return 100 * self.covered / self.lines if self.lines else 0.0

    def to_json(self) -> dict[str, Any]:
        files = [
            {"mod": f.mod.as_posix(), "file": f.file, "lines": len(f.hits), "missed": f.missed}
            for f in self.files
        ]
        totals = {"lines": self.lines, "covered": self.covered, "percent": round(self.percent, 2)}
        return {**totals, "files": files}


@dataclass(frozen=True)
class CaseResult:
    """One test. A file that cannot be loaded counts as one that failed."""

    mod: Path
    file: str
    name: str
    line: int
    """Where in `file` it failed, or else where it is declared."""
    ok: bool = True
    skipped: bool = False
    message: str = ""
    """For a failure: the cause, the test's line, the mod's line, the tick and the last log."""
    tick: int = 0
    error: Entry | None = None
    """If a mod stopped unexpectedly, its entry as under `errors` of `sim`."""
    output: tuple[str, ...] = ()
    """The last lines that the test printed."""
    warnings: tuple[Entry, ...] = ()
    approximated: tuple[str, ...] = ()
    seconds: float = field(default=0.0, compare=False)

    def to_json(self) -> dict[str, Any]:
        names = ("file", "name", "ok", "message", "skipped", "line", "tick", "error", "output")
        return {"mod": self.mod.as_posix(), **{name: getattr(self, name) for name in names}}


@dataclass(frozen=True)
class SuiteResult:
    """The result of a run of tests, with the fields of `skatemod test --format json`."""

    tests: tuple[CaseResult, ...]
    coverage: Coverage | None = None
    notes: tuple[str, ...] = ()
    """About files that were not tested: misnamed tests, or an entry file that is not current."""
    profile: dict[str, Any] | None = None
    """With `--profile`: that of all the tests together, as in `sim`."""

    @property
    def ok(self) -> bool:
        """No test failed, and at least one ran."""
        return all(t.ok for t in self.tests) and not all(t.skipped for t in self.tests)

    @property
    def warnings(self) -> list[Entry]:
        """The tests' warnings: the first with each code on each line."""
        first: dict[tuple[Any, ...], Entry] = {}
        for warning in (warning for test in self.tests for warning in test.warnings):
            first.setdefault(tuple(warning[k] for k in ("mod", "code", "file", "line")), warning)
        return list(first.values())

    @property
    def approximated(self) -> list[str]:
        return list(dict.fromkeys(text for test in self.tests for text in test.approximated))

    def to_json(self) -> dict[str, Any]:
        return {
            "tests": [test.to_json() for test in self.tests],
            "coverage": self.coverage and self.coverage.to_json(),
            "notes": self.notes,
            "warnings": self.warnings,
            "approximated": self.approximated,
            **({"profile": self.profile} if self.profile else {}),
        }
