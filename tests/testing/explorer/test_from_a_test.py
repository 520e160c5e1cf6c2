"""`explore --from` goes on from the end of a test."""

import pytest

from skatemod.testing import run_tests
from support.mods import write_mod

LOCKED = """local open
return {
  on_event = function(event) open = open or event.name == "open sesame" end,
  on_fixed_update = function() assert(not (sdk.input.down("KeyW") and open), "inside") end,
}"""
TESTS = """describe("door", function()
  before_each(function(game) game:start({ map = "raised" }) end)
  it("opens", function(game) game:send_event("open sesame") end)
  it("fails", function() error("no") end)
  it("loops", function(game) game:play_test("tests/door_test.lua", "door loops") end)
end)"""


@pytest.fixture
def mod(tmp_path):
    return write_mod(tmp_path, LOCKED, files={"tests/door_test.lua": TESTS})


def test_it_finds_what_lies_behind_the_test_and_writes_a_test_that_gets_there(cli, mod):
    flags = ["--runs", 2, "--jobs", 1, "--format", "json"]
    assert cli("explore", mod, *flags).json["findings"] == []

    outcome = cli("explore", mod, *flags, "--from", mod / "tests/door_test.lua", "-k", "opens")

    (finding,) = outcome.json["findings"]
    assert finding["steps"][0] == 'game:play_test("tests/door_test.lua", "door opens")'
    (written,) = run_tests(mod, keyword="does not stop").tests
    assert written.error["message"] == "inside"


@pytest.mark.parametrize(
    ("keyword", "cause"),
    [("fails", "cannot start from"), ("loops", "plays itself"), ("door", "holds 3 tests")],
)
def test_it_needs_one_test_that_passes(cli, mod, keyword, cause):
    outcome = cli("explore", mod, "--from", mod / "tests/door_test.lua", "-k", keyword)

    assert (outcome.code, cause in outcome.err) == (2, True)
