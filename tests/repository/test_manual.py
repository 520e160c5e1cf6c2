"""The README and docs/ lead nowhere dead, and say only what the product does."""

import importlib
import inspect
import re
import shlex
import subprocess
import sys

import pytest

from skatemod.templates.scaffold import create_mod
from support.shared import REPOSITORY

README = REPOSITORY / "README.md"
PAGES = sorted((REPOSITORY / "docs").rglob("*.md"))
PYTHON_PAGE = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
PUBLIC = dict(re.findall(r"^## `([\w.]+)`\n(.*?)(?=^## |\Z)", PYTHON_PAGE, re.M | re.S))
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def links(page):
    """Each link to a file of ours, as the file and the heading."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        file, _, heading = target.partition("#")
        yield (page.parent / file).resolve() if file else page, heading


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings}


def bare_parameters(function):
    """As in the signature, with its `*`, but without types and defaults."""
    parameters = inspect.signature(function).parameters.values()
    bare = [inspect.Parameter(each.name, each.kind) for each in parameters]
    return str(inspect.Signature(bare))[1:-1].split(", ")


def commands(language):
    blocks = FENCED.findall(README.read_text(encoding="utf-8"))
    return [re.split(" && |; ", code.strip()) for name, code in blocks if name == language]


@pytest.mark.parametrize(
    "page", [README, REPOSITORY / "CONTRIBUTING.md", *PAGES], ids=lambda page: page.name
)
def test_no_link_is_dead(page):
    dead = [
        f"{file.name}#{heading}"
        for file, heading in links(page)
        if not file.exists() or (heading and heading not in anchors(file))
    ]

    assert dead == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - {file for file, _ in links(README)} == set()


def test_the_first_command_of_the_readme_drives_a_car_on_todays_game(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = [shlex.split(step) for step in commands("sh")[0]]

    outcomes = [cli(*arguments) for program, *arguments in steps if program == "skatemod"]

    assert [outcome.code for outcome in outcomes] == [0, 0]
    assert "vehicle car: driving" in outcomes[-1].out
    assert "api2-main" in outcomes[-1].out


def test_powershell_differs_only_in_entering_the_environment():
    assert [steps[2:] for steps in commands("powershell")] == [s[2:] for s in commands("sh")]


def test_ci_runs_the_test_command_of_the_readme():
    assert commands("sh")[1][-1] in (REPOSITORY / ".ci/run").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["project", "validators", "sim", "importers", "testing"])
def test_the_python_page_describes_what_is_exported(name):
    package = importlib.import_module(f"skatemod.{name}")
    rows = re.findall(r"^\| `(\w+)(?:\((.*?)\))?` \|(.*)", PUBLIC[package.__name__], re.M)

    assert sorted(row[0] for row in rows) == sorted(package.__all__)
    for exported, parameters, description in rows:
        value = getattr(package, exported)
        if parameters:
            listed = parameters.split(", ")
            assert bare_parameters(value)[: len(listed)] == listed
        elif not issubclass(value, Exception):
            members = {*dir(value), *inspect.get_annotations(value)}
            assert set(re.findall(r"`(\w+)[`(]", description)) - members == set()


def test_the_python_example_runs_as_a_script(tmp_path):
    create_mod(tmp_path / "my-kart", "kart")
    (tmp_path / "example.py").write_text(FENCED.findall(PYTHON_PAGE)[0][1], encoding="utf-8")

    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True)

    assert (done.returncode, done.stderr) == (0, b"")
