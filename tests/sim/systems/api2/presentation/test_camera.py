import pytest

from support.scripted import errors, receipts, scripted, scripted_session
from support.sim import logged

MODES = {
    "follow": '{ kind = "camera_follow", body = "b" }',
    "fixed": '{ kind = "camera_set", position = {1, 2, 3} }',
    "rig": '{ kind = "camera_rig", body = "b", options = {} }',
    "watch": '{ kind = "camera_watch", peer = "7" }',
}
OWNED = "camera is owned by another mod"


def take(mode, receipt="take"):
    return f'ask("{receipt}", {MODES[mode]}) '


def camera(game, mod="demo"):
    return game.describe(mod)["camera"]


@pytest.mark.parametrize("mode", MODES)
def test_a_second_mod_can_neither_take_nor_release_the_camera(tmp_path, mode):
    mods = {
        "a": ['box("b")' + take(mode)],
        "b": ['box("b") sdk.camera.clear() sdk.camera.watch()' + take(mode, "second")],
    }
    game = scripted_session(tmp_path, mods).host
    game.run(2)
    assert receipts(game) == {"take": None, "second": OWNED}
    assert (camera(game, "a")["mode"], camera(game, "b")) == (mode, None)


@pytest.mark.parametrize(
    ("mode", "lua", "action"),
    [
        ("fixed", "sdk.camera.clear()", None),
        ("watch", "sdk.camera.watch()", None),
        ("fixed", 'sdk.camera.watch("00")', None),
        ("follow", 'sdk.physics.remove("b")', None),
        ("rig", 'sdk.physics.remove("b") box("b")', None),
        ("fixed", "sdk.player.detach({ candidates = { {3, 0, 0} } })", None),
        ("fixed", 'error("stop")', None),
        ("fixed", "", lambda game: game.disable("a")),
        ("fixed", "", lambda game: game.change_map("raised")),
    ],
)
def test_the_camera_is_given_back(tmp_path, mode, lua, action):
    mods = {
        "a": ['box("b", {0, 0.5, 10}) sdk.player.attach("b")' + take(mode), lua],
        "b": [take("fixed", "early"), "", take("fixed", "late")],
    }
    game = scripted_session(tmp_path, mods).host
    game.step()
    if action:
        action(game)
    game.run(2)
    assert receipts(game) == {"take": None, "early": OWNED, "late": None}


def test_ending_a_watch_leaves_another_mode_alone(tmp_path):
    game = scripted(tmp_path, take("watch") + take("fixed") + "sdk.camera.watch()")
    game.run(2)
    assert camera(game)["mode"] == "fixed"


@pytest.mark.parametrize(
    ("lua", "eye"),
    [
        ("", (0, 1.6, -3)),
        ("sdk.camera.set({1, 2, 3})", (1, 2, 3)),
        ('sdk.camera.follow("b")', (0, 7.5, 16)),
        ('sdk.camera.rig("b")', (0, 6.9, 15.8)),
        ('sdk.camera.rig("b", { mode = "hood" })', (0, 5.48, 8.95)),
    ],
)
def test_a_mod_reads_where_the_camera_is(tmp_path, lua, eye):
    game = scripted(
        tmp_path,
        f'box("b") sdk.physics.set_pose("b", {{0, 5, 10}}, {{0, 1, 0, 0}}) {lua}',
        'sdk.log(table.concat(sdk.snapshot.camera.position, " "))',
    )
    game.run(2)
    assert errors(game) == []
    assert [float(n) for n in logged(game)[0].split()] == pytest.approx(eye, abs=0.02)
    assert any("camera" in text for text in game.journal.approximated)
