import pytest

from skatemod.sim.systems.dynamics.system import Dynamics
from skatemod.testing.game.staging import Staging
from support.scripted import errors, scripted_session
from support.sim import logged, warning_codes

RAY = """
local hit = sdk.physics.raycast({%s, 50, 10}, {0, -1, 0})
sdk.log(string.format("%%s %%.1f", hit.body, math.abs(hit.point[2])))
"""


def on(peer, lua):
    return f'if sdk.net.info().local_id == "{peer}" then {lua} end '


def two(tmp_path, *steps, **options):
    return scripted_session(tmp_path, {"demo": steps}, peers=2, **options)


def copies(game):
    return {copy.label: copy for copy in game.system(Dynamics).replicas}


def test_a_peer_sees_another_skater_and_their_counters(tmp_path):
    read = """
    local other = sdk.player.skater("2")
    local x, bails = other.position[1], other.bail_seq
    sdk.log(string.format("%s %s %.0f %d", other.name, other["local"], x, bails))
    """
    session = two(tmp_path, on(1, 'assert(not sdk.player.skater("2"))'), "", "", on(1, read))
    Staging(session.games["2"]).place((7, 0, 0))
    Staging(session.games["2"]).set_counters(bails=4)
    session.run(4)
    assert (errors(session.host), logged(session.host)) == ([], ["Player 2 false 7 4"])


def test_rays_hit_other_skaters_unless_they_are_suspended(tmp_path):
    steps = ["", "", on(1, RAY % 0) + on(2, "sdk.player.suspend(true)"), "", "", on(1, RAY % 0)]
    session = two(tmp_path, *steps)
    Staging(session.games["2"]).place((0, 0, 10))
    session.run(6)
    assert logged(session.host) == ["nil 1.8", "ground 0.0"]


def test_a_scripted_skater_shows_once_it_is_set(tmp_path):
    read = 'sdk.log(tostring((sdk.player.skater("1") or {}).landed_trick))'
    session = scripted_session(tmp_path, {"demo": ["", read, "", read]})
    peer = session.join_scripted()
    session.run(2)
    peer.set_skater(landing_seq=1, landed_trick="Ollie", position=[1, 0, 2.5], grind="50-50")
    session.run(2)
    assert logged(session.host) == ["nil", "Ollie"]


def test_a_body_is_solid_for_peers_but_is_not_theirs(tmp_path):
    look = on(1, 'assert(not sdk.physics.read("b"))' + RAY % 0)
    session = two(
        tmp_path, on(2, 'box("b")'), "", look + on(2, 'sdk.physics.remove("b")'), "", look
    )
    session.run(5)
    assert (errors(session.host), logged(session.host)) == ([], ["nil 5.5", "ground 0.0"])


def test_a_copy_follows_its_original_and_pushes_without_being_pushed(tmp_path):
    spawn = on(2, 'box("b", {-3, 0.5, 10}, "kinematic")') + on(
        1, 'box("c", {0, 0.5, 10}, "dynamic")'
    )
    moves = [
        on(2, f'sdk.physics.set_pose("b", {{{n / 10 - 3}, 0.5, 10}}, {{0, 0, 0, 1}})')
        for n in range(1, 41)
    ]
    session = two(tmp_path, spawn, *moves)
    session.run(45)
    assert copies(session.host)["@2:demo/b"].state.position == pytest.approx((1, 0.5, 10), abs=1e-4)
    assert session.host.describe("demo")["bodies"]["c"]["position"][0] > 1.9


@pytest.mark.parametrize("delay", [0, 5])
def test_bodies_spawned_on_one_spot_are_named_and_collide_only_once_apart(tmp_path, delay):
    away = on(2, 'sdk.physics.set_pose("b", {6, 0.5, 10}, {0, 0, 0, 1})')
    session = two(tmp_path, 'box("b", {0, 0.5, 10}, "dynamic")', *[""] * 30, away, net_delay=delay)
    session.run(30)
    position = session.host.describe("demo")["bodies"]["b"]["position"]
    assert position == pytest.approx([0, 0.5, 10], abs=0.01)
    assert set(warning_codes(session.host)) == {"peer-bodies-overlap"}
    assert any("pass through each other" in text for text in session.journal.approximated)
    session.run(10)
    assert not copies(session.host)["@2:demo/b"].colliders[0].sensor


def test_one_key_in_two_places_is_solid_and_not_warned_of(tmp_path):
    session = two(tmp_path, 'box("b", {2 * sdk.net.info().local_id, 0.5, 10}, "dynamic")')
    session.run(3)
    assert not copies(session.host)["@2:demo/b"].colliders[0].sensor
    assert warning_codes(session.host) == []


def test_a_copy_changes_shape_with_its_original(tmp_path):
    arm = """
    local shape = { type = "convex", points = { {0,0,-1}, {0,0,1}, {2,0,0}, {-2,0,0}, {0,-1,0} } }
    sdk.physics.add_collider("b", { shape = shape, position = {5, 0, 0} })
    """
    look = on(1, RAY % 5)
    session = two(tmp_path, on(2, 'box("b")'), "", look + on(2, arm), "", look)
    session.run(5)
    assert logged(session.host) == ["ground 0.0", "nil 5.0"]


def test_joints_and_forces_stay_with_their_owner(tmp_path):
    pendulum = """
    box("top", {0, 9, 10}) box("bob", {2, 9, 10}, "dynamic")
    sdk.physics.revolute("j", { body_a = "top", body_b = "bob",
      anchor_b = {-2, 0, 0}, axis = {0, 0, 1} })
    """
    session = two(tmp_path, on(2, pendulum), net_delay=5)
    trail = []
    for _ in range(30):
        session.step()
        trail.append(session.games["2"].describe("demo")["bodies"]["bob"]["position"])
    assert copies(session.host)["@2:demo/bob"].state.position == pytest.approx(trail[-7], abs=1e-4)
    assert trail[-7] != pytest.approx(trail[-1], abs=0.1)
    assert session.host.describe("demo")["bodies"] == {}


def test_copies_go_with_their_peer_and_need_the_same_mod(tmp_path):
    session = scripted_session(tmp_path, {"demo": ['box("b")']}, peers=3)
    session.run(2)
    assert set(copies(session.host)) == {"@2:demo/b", "@3:demo/b"}
    session.leave("3")
    session.host.disable()
    session.step()
    assert set(copies(session.host)) == set()


@pytest.mark.parametrize(("bodies", "warnings"), [(32, []), (33, ["bodies-not-replicated"])])
def test_only_32_bodies_of_a_player_are_copied(tmp_path, bodies, warnings):
    session = two(tmp_path, on(2, f'for n = 1, {bodies} do box("b" .. n, {{2 * n, 5, 0}}) end'))
    session.run(2)
    assert (len(copies(session.host)), warning_codes(session.host)) == (32, warnings)
