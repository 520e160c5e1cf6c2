import pytest

from skatemod.base.errors import SkatemodError
from skatemod.sim.systems.api2.presentation.menus import Menus
from support.mods import write_mod
from support.scripted import scripted
from support.sim import logged, play, play_mods

MENU = """
return {
  on_load = function()
    sdk.ui.menu("main", { title = "Main", items = {
      { id = "go", label = "Go" },
      { id = "off", label = "Off", enabled = false },
      { id = "more", label = "More", children = { { id = "deep", label = "Deep" } } },
      { id = "locked", label = "Locked", enabled = false,
        children = { { id = "in", label = "In" } } },
    } })
  end,
  on_event = function(event)
    sdk.log(sdk.mod_id .. " " .. event.menu .. "/" .. event.item)
    if event.item == "deep" then sdk.ui.remove_menu("main") end
  end,
}
"""


def test_empty_text_removes_its_row(tmp_path):
    game = scripted(
        tmp_path,
        'sdk.ui.text("b", "2") sdk.ui.text("a", "1") sdk.ui.multiplayer_debug("a", "x")',
        'sdk.ui.text("b", "") sdk.ui.multiplayer_debug("a", "")',
    )
    game.step()
    assert list(game.describe("demo")["text"].items()) == [("a", "1"), ("b", "2")]
    game.step()
    assert (game.describe("demo")["text"], game.describe("demo")["debug_text"]) == ({"a": "1"}, {})


def test_remove_takes_the_canvas_and_the_row(tmp_path):
    game = scripted(tmp_path, 'sdk.ui.text("k", "x") sdk.ui.canvas("k")', 'sdk.ui.remove("k")')
    game.run(2)
    assert (game.describe("demo")["text"], game.describe("demo")["canvases"]) == ({}, {})


def test_a_canvas_is_replaced_whole_and_hidden_in_a_pause(tmp_path):
    game = scripted(
        tmp_path,
        'sdk.ui.canvas("c", { items = { { key = "old" } } })',
        'sdk.ui.canvas("c", { items = { { key = "new", text = "Hi" } } })',
    )
    game.run(2)
    canvas = game.describe("demo")["canvases"]["c"]
    assert {key: item["text"] for key, item in canvas["items"].items()} == {"new": "Hi"}
    game.paused = True
    assert (canvas["visible"], game.describe("demo")["canvases"]["c"]["visible"]) == (True, False)


def test_a_click_reaches_only_the_owner_and_works_in_a_pause(tmp_path):
    game = play_mods([write_mod(tmp_path / mod, MENU, id=mod) for mod in "ab"])
    game.paused = True
    game.system(Menus).click("b", "main", "deep")
    game.step()
    assert logged(game) == ["b main/deep"]
    assert {item.mod for item in game.system(Menus).clickable()} == {"a"}


@pytest.mark.parametrize(
    ("item", "problem"),
    [("gone", "not exist"), ("off", "disabled"), ("in", "disabled"), ("more", "submenu")],
)
def test_a_click_that_a_player_could_not_make_lists_those_they_could(tmp_path, item, problem):
    game = play(tmp_path, MENU)
    with pytest.raises(SkatemodError, match=problem) as failure:
        game.system(Menus).click(None, "main", item)
    assert failure.value.help.endswith(": main/go, main/deep")
    game.step()
    assert logged(game) == []


def test_an_item_of_two_mods_needs_its_mod_named(tmp_path):
    game = play_mods([write_mod(tmp_path / mod, MENU, id=mod) for mod in "ab"])
    with pytest.raises(SkatemodError, match="several mods: a, b"):
        game.system(Menus).click(None, "main", "go")
