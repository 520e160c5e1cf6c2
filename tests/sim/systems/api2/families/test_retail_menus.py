"""The retail menus and the camera angle: who owns what, and which events a mod gets."""

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.sim.systems.api2.families.retail_menus import RetailMenus
from support.scripted import blank_png, errors, receipts, scripted, scripted_session
from support.sim import logged, warning_codes

ITEM = 'sdk.menus.item("demo.go", { category = "SinglePlayer", label = "Go" }) '
ROW = 'sdk.menus.setting("demo.bass", { widget = "slider", screen = 12 }) '
VOLUME = "ID_GAMESETTINGS_SFXVOLUME"
ANGLE = "ID_GAMESETTINGS_CAMERA_ANGLE_TOGGLE"
FILES = {"movie.json": "{}", "bad.json": "{", "a.png": blank_png()}


def events(game):
    return [(e.name, e.fields["id"], e.fields.get("value")) for e in game.journal.events]


def played(tmp_path, *steps):
    game = scripted(tmp_path, *steps, files=FILES)
    game.run(len(steps))
    return game


@pytest.mark.parametrize(
    ("lua", "error"),
    [
        (ITEM + ROW + 'sdk.menus.category("demo.tab") sdk.menus.item("Extras")', None),
        ('sdk.menus.category("tab")', "new menu entry tab must be named demo.<name>"),
        ('sdk.menus.item("demo.a")', "new item demo.a needs a category"),
        ('sdk.menus.setting("demo.a", { screen = 1 })', "new setting demo.a needs a widget"),
        ('sdk.menus.setting("demo.a", { widget = "option" })', "new setting demo.a needs a screen"),
        (ROW.replace("12", "13"), "setting demo.bass: no screen 13"),
        ('sdk.menus.hide("item", "demo.a")', "no menu entry demo.a"),
        (ITEM + 'sdk.menus.handle("setting", "demo.go")', "no menu entry demo.go"),
        ('sdk.menus.unhandle("item", "demo.a")', None),
        (ROW + 'sdk.menus.set_value("demo.bass", 1)', "menu setting demo.bass has no bound value"),
        (
            ROW + 'sdk.menus.handle("setting", "demo.bass", { value = 1, visible = false })'
            'sdk.menus.set_value("demo.bass", 2)',
            "menu setting demo.bass is not enabled",
        ),
        ('for n = 1, 64 do sdk.menus.category("demo." .. n) end', None),
        (
            'for n = 1, 65 do sdk.menus.category("demo." .. n) end',
            "64 menu entries per mod maximum",
        ),
        ('sdk.menus.movie("m", "movie.json") sdk.menus.bitmap("m", 1, "a.png")', None),
        ('sdk.menus.movie("m", "bad.json")', "Input data was truncated"),
    ],
)
def test_what_the_game_refuses_at_execution(tmp_path, lua, error):
    game = played(tmp_path, lua)

    assert (errors(game), warning_codes(game)[:1] != ["unconfirmed-retail-name"]) == (
        [error] if error else [],
        True,
    )


@pytest.mark.parametrize(
    "lua", ['sdk.menus.hide("item", "SkateReel")', 'sdk.camera.tune_shot("wipeout", {})']
)
def test_a_name_that_only_the_disc_can_confirm_is_a_warning(tmp_path, lua):
    game = played(tmp_path, lua)

    assert (errors(game), warning_codes(game)) == ([], ["unconfirmed-retail-name"])


def test_on_a_row_of_the_game_only_the_second_value_sends_an_event(tmp_path):
    show = f'sdk.log(tostring(sdk.menus.value("{VOLUME}")))'
    first, second = (f'{show} sdk.menus.set_value("{VOLUME}", {value})' for value in (0.5, 7))
    game = played(
        tmp_path, first, second, f'{show} sdk.menus.unhandle("setting", "{VOLUME}")', show
    )

    assert logged(game) == ["1.0", "0.5", "7", "1.0"]
    assert events(game) == [("menu_value", VOLUME, 7)]


def test_the_newest_handler_gets_the_event_until_its_mod_stops(tmp_path):
    handle = 'sdk.menus.handle("item", "Extras")'
    game = scripted_session(tmp_path, {"a": [handle], "b": [handle]}).host
    game.run(1)
    menus = game.system(RetailMenus)

    assert [len(menus.choices(mod)) for mod in "ab"] == [0, 1]
    game.disable("b")
    assert [len(menus.choices(mod)) for mod in "ab"] == [1, 0]
    game.change_map("raised")
    game.run(1)
    assert menus.choices("a") == []


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ('{ fact = "n", gt = 1 }', True),
        ('{ fact = "n", gt = 2 }', False),
        ('{ fact = "other", eq = 0 }', True),
        ('{ modes = { "Career" } }', False),
        ('{ ["not"] = false }', True),
        ('{ all = { true, { modes = { "FreePlay" } } } }', True),
        ("{ all = { true, false } }", False),
        ("{ any = { true, false } }", True),
        ("{ any = {} }", False),
    ],
)
def test_an_entry_is_enabled_by_its_condition(tmp_path, condition, holds):
    game = played(
        tmp_path, ITEM + f'sdk.menus.handle("item", "demo.go", {{ enabled = {condition} }})'
    )
    game.system(RetailMenus).registry.facts = {"n": 2}

    assert game.describe("demo")["menu_entries"]["demo.go"]["enabled"] == holds


@pytest.mark.parametrize(
    ("lua", "problem"),
    [
        ("", "is no menu entry"),
        (ITEM, "is disabled"),
        (ITEM + 'sdk.menus.hide("item", "demo.go")', "does not show"),
        (ITEM + 'sdk.menus.hide("category", "SinglePlayer", { "FreePlay" })', "does not show"),
        (ITEM.replace("SinglePlayer", "Nowhere"), "does not show"),
    ],
)
def test_a_player_cannot_choose_what_is_absent_hidden_or_unhandled(tmp_path, lua, problem):
    with pytest.raises(SkatemodError, match=problem):
        played(tmp_path, lua).system(RetailMenus).select("demo.go")


def test_the_angle_and_each_shot_belong_to_one_mod(tmp_path):
    take = 'sdk.camera.set_angle("low") sdk.camera.tune_shot("bl_chase", { FramingYaw = 3 })'
    ask = """ask("angle", { kind = "camera_angle" })
    ask("shot", { kind = "camera_shot_tune", shot = "bl_chase" })"""
    show = """local a = sdk.camera.angle()
    sdk.log(("%s %s %s %s %s"):format(a.selected, a.active, a.owner, a.shot, a.tuned.bl_chase))"""
    game = scripted_session(tmp_path, {"a": [take], "b": [ask, show, show]}).host
    game.run(2)
    assert game.describe("a")["camera_shots"] == {"bl_chase": {"FramingYaw": 3}}
    game.disable("a")
    game.run(1)

    assert receipts(game) == {
        "angle": "camera angle is forced by mod a",
        "shot": "camera shot bl_chase is tuned by mod a",
    }
    assert logged(game) == ["high low a bl_chase a", "high high nil bl_high_chase nil"]


def test_a_value_on_the_camera_row_takes_the_angle_from_every_mod(tmp_path):
    after = 'sdk.log(sdk.camera.angle().active) sdk.camera.set_angle("high")'
    game = played(tmp_path, f'sdk.menus.set_value("{ANGLE}", 0)', after)

    assert (logged(game), errors(game)) == (["low"], ["camera angle is forced by mod menus"])
