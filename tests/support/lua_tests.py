"""Mods that come with Lua tests."""

import textwrap

from skatemod.testing import run_tests
from support.mods import write_mod


def setting(kind, default, **more):
    return {"label": "A setting", "description": "", "type": kind, "default": default, **more}


AMOUNT = setting("number", 10, min=0, max=100, step=1)

# Counts presses of F5, and stops on F6.
COUNTER = """\
local presses, was_down = 0, false
local function explode(reason)
  error(reason)
end
return {
  on_fixed_update = function()
    local down = sdk.input.down("F5")
    if down and not was_down then
      presses = presses + 1
      sdk.log("press " .. presses)
    end
    was_down = down
    if sdk.input.down("F6") then
      explode("boom")
    end
    sdk.ui.text("count", tostring(presses))
  end,
}
"""


def mod_with_tests(folder, tests, lua=COUNTER, files=None, **manifest):
    """`tests` is a file's text, or the body of each test by its name."""
    if isinstance(tests, dict):
        tests = "".join(
            f'it("{name}", function(game)\n{textwrap.dedent(body).strip()}\nend)\n'
            for name, body in tests.items()
        )
    files = {"tests/main_test.lua": tests, **(files or {})}
    return write_mod(folder, lua, files=files, **manifest)


def outcomes(mod, **options):
    return {test.name: test for test in run_tests(mod, **options).tests}


def assert_passes(mod):
    result = run_tests(mod)
    assert [(test.name, test.message) for test in result.tests if not test.ok] == []
    assert result.ok
    return result
