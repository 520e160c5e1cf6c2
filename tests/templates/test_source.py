"""Where a new mod's CI gets skatemod from."""

import importlib.metadata
import json

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from skatemod.templates.placeholders import fill
from skatemod.templates.source import UNKNOWN_SOURCE, given_source
from support.vehicle_models import car
from support.writing import files_in

WORKFLOW = ".github/workflows/mod.yml"
GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}}


@pytest.fixture
def installed_from(monkeypatch):
    def pretend(origin):
        text = origin if origin is None or isinstance(origin, str) else json.dumps(origin)
        real = importlib.metadata.PathDistribution.read_text
        monkeypatch.setattr(
            importlib.metadata.PathDistribution,
            "read_text",
            lambda self, name: text if name == "direct_url.json" else real(self, name),
        )

    return pretend


def source_in(folder):
    source = yaml.safe_load((folder / WORKFLOW).read_bytes())["env"]["SKATEMOD_SOURCE"]
    hooks = yaml.safe_load((folder / ".pre-commit-config.yaml").read_bytes())["repos"][0]["hooks"]
    assert hooks[0]["additional_dependencies"] == [source]
    return source


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({"url": "https://h.test/s.git", **GIT}, "git+https://h.test/s.git@abc123"),
        ({"url": "https://me:SECRET@h.test:81/s", **GIT}, "git+https://h.test:81/s@abc123"),
        ({"url": "https://SECRET@h.test/s?token=SECRET", **GIT}, "git+https://h.test/s@abc123"),
        ({"url": "https://me:SECRET/x@h.test/s", **GIT}, UNKNOWN_SOURCE),
        ({"url": "ssh://git:SECRET@h.test/s", **GIT}, "git+ssh://git@h.test/s@abc123"),
        (
            {"url": "https://h.test/s", "subdirectory": "tool", **GIT},
            "git+https://h.test/s@abc123#subdirectory=tool",
        ),
        ({"url": "https://SECRET@h.test/s.zip", "archive_info": {}}, "https://h.test/s.zip"),
        ({"url": "file:///a/s.whl", "archive_info": {}}, UNKNOWN_SOURCE),
        ({"url": "file:///a/s", "dir_info": {"editable": True}}, UNKNOWN_SOURCE),
        (None, UNKNOWN_SOURCE),
        ("{", UNKNOWN_SOURCE),
    ],
)
def test_the_default_is_where_skatemod_came_from(cli, tmp_path, installed_from, origin, expected):
    installed_from(origin)

    outcome = cli("new", tmp_path)

    assert source_in(tmp_path) == expected
    assert ("fill in" in outcome.out) == (expected == UNKNOWN_SOURCE)
    assert b"SECRET" not in b"".join([outcome.out.encode(), *files_in(tmp_path).values()])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("git+https://h.test/s@v1", "git+https://h.test/s@v1"),
        (" https://h.test/me/s.git\n", "git+https://h.test/me/s.git"),
        ("git@h.test:me/s.git", "git+ssh://git@h.test/me/s.git"),
        ("skatemod[bullet] @ git+https://u:p@h.test/s", "skatemod[bullet] @ git+https://h.test/s"),
        ("https://h.test/s-1-py3-none-any.whl", "https://h.test/s-1-py3-none-any.whl"),
        ("./tools/s.whl", "./tools/s.whl"),
    ],
)
def test_a_given_source_is_put_as_pip_takes_it(typed, expected):
    assert given_source(typed) == expected


@pytest.mark.parametrize(
    "source", ["", "a\nrun: b", "${{ secrets.X }}", "--index-url=x", "https://u:SECRET#@h.test/s"]
)
def test_an_unusable_source_writes_nothing(cli, tmp_path, source):
    outcome = cli("new", tmp_path, f"--source={source}")

    assert (outcome.code, files_in(tmp_path), "SECRET" in outcome.err) == (2, {}, False)


def test_with_no_source_new_names_the_lines_to_fill_in(cli, tmp_path, installed_from):
    installed_from(None)

    places = cli("new", tmp_path / "a", "--format", "json").json["fill_in"]
    printed = cli("new", tmp_path / "b").out

    assert len(places) == 2
    for place in places:
        file = tmp_path / "b" / place["file"]
        assert UNKNOWN_SOURCE in file.read_text(encoding="utf-8").split("\n")[place["line"] - 1]
        assert f"{file}, line {place['line']}\n" in printed


@pytest.mark.parametrize("source", ["git+file:///home/s", "C:\\My Tools\\s", "../s"])
def test_a_source_on_this_computer_is_of_no_use_to_the_workflow(cli, tmp_path, source):
    places = cli("new", tmp_path, "--source", source, "--format", "json").json["fill_in"]

    assert (source_in(tmp_path), [place["file"] for place in places]) == (source, [WORKFLOW])


@pytest.mark.parametrize("origin", [None, {"url": "https://h.test/s", **GIT}])
def test_an_imported_kart_has_the_workflow_too(cli, tmp_path, installed_from, origin):
    installed_from(origin)
    (tmp_path / "car.glb").write_bytes(car().glb())

    outcome = cli("import-kart", tmp_path / "car.glb", tmp_path / "mod")

    expected = "git+https://h.test/s@abc123" if origin else UNKNOWN_SOURCE
    assert (source_in(tmp_path / "mod"), "fill in" in outcome.out) == (expected, not origin)


@given(st.text())
@example('a": b # \\ \x85\u2028\ufeff\ufffe\x7f 🛹')
def test_any_text_stays_text_in_yaml(text):
    assert yaml.safe_load(fill("a.yml", b'a: "@@name@@"', {"name": text})) == {"a": text}
