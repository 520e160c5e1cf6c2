"""What the game lets pass in silence."""

import pytest

from support.dynamics import body, stage, warnings

CRATE = "spawn('b', {0, 0.5, 0})"


@pytest.mark.parametrize("name", ["force", "torque"])
def test_a_push_from_on_update_moves_nothing(tmp_path, name):
    more = f"on_update = function()\n P.{name}('b', {{9000, 0, 0}}) end"
    game = stage(tmp_path, CRATE, "", 30, more)
    assert body(game, "b")["position"] == pytest.approx([0, 0.5, 0], abs=0.01)
    (warning,) = game.journal.warnings
    source = (tmp_path / "demo" / "main.lua").read_text(encoding="utf-8").splitlines()
    assert (warning.code, warning.file) == ("force-outside-fixed-update", "main.lua")
    assert "9000" in source[warning.line - 1]
    assert "on_update" in warning.message


@pytest.mark.parametrize(
    ("commands", "replaced"),
    [
        ("P.force('b', up) P.force('b', up)", "an earlier force"),
        ("P.torque('b', up) P.torque('b', up)", "an earlier torque"),
        ("P.force('b', up, {1, 0, 0}) P.torque('b', up)", "a force at a point"),
        ("P.force('b', up) P.torque('b', up)", None),
        ("P.force('b', {0, 0, 0}) P.force('b', up)", None),
        ("P.impulse('b', up) P.impulse('b', up)", None),
    ],
)
def test_a_second_push_in_one_tick(tmp_path, commands, replaced):
    found = warnings(stage(tmp_path, CRATE, f"local up = {{0, 1, 0}}; {commands}", 3))
    assert list(found) == (["force-replaced"] if replaced else [])
    assert not replaced or replaced in found["force-replaced"]


@pytest.mark.parametrize(("speed", "codes"), [(3, ["kinematic-velocity"]), (0, [])])
@pytest.mark.parametrize("name", ["set_linvel", "set_angvel"])
def test_a_velocity_on_a_kinematic_body(tmp_path, name, speed, codes):
    load = "spawn('k', {9, 2, 0}, {body_type = 'kinematic'})"
    game = stage(tmp_path, load, f"P.{name}('k', {{{speed}, 0, 0}})", 10)
    still = {"position": [9, 2, 0], "rotation": [0, 0, 0, 1], "linvel": [0] * 3, "angvel": [0] * 3}
    assert body(game, "k") == still
    assert list(warnings(game)) == codes


@pytest.mark.parametrize(
    ("hinge", "codes"),
    [
        ("'j', {body_a = 'b', body_b = 'a'}", ["joints-lock"]),
        ("'j', {body_a = 'b', body_b = 'c'}", []),
        ("'slider', {body_a = 'a', body_b = 'b'}", []),
    ],
)
def test_a_hinge_beside_a_slider(tmp_path, hinge, codes):
    load = f"""for n, key in ipairs({{'a', 'b', 'c'}}) do spawn(key, {{2 * n, 1, 0}}) end
      P.prismatic('slider', {{body_a = 'a', body_b = 'b'}}) P.revolute({hinge})"""
    assert list(warnings(stage(tmp_path, load))) == codes


@pytest.mark.parametrize(
    ("load", "code", "cause"),
    [
        ("spawn('b', {0, -2, 0})", "body-buried", "y = -2.00, under the ground at y = 0.00"),
        (CRATE + " P.set_pose('b', {0, -3, 0}, {0, 0, 0, 1})", "body-buried", "y = -3.00"),
        ("spawn('b', {0, 1, 0}, {sensor = true})", "body-fell", "sensor"),
        ("spawn('b', {0, 1, 0}, {filter = 0})", "body-fell", "filter of 0"),
        ("spawn('b', {5002, 1, 0})", "body-fell", "edge of the map"),
    ],
)
def test_a_lost_body_is_explained_once(tmp_path, load, code, cause):
    (warning,) = stage(tmp_path, load, "", 120).journal.warnings
    assert warning.code == code
    assert cause in warning.message


def test_a_body_that_is_kept_under_the_map_is_not_lost(tmp_path):
    load = "spawn('k', {0, -99, 0}, {body_type = 'kinematic'}) spawn('b', {0, -98, 0})"
    assert warnings(stage(tmp_path, load, "", 60)) == {}


@pytest.mark.parametrize(("count", "codes"), [(57, []), (58, ["limit-nearly-reached"])])
def test_nearly_too_many_bodies(tmp_path, count, codes):
    game = stage(tmp_path, f"for n = 1, {count} do spawn('b' .. n, {{2 * n, 1, 0}}) end")
    assert list(warnings(game)) == codes
