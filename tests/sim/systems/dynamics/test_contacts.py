"""The game's loose lists of pairs, and the report's real contacts."""

import math

import pytest
from pytest import approx

from skatemod.base.geometry.shapes import Capsule
from skatemod.base.geometry.vectors import IDENTITY
from skatemod.sim.physics.specs import ColliderSpec
from skatemod.sim.systems.dynamics.system import Dynamics
from support.dynamics import HIGH, body, shown, stage
from support.engines import needs_engine

EDGES = "for _, c in ipairs(P.contacts()) do c.tick = tick; show(c) end"
UNDAMPED = "{linear_damping = 0}"


@pytest.fixture(params=["rapier", "bullet"])
def engine(request):
    return needs_engine(request.param)


def phases(game):
    return [(contact.phase, contact.a, contact.b) for contact in game.journal.contacts]


def test_a_body_in_mid_air_touches_a_map_that_has_a_hill(tmp_path, engine):
    game = stage(tmp_path, "spawn('b', {0, 8, -10})", EDGES, 120, map="ramp:30", engine=engine)
    assert shown(game) == [{"a": "ground", "b": "b", "started": True, "tick": 2}]
    assert game.journal.contacts[0].tick == approx(78, abs=2)


def test_on_level_ground_the_listing_waits_for_the_landing(tmp_path, engine):
    (edge,) = shown(stage(tmp_path, "spawn('b', {0, 8, -10})", EDGES, 120, engine=engine))
    assert edge["tick"] == approx(79, abs=2)


def test_pairs_are_in_order_of_creation_and_a_removed_body_has_no_name(tmp_path):
    load = "spawn('z', {0, 0.5, 0}) spawn('a', {0, 1.5, 0}) spawn('m', {5, 0.5, 0})"
    each = """if tick == 2 then show(P.touching()) spawn('z', {0, 0.5, 0})
      elseif tick == 3 then show(P.contacts()) end"""
    touching, edges = shown(stage(tmp_path, load, each, 3))
    assert touching == [{"a": "ground", "b": "z"}, {"a": "ground", "b": "m"}, {"a": "z", "b": "a"}]
    assert edges == [
        {"a": "ground", "b": "z", "started": True},
        {"a": "a", "b": "z", "started": True},
        {"b": "a", "started": False},
    ]


def test_pairs_without_a_dynamic_body_are_never_listed(tmp_path, engine):
    load = """spawn('a', {0, 0, 0}, {body_type = 'static'})
      spawn('b', {0, 0, 0}, {body_type = 'kinematic', sensor = true})"""
    assert shown(stage(tmp_path, load, "show(P.touching())", 3, engine=engine)) == [[]] * 3


@pytest.mark.parametrize(("drop", "hard"), [(0.5, False), (5, True)])
def test_a_landing_has_its_speed_and_momentum(tmp_path, engine, drop, hard):
    load = f"spawn('b', {{1, {drop + 0.5}, 3}}, {UNDAMPED})"
    contact = stage(tmp_path, load, "", 90, engine=engine).journal.contacts[0]
    speed = math.sqrt(2 * 9.81 * drop)
    assert (contact.phase, contact.a, contact.b) == ("begin", "ground", "b")
    assert contact.closing_speed == approx(speed, abs=0.2)
    assert contact.impulse == approx(10 * speed, rel=0.15)
    assert contact.hard is hard


def test_a_speed_set_in_the_same_tick_counts(tmp_path):
    load = f"spawn('a', {{0, {HIGH}, 0}}) spawn('b', {{0, {HIGH}, 1.03}})"
    game = stage(tmp_path, load, "if tick == 3 then P.set_linvel('a', {0, 0, 8}) end", 6)
    contact = game.journal.contacts[0]
    assert (contact.a, contact.b, contact.closing_speed) == ("a", "b", approx(8, abs=0.1))
    assert contact.impulse == approx(5 * 8, rel=0.1)


def test_passing_close_by_is_no_contact(tmp_path):
    load = f"""spawn('a', {{0, {HIGH}, 0}}, {{body_type = 'static'}})
      spawn('b', {{1.01, {HIGH + 2}, 0}})"""
    game = stage(tmp_path, load, EDGES, 90)
    assert len(shown(game)) == 2
    assert game.journal.contacts == []


def test_taking_off_and_being_removed_each_end_a_contact(tmp_path):
    each = (
        "if tick == 30 then P.set_linvel('b', {0, 3, 0}) elseif tick == 120 then P.remove('b') end"
    )
    game = stage(tmp_path, "spawn('b', {1, 0.5, 3})", each, 125)
    assert phases(game) == [("begin", "ground", "b"), ("end", "ground", "b")] * 2


def test_falling_into_the_pool_is_a_splash(tmp_path):
    each = "if tick == 150 then P.set_pose('b', {0, 5, 0}, {0, 0, 0, 1}) end"
    game = stage(tmp_path, f"spawn('b', {{35, 3, -10}}, {UNDAMPED})", each, 151, map="park")
    splash = game.journal.contacts[0]
    assert (splash.a, splash.splash) == ("water", True)
    assert splash.closing_speed == approx(math.sqrt(2 * 9.81 * 3), abs=0.2)
    assert [entry for entry in phases(game) if "water" in entry][1:] == [("end", "water", "b")]


def test_a_stand_in_pushes_and_is_nobodys_body(tmp_path, engine):
    game = stage(tmp_path, "spawn('b', {0, 0.5, 1})", "show(P.touching())", engine=engine)
    dynamics = game.system(Dynamics)
    capsule = (ColliderSpec(Capsule(0.5, 0.3), membership=0x2),)
    skater = dynamics.add_replica(capsule, ((0, 0.8, 0), IDENTITY), "peer 1")
    for tick in range(1, 31):
        dynamics.move_replica(skater, ((0, 0.8, tick / 30), IDENTITY))
        game.step()
    assert skater.state.position == approx((0, 0.8, 1), abs=1e-5)
    assert body(game, "b")["position"][2] > 1.7
    assert [{"a": "ground", "b": "b"}, {"a": "b"}] in shown(game)
    assert ("begin", "b", "peer 1") in phases(game)
    game.change_map("raised")
    game.step()
    dynamics.remove_replica(skater)
    assert dynamics.replicas == []
