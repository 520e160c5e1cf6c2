"""Fails a run of the whole suite unless every code was provoked by a test file that names it."""

import re
from functools import cache, wraps

import pytest

from skatemod.game.codes import Code
from skatemod.game.problems import Problem
from skatemod.project.suppression import Suppressions
from skatemod.sim.trials.result import Finding, TrialResult
from skatemod.validators.catalog import all_codes

_reported = set()


def note_printed(text):
    """Counts the codes in a command's output, which a worker process may have found."""
    _reported.update(re.findall(r'(?:"code": "|\[)([a-z0-9-]+)["\]]', text))


def _watch(owner, name):
    original = getattr(owner, name)

    @wraps(original)
    def watched(*arguments, **options):
        values = (*arguments, *options.values())
        given = (getattr(a, "code", None) if isinstance(a, Finding) else a for a in values)
        _reported.update(a for a in given if isinstance(a, Code))
        return original(*arguments, **options)

    setattr(owner, name, watched)


@cache
def _words(path):
    return set(re.findall(r"[a-z0-9-]+", path.read_text(encoding="utf-8")))


class CodeCoverage:
    """A pytest plugin. Under xdist, the workers send their codes with each test's report."""

    def __init__(self):
        self.tested = set()

    def pytest_sessionstart(self):
        _watch(Code, "at")
        _watch(Problem, "__new__")
        _watch(Finding, "__init__")
        _watch(TrialResult, "__init__")  # some failures are constants, made before any test runs
        _watch(Suppressions, "cover")  # every warning of a running mod passes through it

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item):
        item.user_properties.append(("codes", sorted(map(str, _reported & _words(item.path)))))
        _reported.clear()

    def pytest_runtest_logreport(self, report):
        self.tested.update(dict(report.user_properties).get("codes", ()))

    def pytest_sessionfinish(self, session):
        untested = [code for code in all_codes() if code not in self.tested]
        if untested and not hasattr(session.config, "workerinput") and not session.shouldfail:
            print(f"\nNo test provokes and names these codes: {', '.join(untested)}")
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
