"""Run a test on both physics engines."""

import importlib.util

from support.shared import missing


def needs_engine(engine):
    if engine == "bullet" and importlib.util.find_spec("pybullet") is None:
        missing("needs pybullet, from the extra `bullet`")
    return engine
