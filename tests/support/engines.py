"""Run a test on both physics engines."""

import importlib.util

import pytest

from support.shared import missing

on_both_engines = pytest.mark.parametrize("engine", ["rapier", "bullet"])


def needs_engine(engine):
    if engine == "bullet" and importlib.util.find_spec("pybullet") is None:
        missing("needs pybullet, from the extra `bullet`")
    return engine
