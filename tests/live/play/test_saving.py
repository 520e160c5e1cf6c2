"""Saving a session as a test."""

from skatemod.templates.scaffold import create_mod
from skatemod.testing.runner import run_tests
from support.mods import write_mod


def test_a_session_of_two_players_and_two_mods_reaches_its_digest(start, tmp_path):
    create_mod(tmp_path / "car", "car")
    lua = """sdk.ui.menu("main", { title = "Main", items = { { id = "go", label = "Go" } } })
    return { on_event = function(event) sdk.ui.text("last", event.name) end }"""
    other = write_mod(tmp_path / "other", lua)
    play = start(tmp_path / "car", other, peers=2, map="raised", settings={"grip": "80"})
    play.get_in()
    play.send("inputs", changes={"PadRT": 0.8, "PadLeftX": -0.4})
    play.send("click", play.tabs[1], mod="demo", menu="main", item="go")
    play.send("set", mod="car", key="power", value=150)
    play.send("tune", mod="car", file="vehicle.json", field="mass", value=350)
    play.press("KeyW", 20, play.tabs[1])
    play.send("pausescreen", open=True)
    play.run(3)
    play.send("pausescreen", open=False)
    play.send("reload", play.tabs[1])
    play.run(8)
    play.press("F10")
    play.run(10)

    notice = play.save_test()

    assert notice.startswith("Saved tests/play_session_test.lua. It reaches the session's digest")
    text = (tmp_path / "car/tests/play_session_test.lua").read_text()
    for line in (
        'game:press("F10")',
        'game:hold("PadRT", 0.8)',
        'game:peer("2"):mod("demo"):click("main", "go")',
        'game:body("car").position, 0.05)',
        f'assert.equal("{play.digest()}", game:digest())',
    ):
        assert line in text
    (test,) = run_tests(tmp_path / "car", keyword="plays a session").tests
    assert test.ok, test.message


def test_an_error_is_saved_as_the_few_steps_that_cause_it(start, tmp_path):
    lua = """local armed
    return { on_fixed_update = function()
      armed = armed or sdk.input.down("KeyB")
      if armed and sdk.input.down("KeyV") then error("boom") end
    end }"""
    mod = write_mod(tmp_path / "mod", lua)
    play = start(mod)
    for key in ("KeyW", "KeyV", "KeyB", "KeyA", "KeyV"):
        play.press(key, 4)
        play.run(6)

    assert "fails until the error at main.lua:4 is mended" in play.save_test(error=True)

    calls = [
        line for line in (mod / "tests/play_main_4_test.lua").read_text().split() if ":" in line
    ]
    assert [call for call in calls if "Key" in call] == ['game:hold("KeyB")', 'game:press("KeyV")']
    (mod / "main.lua").write_text("return {}")
    assert "does not happen with the files as they are" in play.save_test(error=True)
