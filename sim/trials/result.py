"""What a trial found."""

from dataclasses import asdict, dataclass
from typing import Any

from ...game.codes import Code


@dataclass(frozen=True)
class Finding:
    """Why a vehicle failed a trial, or passed it badly."""

    code: Code
    message: str
    help: str
    fields: tuple[str, ...]
    """The fields of the definition to change, the likeliest first."""


@dataclass(frozen=True)
class TrialResult:
    """The figures and the verdict of one trial."""

    vehicle: str
    """The path of the definition in the mod."""
    name: str
    figures: dict[str, float]
    failure: Finding | None = None
    warnings: tuple[Finding, ...] = ()

    @property
    def ok(self) -> bool:
        return self.failure is None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (self.failure, *self.warnings) if self.failure else self.warnings

    def to_json(self) -> dict[str, Any]:
        return {
            "vehicle": self.vehicle,
            "name": self.name,
            "ok": self.ok,
            "figures": self.figures,
            "failure": _finding_json(self.failure) if self.failure else None,
            "warnings": [_finding_json(warning) for warning in self.warnings],
        }


def _finding_json(finding: Finding) -> dict[str, Any]:
    return {**asdict(finding), "code": str(finding.code), "fields": list(finding.fields)}
