"""Motions whose answer is known without a simulation."""

import math
from itertools import pairwise

import pytest
from pytest import approx

from skatemod.sim.systems.dynamics.system import Dynamics
from support.dynamics import HIGH, body, shown, stage

G = 9.81
UNDAMPED = "linear_damping = 0, angular_damping = 0"
FREE = f"spawn('b', {{0, {HIGH}, 0}}, {{{UNDAMPED}}})"


def test_free_fall(tmp_path):
    state = body(stage(tmp_path, f"spawn('b', {{0, 30, 0}}, {{{UNDAMPED}}})", "", 120), "b")
    assert state["linvel"][1] == approx(-G * 2, rel=1e-4)
    assert 30 - state["position"][1] == approx(G * 2**2 / 2, rel=2e-3)


def test_default_damping_gives_a_terminal_speed(tmp_path):
    state = body(stage(tmp_path, f"spawn('b', {{0, {HIGH}, 0}})", "", 300), "b")
    assert state["linvel"][1] == approx(-G / 0.2 * (1 - math.exp(-0.2 * 5)), rel=2e-3)


def test_impulses_add_up_and_spin_the_body(tmp_path):
    load = f"""{FREE} P.impulse('b', {{0, 0, 15}}, {{0.5, {HIGH}, 0}}) P.impulse('b', {{0, 0, 5}})
      P.torque_impulse('b', {{0, 2.5, 0}})"""
    state = body(stage(tmp_path, load, "", 1), "b")
    assert state["linvel"][2] == approx(20 / 10)
    assert state["angvel"] == approx([0, (2.5 - 0.5 * 15) / (10 / 6), 0], abs=1e-4)


@pytest.mark.parametrize(
    ("commands", "force", "torque"),
    [
        ("P.force('b', {0, 0, 60}) P.force('b', {0, 0, 30})", 30, 0),
        ("P.force('b', {0, 0, 60}, at) P.force('b', {0, 0, 30}, at)", 30, -45),
        ("P.force('b', {0, 0, 60}, at) P.force('b', {0, 0, 30})", 30, -30),
        ("P.force('b', {0, 0, 60}, at) P.torque('b', {0, 7, 0})", 60, 7),
        ("P.torque('b', {0, 7, 0}) P.force('b', {0, 0, 60}, at)", 60, -23),
    ],
)
def test_a_force_replaces_the_last_but_moments_remain(tmp_path, commands, force, torque):
    each = f"if tick == 1 then local at = {{0.5, {HIGH}, 0}}; {commands} end"
    state = body(stage(tmp_path, FREE, each, 3), "b")
    assert state["linvel"][2] == approx(force / 10 / 60, rel=1e-3)
    assert state["angvel"][1] == approx(torque / (10 / 6) / 60, rel=1e-3, abs=1e-6)


def hung(joint, bob):
    return f"""
      spawn('roof', {{0, 10, 0}}, {{shape = box(0.1), body_type = 'static'}})
      spawn('bob', {bob}, {{shape = ball(0.05), {UNDAMPED}}})
      local joint = {{body_a = 'roof', body_b = 'bob', contacts_enabled = false}}
      {joint}
    """


@pytest.mark.parametrize(("limits", "sag"), [("nil", G / 100), ("{0, 1.05}", 0.05)])
def test_a_spring_sags_by_gravity_over_stiffness_up_to_its_limit(tmp_path, limits, sag):
    joint = f"""joint.limits = {limits}; P.prismatic('j', joint)
      P.joint_spring('j', {{position = 1, stiffness = 100, damping = 14}})"""
    game = stage(tmp_path, hung(joint, "{0, 9, 0}"), "", 120)
    assert 9 - body(game, "bob")["position"][1] == approx(sag, abs=0.001)


def test_a_spring_keeps_its_last_force_limit(tmp_path):
    joint = """P.prismatic('j', joint)
      P.joint_spring('j', {position = 1, stiffness = 1, damping = 0, max_force = 48.1})
      P.joint_spring('j', {position = 0, stiffness = 10000, damping = 100})"""
    game = stage(tmp_path, hung(joint, "{0, 9, 0}"), "", 60)
    assert body(game, "bob")["linvel"][1] == approx(-5, rel=0.01)


def test_the_period_of_a_pendulum(tmp_path):
    length, angle = 2, 0.2
    x, y = length * math.sin(angle), length * math.cos(angle)
    joint = f"joint.anchor_b = {{{-x}, {y}, 0}}; joint.axis = {{0, 0, 5}}; P.revolute('j', joint)"
    game = stage(
        tmp_path, hung(joint, f"{{{x}, {10 - y}, 0}}"), "show(P.read('bob').position[1])", 600
    )
    crossings = [n + a / (a - b) for n, (a, b) in enumerate(pairwise(shown(game))) if a > 0 >= b]
    period = (crossings[-1] - crossings[0]) / (len(crossings) - 1) / 60
    assert period == approx(math.tau * math.sqrt(length / G) * (1 + angle**2 / 16), rel=0.002)


def test_a_motor_wakes_a_sleeping_body(tmp_path):
    each = """if tick == 120 then
      P.joint_motor('j', {mode = 'velocity', target_velocity = 4, factor = 20}) end"""
    game = stage(tmp_path, hung("P.revolute('j', joint)", "{0, 10, 0}"), each, 119)
    assert game.system(Dynamics).require("demo", "bob").body.is_sleeping()
    game.run(60)
    assert body(game, "bob")["angvel"] == approx([0, 4, 0], abs=0.01)


def test_a_position_motor_reaches_its_angle(tmp_path):
    joint = """P.revolute('j', joint)
      P.joint_motor('j', {mode = 'position', target_position = 1, stiffness = 400, damping = 40})"""
    game = stage(tmp_path, hung(joint, "{0, 10, 0}"), "", 60)
    assert body(game, "bob")["rotation"] == approx([0, math.sin(0.5), 0, math.cos(0.5)], abs=0.01)


@pytest.mark.parametrize(
    ("fields", "inertia"),
    [
        ("shape = ball(1)", [4, 4, 4]),
        ("shape = ball(1), collider_offset = {0, 1, 0}", [20 / 3] * 3),
        ("shape = box(1, 2, 3)", [130 / 3, 100 / 3, 50 / 3]),
        ("shape = ball(1), inertia_half_extents = {1, 2, 3}", [130 / 3, 100 / 3, 50 / 3]),
        (
            "shape = {type = 'capsule', radius = 1, half_height = 1}, center_of_mass = {0, 1, 0}",
            [50 / 3, 20 / 3, 50 / 3],
        ),
        ("shape = {type = 'convex', points = cube_points(3)}", [10 / 6] * 3),
    ],
)
def test_inertia_is_the_shapes_own_unless_a_field_makes_it_a_boxs(tmp_path, fields, inertia):
    each = "show(P.local_ang_accel_impulse('b', {1, 1, 1}, 1))"
    game = stage(tmp_path, f"spawn('b', {{0, {HIGH}, 0}}, {{{fields}}})", each, 1)
    assert shown(game) == [approx(inertia, rel=1e-4)]
