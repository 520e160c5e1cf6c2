"""Seeing inside a running mod: expressions, traces and the profiler. None changes the run."""

from .expressions import Tracer, evaluate

__all__ = ["Tracer", "evaluate"]
