"""What the physics commands refuse when they are carried out, and what they leave behind."""

import pytest
from pytest import approx

from skatemod.sim.systems.dynamics.system import Dynamics
from support.dynamics import HIGH, body, shown, stage

SCENE = """
  spawn('a', {0, 1, 0}) spawn('b', {0, 3, 0}) spawn('k', {5, 1, 0}, {body_type = 'kinematic'})
  spawn('s', {9, 1, 0}, {body_type = 'static'})
  P.revolute('hinge', {body_a = 'a', body_b = 'b'})
  P.prismatic('slider', {body_a = 'b', body_b = 's'})
"""
ON_A_LINE = "{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {3, 3, 3}}"
MOTOR = "motor = {mode = 'velocity', target_velocity = 1}"
SPRING = "spring = {target_position = 0, stiffness = 1, damping = 1}"
ANCHORS = "anchor_a = {0, 0, 0}, anchor_b = {0, 0, 0}"
HULL = "shape = {type = 'convex', points = cube_points(0)}"


def outcome(folder, kind, fields, before="", **options):
    """The error in the receipt of one command, or None."""
    each = f"""
      if tick == 1 then {before}
      elseif tick == 2 then sdk.commands.request('r', {{kind = 'physics_{kind}', {fields}}}) end"""
    game = stage(folder, SCENE, each, 3, **options)
    assert game.journal.errors == []
    (receipt,) = game.journal.receipts
    return receipt.error


BODY_COMMANDS = {
    "force": "force = {1, 0, 0}",
    "impulse": "impulse = {1, 0, 0}",
    "torque": "torque = {1, 0, 0}",
    "torque_impulse": "torque = {1, 0, 0}",
    "set_linvel": "linvel = {1, 0, 0}",
    "set_angvel": "angvel = {1, 0, 0}",
    "set_pose": "position = {1, 2, 3}, rotation = {0, 0, 0, 1}",
    "add_collider": HULL,
}


@pytest.mark.parametrize("kind", BODY_COMMANDS)
@pytest.mark.parametrize("key", ["a", "k", "s", "ground"])
def test_commands_on_each_type_of_body(tmp_path, kind, key):
    pushes = not kind.startswith(("set_", "add_"))
    failed = f"{kind} failed for {key}" if pushes and key != "a" else None
    expected = "unknown body ground" if key == "ground" else failed
    assert outcome(tmp_path, kind, f"key = '{key}', {BODY_COMMANDS[kind]}") == expected


