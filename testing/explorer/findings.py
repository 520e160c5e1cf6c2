"""What `explore` found."""

from dataclasses import dataclass, field
from typing import Any

from ...sim.core.journal import Entry
from ..results import Coverage


@dataclass(frozen=True)
class Finding:
    """One way to stop the mod."""

    file: str | None
    line: int | None
    message: str
    test: str
    """The path of the test that was written for it, from the mod's folder if it lies there."""
    steps: tuple[str, ...]
    """The test's calls, in Lua."""
    error: Entry = field(repr=False)
    """As under `errors` of `sim`."""

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Exploration:
    """The result of `explore`, with the fields of `skatemod explore --format json`."""

    findings: tuple[Finding, ...]
    runs: int
    ticks: int
    seed: int
    combinations: int
    """How many of the sweeps' combinations of an input and a situation were played."""
    untried: int
    """How many more there were, which a larger `runs` reaches."""
    coverage: Coverage
    approximated: tuple[str, ...]

    @property
    def ok(self) -> bool:
        return not self.findings

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        return {**vars(self), "findings": findings, "coverage": self.coverage.to_json()}
