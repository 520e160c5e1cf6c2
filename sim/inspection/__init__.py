"""Seeing inside a running mod: expressions, traces and the profiler. None changes the run."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .expressions import Tracer, Traces, evaluate
from .profiler import Profile, Profiler

if TYPE_CHECKING:
    from ..run.result import SimResult

__all__ = ["Profiler", "Tracer", "add_to_result", "evaluate"]


def add_to_result(result: "SimResult", recorded: Iterable[object]) -> None:
    """Put the profile and the traces among a job's recordings into its result."""
    for made in recorded:
        if isinstance(made, Profile):
            result.profile = made.to_json()
        elif isinstance(made, Traces):
            result.traces = dict(made)