@pytest.mark.parametrize(
    ("kind", "fields", "before", "error"),
    [
        ("remove", "key = 'nobody'", "", None),
        ("remove_joint", "key = 'nobody'", "", None),
        (
            "revolute",
            f"key = 'j', body_a = 'a', body_b = 'ground', {ANCHORS}",
            "",
            "unknown body ground",
        ),
        ("prismatic", f"key = 'j', body_a = 'x', body_b = 'a', {ANCHORS}", "", "unknown body x"),
        (
            "revolute",
            f"key = 'j', body_a = 'a', body_b = 'a', {ANCHORS}",
            "",
            "joint bodies must differ",
        ),
        (
            "prismatic",
            f"key = 'j', body_a = 'a', body_b = 'b', axis = {{0, 1e-7, 0}}, {ANCHORS}",
            "",
            "joint axis must be non-zero",
        ),
        ("joint_motor", f"key = 'hinge', {MOTOR}", "", None),
        ("joint_motor", f"key = 'slider', {MOTOR}", "", "joint motor failed for slider"),
        (
            "joint_motor",
            f"key = 'hinge', {MOTOR}",
            "P.remove_joint('hinge')",
            "unknown joint hinge",
        ),
        (
            "joint_motor",
            f"key = 'hinge', {MOTOR}",
            "spawn('a', {0, 1, 0})",
            "joint motor failed for hinge",
        ),
        ("joint_spring", f"key = 'slider', {SPRING}", "", None),
        ("joint_spring", f"key = 'hinge', {SPRING}", "", "joint spring failed for hinge"),
        ("joint_spring", f"key = 'x', {SPRING}", "", "unknown joint x"),
        (
            "joint_spring",
            f"key = 'slider', {SPRING}",
            "P.remove('s') P.revolute('j', {body_a = 'a', body_b = 'k'})",
            "joint spring failed for slider",
        ),
        (
            "add_collider",
            f"key = 'a', shape = {{type = 'convex', points = {ON_A_LINE}}}",
            "",
            "convex hull failed (degenerate points)",
        ),
        ("add_collider", f"key = 's', position = {{100, 0, 0}}, {HULL}", "", None),
        (
            "add_collider",
            f"key = 's', position = {{100.01, 0, 0}}, {HULL}",
            "",
            "extra collider exceeds finite geometry/body limits",
        ),
    ],
)
def test_joints_and_colliders(tmp_path, kind, fields, before, error):
    assert outcome(tmp_path, kind, fields, before) == error


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ("shape = box(100)", None),
        ("shape = box(100.01)", "box half_extents invalid"),
        ("shape = ball(1), mass = 0", "mass must be finite and > 0"),
        ("shape = ball(1), friction = 2.01", "friction must be in 0..2"),
        (
            f"shape = {{type = 'convex', points = {ON_A_LINE}}}",
            "convex hull failed (degenerate points)",
        ),
        (f"shape = {{type = 'compound', hulls = {{{ON_A_LINE}}}}}", "degenerate compound hull"),
        ("shape = box(1), sensor = true, deformation = {}", "sensors cannot deform"),
        (
            "shape = ball(1), deformation = {}",
            "deformation requires box, convex or resolved compound geometry",
        ),
        ("shape = box(1, 0.0006, 1), deformation = {}", None),
        ("shape = box(1, 0.0004, 1), deformation = {}", "deformation requires volumetric geometry"),
    ],
)
def test_spawning(tmp_path, fields, error):
    description = f"body = {{body_type = 'dynamic', position = {{0, {HIGH}, 0}}, {fields}}}"
    assert outcome(tmp_path, "spawn", f"key = 'new', {description}") == error


@pytest.mark.parametrize(
    ("others", "key", "error"),
    [(59, "new", None), (60, "new", "64 physics bodies per mod maximum"), (60, "a", None)],
)
def test_the_limit_of_bodies(tmp_path, others, key, error):
    fill = f"for n = 1, {others} do spawn('n' .. n, {{2 * n, 1, 9}}) end"
    fields = f"key = '{key}', body = {{body_type = 'static', shape = box(1)}}"
    assert outcome(tmp_path, "spawn", fields, fill) == error


@pytest.mark.parametrize(
    ("others", "error"), [(15, None), (16, "extra collider exceeds finite geometry/body limits")]
)
def test_the_limit_of_added_colliders(tmp_path, others, error):
    fill = f"for n = 1, {others} do P.add_collider('s', {{{HULL}}}) end"
    assert outcome(tmp_path, "add_collider", f"key = 's', {HULL}", fill) == error


def test_a_failed_spawn_still_removes_the_old_body_and_its_joints(tmp_path):
    spawn = "{kind = 'physics_spawn', key = 'a', body = {body_type = 'static', shape = box(0)}}"
    entry = stage(tmp_path, SCENE, f"sdk.commands.request('r', {spawn})", 1).describe("demo")
    assert (list(entry["bodies"]), list(entry["joints"])) == (["b", "k", "s"], ["slider"])


def test_a_plain_command_that_fails_stops_the_mod_and_frees_its_bodies(tmp_path):
    game = stage(tmp_path, SCENE + "P.debug_colliders(true)")
    assert game.describe("demo")["debug_colliders"]
    game = stage(tmp_path, SCENE + "P.debug_colliders(true)", "P.force('k', {1, 0, 0})", 2)
    assert "force failed for k" in game.journal.errors[0].message
    entry = game.describe("demo")
    assert (entry["bodies"], entry["joints"], entry["debug_colliders"]) == ({}, {}, False)
    assert game.system(Dynamics).world.cast_ray((9, 5, 0), (0, -1, 0), 9).distance == 5


