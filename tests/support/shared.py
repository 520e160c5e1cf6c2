"""Things that tests need from outside the repository."""

import os
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
SHARED = REPOSITORY.parent / "shared"


def missing(reason):
    """Skip the test, unless `.ci/run`, which provides everything, is running it."""
    if os.environ.get("SKATEMOD_REQUIRE_TOOLS"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_model(name):
    path = SHARED / "models" / name
    if not path.exists():
        # No clone has these, so .ci/run requires them only where the folder exists.
        (missing if SHARED.exists() else pytest.skip)(
            f"needs the third-party model {name} in ../shared/models"
        )
    return path


def program(name):
    """The path of a program on PATH."""
    return shutil.which(name) or missing(f"needs the program {name}")
