"""Saving files, rewinding, and mods that fail or hang."""

import json

from support.mods import write_mod
from support.replays import green_sign


def counting(word):
    return f"""local n = 0
    return {{ on_fixed_update = function()
      n = n + 1
      sdk.ui.text("row", "{word} " .. n .. (sdk.input.down("KeyB") and " B" or ""))
    end }}"""


def test_a_broken_save_shows_its_place_and_the_next_one_recovers(start, tmp_path):
    mod = write_mod(tmp_path / "mod", counting("old"))
    play = start(mod)
    play.run(5)

    (mod / "main.lua").write_text("return {\n  on_fixed_update = function() end end\n}")
    play.notice_saves()
    assert "main.lua:2" in play.tab.panel["stops"][0]["detail"]
    assert "main.lua:2" in play.tab.latest["status"]["findings"][0]["detail"]
    assert play.tab.hud["row"] is None

    (mod / "main.lua").write_text(counting("new"))
    play.notice_saves()
    assert play.tab.hud["row"] == "new 3"
    assert (play.tab.panel["stops"], play.tab.latest["status"]["findings"]) == ([], [])


def test_a_save_that_ships_nothing_new_does_not_reload(start, tmp_path):
    mod = write_mod(tmp_path / "mod", counting("same"))
    play = start(mod)
    play.run(5)

    (mod / "main.lua").write_bytes((mod / "main.lua").read_bytes())
    (mod / "tests").mkdir()
    (mod / "tests" / "a_test.lua").write_text("")
    play.notice_saves()

    assert play.tab.hud["row"] == "same 8"


def test_a_saved_model_is_drawn_and_read_anew(start, tmp_path):
    lua = """return { on_fixed_update = function()
      sdk.graphics.mesh("sign", { path = "sign.glb" })
      sdk.ui.text("row", sdk.assets.objects("sign.glb").nodes[1])
    end }"""
    mod = write_mod(tmp_path / "mod", lua, files={"sign.glb": green_sign(name="before")})
    play = start(mod)
    play.run(2)

    (mod / "sign.glb").write_bytes(green_sign(name="after"))
    play.notice_saves()

    assert (len(play.tab.shown("before")), len(play.tab.shown("after"))) == (0, 1)
    assert play.tab.hud["row"] == "after"


def test_an_invalid_manifest_turns_the_mod_off_and_valid_settings_outlast_it(start, tmp_path):
    number = {"type": "number", "label": "N", "description": "", "default": 1, "min": 0, "step": 1}
    settings = {"a": number | {"max": 9}, "b": number | {"max": 9}}
    mod = write_mod(tmp_path / "mod", counting("on"), settings=settings)
    manifest = json.loads((mod / "mod.json").read_text())
    play = start(mod, settings={"a": "7", "b": "7"})

    (mod / "mod.json").write_text("{")
    play.notice_saves()
    assert not play.tab.panel["mods"][0]["running"]
    assert "mod.json:1" in play.tab.latest["status"]["findings"][0]["detail"]

    manifest["settings"]["b"]["max"] = 5
    (mod / "mod.json").write_text(json.dumps(manifest))
    play.notice_saves()
    assert [setting["value"] for setting in play.tab.panel["mods"][0]["settings"]] == [7, 1]
    assert play.tab.hud["row"] == "on 3"


def test_a_mod_that_is_refused_at_first_starts_when_it_is_mended(start, tmp_path):
    mod = write_mod(tmp_path / "mod", counting("late"))
    manifest = (mod / "mod.json").read_text()
    (mod / "mod.json").write_text("{")
    play = start(mod)
    play.run(3)
    assert not play.tab.latest["status"]["running"]

    (mod / "mod.json").write_text(manifest)
    play.notice_saves()

    assert play.tab.hud["row"] == "late 3"


def test_a_rewind_reaches_the_same_state_on_the_files_of_its_time(start, tmp_path):
    mod = write_mod(tmp_path / "mod", counting("old"))
    play = start(mod)
    play.run(3)
    play.send("inputs", changes={"KeyB": 1, "KeyW": 1})
    play.run(7)
    digest = play.digest()
    play.send("inputs", changes={"KeyB": 0, "KeyW": 0})
    (mod / "main.lua").write_text(counting("new"))
    play.notice_saves()

    play.send("rewind", tick=10)

    assert (play.digest(), play.tab.frame["tick"], play.tab.hud["row"]) == (digest, 10, "old 10 B")
    assert len(play.tab.shown("player")) == 1
    assert not play.tab.latest["status"]["running"]
    play.send("advance", ticks=2)
    assert (play.tab.frame["tick"], play.tab.hud["row"]) == (12, "new 2")


def test_a_hung_mod_is_ended_and_the_game_goes_on_until_the_next_save(start, tmp_path):
    hang = """return { on_fixed_update = function() if sdk.input.down("KeyB") then
      string.find(("a"):rep(5000), ("a-"):rep(9) .. "b")
    end end }"""
    mod = write_mod(tmp_path / "mod", hang)
    play = start(mod, in_worker=True)
    play.press("KeyW", 30)

    play.press("KeyB")
    play.run(2)

    (failure,) = play.tab.latest["status"]["failure"]
    assert "did not return" in failure["title"]
    assert "main.lua:2" in failure["detail"]
    assert play.tab.frame["tick"] == 33
    assert play.tab.shown("player")[0]["translation"][2] > 0.1
    (mod / "main.lua").write_text(counting("mended"))
    play.notice_saves()
    assert (play.tab.hud["row"], play.tab.latest["status"]["failure"]) == ("mended 3", [])


def test_a_rewind_to_when_the_mod_was_off_turns_the_mended_one_on(start, tmp_path):
    mod = write_mod(tmp_path / "mod", counting("on"))
    manifest = (mod / "mod.json").read_text()
    play = start(mod)
    for text in ("{", manifest):
        (mod / "mod.json").write_text(text)
        play.notice_saves()

    play.send("rewind", tick=2)
    assert play.tab.hud["row"] is None
    play.send("advance", ticks=1)

    assert play.tab.hud["row"] == "on 1"