def test_a_map_change_empties_the_world(tmp_path):
    each = "show({P.read('a') ~= nil, #P.touching(), P.raycast({0, 99, 0}, {0, -1, 0}) ~= nil})"
    game = stage(tmp_path, "spawn('a', {0, 0.5, 0})", each, 2)
    game.change_map("raised")
    game.run(2)
    assert shown(game)[1:] == [[True, 1, True], [False, 0, False], [False, 0, True]]


def test_removing_a_joint_lets_go(tmp_path):
    load = """spawn('s', {0, 5, 0}, {body_type = 'static'}) spawn('b', {0, 3, 0})
      P.revolute('j', {body_a = 's', body_b = 'b', anchor_b = {0, 2, 0}})"""
    game = stage(tmp_path, load, "if tick == 90 then P.remove_joint('j') end", 89)
    assert body(game, "b")["position"][1] == approx(3, abs=0.01)
    game.run(90)
    assert body(game, "b")["position"][1] == approx(0.5, abs=0.01)


def test_set_pose_teleports_and_keeps_the_velocity(tmp_path):
    load = f"""{SCENE} P.set_linvel('a', {{1, 2, 3}})
      for _, key in ipairs({{'a', 'k', 's'}}) do P.set_pose(key, {{7, 8, 9}}, {{0, 3, 0, 4}}) end"""
    game = stage(tmp_path, load)
    assert body(game, "a")["linvel"] == [1, 2, 3]
    game.run(2)
    for key in "ks":
        state = body(game, key)
        assert state["position"] + state["rotation"] == approx([7, 8, 9, 0, 0.6, 0, 0.8])
        assert state["linvel"] == [0, 0, 0]


def test_an_added_collider_is_solid_and_has_no_mass(tmp_path):
    load = f"spawn('b', {{3, 1.6, 1}}) P.add_collider('b', {{position = {{0, -1, 0}}, {HULL}}})"
    each = "if tick == 60 then show(P.effective_inv_mass('b', P.read('b').position, {1, 0, 0})) end"
    game = stage(tmp_path, load, each, 60)
    assert body(game, "b")["position"][1] == approx(1.5, abs=0.01)
    assert shown(game) == [approx(0.1)]


def test_a_tiny_mass_is_raised(tmp_path):
    game = stage(
        tmp_path,
        "spawn('b', {0, 9, 0}, {mass = 1e-9}) P.impulse('b', {1, 0, 0})",
        "show(P.read('b'))",
        1,
    )
    assert [shown(game)[0][key] for key in ("mass", "speed")] == approx([0.01, 100])


@pytest.mark.parametrize("push", ["impulse", "torque_impulse", "force", "torque"])
def test_motion_that_overflows_is_an_error_of_the_mod(tmp_path, push):
    each = f"P.{push}('b', {{3e38, 3e38, 0}})"
    game = stage(tmp_path, "spawn('b', {0, 9, 0}, {mass = 0.01})", each, 3)
    (error,) = game.journal.errors
    assert "disabled body b" in error.message
    assert game.describe("demo")["bodies"] == {}


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("revolute", f"key = 'j', body_a = 'x', body_b = 'x', {ANCHORS}"),
        ("prismatic", f"key = 'j', body_a = 'a', body_b = 'x', axis = {{0, 0, 0}}, {ANCHORS}"),
        ("add_collider", f"key = 'x', position = {{101, 0, 0}}, {HULL}"),
    ],
)
def test_an_unknown_body_is_named_before_a_bad_value(tmp_path, kind, fields):
    assert outcome(tmp_path, kind, fields) == "unknown body x"


def test_a_refused_joint_still_removes_the_old_one(tmp_path):
    refused = f"""sdk.commands.request('r', {{
      kind = 'physics_revolute', key = 'hinge', body_a = 'a', body_b = 'a', {ANCHORS}}})"""

    game = stage(tmp_path, SCENE, refused, 1)

    assert list(game.describe("demo")["joints"]) == ["slider"]


def test_a_command_that_lost_to_a_later_removal_names_it(tmp_path):
    game = stage(tmp_path, SCENE, "P.set_linvel('a', {1, 0, 0})\nP.remove('a')", 1)

    (error,) = game.journal.errors
    assert error.help.startswith(f"main.lua:{error.line + 1} removed it")
