import math

import pytest
from pytest import approx

from skatemod.base.errors import SkatemodError
from skatemod.base.geometry.vectors import UP, ZERO, cross, sub, to_world
from skatemod.game.builds import TICK_SECONDS
from skatemod.sim.systems.skater.anatomy import JOINTS, PARTS
from skatemod.sim.systems.skater.movement.surroundings import Mirror
from skatemod.sim.systems.skater.player import Player
from skatemod.sim.systems.skater.rig.contacts import Touch, contact_reports
from skatemod.testing.game.staging import Staging
from support.scripted import errors
from support.skater import GRAVITY, body, box, player, rig, run_until, scripted, swing, weight

WRIST, ELBOW, SHOULDER = 2, 3, 4
HAND, FOREARM, ARM, HIPS = 3, 4, 5, 23
LIMP = "drive_enabled = false, descendants = true"


def total(state, field):
    return [sum(contact[field][axis] for contact in state["contacts"]) for axis in range(3)]


def momentum(state):
    bodies = state["parts"] + state["board"]
    return [sum(b["velocity"][axis] / b["inverse_mass"] for b in bodies) for axis in range(3)]


def bail(game, position=(0, 0, 0), velocity=None):
    staging = Staging(game)
    staging.place(position)
    staging.bail(velocity=velocity, recover=False)
    return game


def test_the_rig_has_the_games_indices_and_names(tmp_path):
    game = scripted(tmp_path)
    game.step()
    state = rig(game)

    assert [len(state[name]) for name in ("parts", "joints", "board")] == [26, 22, 7]
    assert [j["child"] for j in state["joints"]] == list(range(1, 23))
    assert [j["parent"] for j in state["joints"]] == [
        *(2, 11, 4, 5, 6, 11, 8, 9, 10, 11, 12, 13, 14, 23),
        *(16, 17, 18, 23, 20, 21, 22, 23),
    ]
    assert [state["joints"][index]["name"] for index in (0, 3, 9, 13, 14, 21)] == [
        *("JOINT_NECK_NECK1", "JOINT_LEFT_ARM_FOREARM", "JOINT_SPINE3_RIGHT_SHOULDER"),
        *("JOINT_HIPS_SPINE", "JOINT_LEFT_FOOT_TOE_BASE", "JOINT_HIPS_RIGHT_LEG"),
    ]
    assert {p["index"]: p["name"] for p in state["parts"] if p["joint"] is None} == {
        0: "SKATEBOARD_ROOT",
        23: "HIPS",
        24: "PART_24",
        25: "PART_25",
    }
    assert [state["parts"][i]["name"] for i in (4, 19)] == ["LEFTFOREARM", "RIGHTTOEBASE"]
    right_front, left_back = state["board"][0]["position"], state["board"][3]["position"]
    assert right_front[0] < 0 < right_front[2] and left_back[2] < 0 < left_back[0]


@pytest.mark.parametrize("posture", ["riding", "on foot", "lying"])
def test_resting_contact_forces_sum_to_the_weight(tmp_path, posture):
    game = scripted(tmp_path)
    Staging(game).set_on_board(posture != "on foot")
    if posture == "lying":
        bail(game, (0, 2, 0), (1, 0, 2))
    game.run(420 if posture == "lying" else 3)
    state = rig(game)

    assert total(state, "force") == approx([0, weight(state), 0], abs=0.02 * weight(state))
    assert max(contact["closing_speed"] for contact in state["contacts"]) < 0.05
    assert state["ragdoll"] == (posture == "lying")


def test_contact_impulses_account_for_the_momentum_that_a_slide_loses(tmp_path):
    game = bail(scripted(tmp_path, map="ramp:20"), (0, 1, 2), (3, 0, 6))
    game.step()
    start, given = momentum(rig(game)), [0, 0, 0]
    for _ in range(60):
        game.step()
        given = [a + b for a, b in zip(given, total(rig(game), "impulse"), strict=True)]
    given[1] -= weight(rig(game)) * 60 * TICK_SECONDS

    assert given[0] < -100
    assert given == approx(sub(momentum(rig(game)), start), abs=10)


def test_a_contact_begins_stays_and_ends_once_under_one_id(tmp_path):
    game = scripted(tmp_path)
    game.run(5)
    game.input.hold("Space")
    seen = []
    for _ in range(60):
        game.step()
        seen += [c for c in rig(game)["contacts"] if c["a"] == {"kind": "board", "index": 0}]
    ended, landed, *staying = seen

    assert [ended["phase"], landed["phase"]] == ["end", "begin"]
    assert {contact["phase"] for contact in staying} == {"stay"}
    assert len({contact["id"] for contact in seen}) == 1
    assert ended["impulse"] == [0, 0, 0] and isinstance(ended["closing_speed"], int)
    assert landed["closing_speed"] == approx(3.5, abs=0.2)
    assert landed["impulse"][1] == approx(landed["force"][1] * rig(game)["dt"], rel=1e-5)
    assert landed["b"] == {"kind": "world"}


class Numbered:
    def __init__(self, id):
        self.id = id


def touches(ids):
    mirrors = (Mirror(None, id, (), True, Numbered(id)) for id in ids)
    return [Touch(PARTS[HAND], mirror, ZERO, UP, UP, ZERO, 0.5) for mirror in mirrors]


@pytest.mark.parametrize(
    ("earlier", "now", "phases", "truncated"),
    [
        (range(128), range(128), {"stay": 128}, False),
        (range(129), range(129), {"stay": 128}, True),
        (range(200), range(199, -1, -1), {"stay": 128}, True),
        (range(128), range(200, 328), {"begin": 128, "end": 128}, False),
        (range(129), range(200, 328), {"begin": 128, "end": 128}, True),
        (range(256), (), {"end": 256}, False),
    ],
)
def test_reports_are_cut_without_false_ends(earlier, now, phases, truncated):
    reports, cut = contact_reports(touches(earlier), touches(now), TICK_SECONDS)

    found = [report["phase"] for report in reports]
    assert ({phase: found.count(phase) for phase in found}, cut) == (phases, truncated)


def test_a_ragdoll_pushes_a_mods_body_and_names_it(tmp_path):
    crate = box("crate", (0.5, 0.5, 0.5), (0, 0.5, 2), "dynamic", "mass = 10")
    game = bail(scripted(tmp_path, {1: crate}), velocity=(0, 0, 6))
    run_until(game, lambda: any(c["b"]["kind"] == "external" for c in rig(game)["contacts"]))
    side = next(c["b"] for c in rig(game)["contacts"] if c["b"]["kind"] == "external")
    game.run(30)

    assert (side["owner"], side["key"]) == ("demo", "crate")
    assert body(game, "crate")["position"][2] > 2.5


def hanging_load(state, joint, parts):
    """The force and the torque about the joint that hold these parts still."""
    child = state["parts"][JOINTS[joint].child]
    offset = sub(JOINTS[joint].anchor, PARTS[child["index"]].centre)
    anchor = to_world((child["position"], child["rotation"]), offset)
    force, torque = 0, ZERO
    for part in (state["parts"][index] for index in parts):
        lift = GRAVITY / part["inverse_mass"]
        force, torque = (
            force + lift,
            sub(torque, cross((0, lift, 0), sub(part["position"], anchor))),
        )
    return [0, force, 0], torque


@pytest.mark.parametrize("limit", ["free_swing = true", "swing_limit = 0.1"])
def test_a_hanging_arm_loads_its_joint_with_its_weight_and_leverage(tmp_path, limit):
    game = scripted(tmp_path, {1: f"sdk.rig.configure_joint({SHOULDER}, {{{limit}, {LIMP}}})"})
    game.run(300)
    state = rig(game)
    load = state["joints"][SHOULDER]["load"]
    force, torque = hanging_load(state, SHOULDER, (ARM, FOREARM, HAND))

    assert load["force"] == approx(force, abs=0.02 * force[1])
    assert load["torque"] == approx(torque, abs=0.1)
    assert (math.hypot(*load["torque"]) > 1) == ("swing_limit" in limit)
    assert load["linear_impulse"][1] == approx(load["force"][1] * state["dt"], rel=1e-5)


def test_a_frozen_hand_holds_the_whole_ragdoll_up(tmp_path):
    game = scripted(tmp_path, {1: f'sdk.rig.configure_part({HAND}, {{motion = "frozen"}})'})
    bail(game, (0, 4, 0)).run(2)
    held = rig(game)["parts"][HAND]
    pulls = []
    for _ in range(300):
        game.step()
        pulls.append(rig(game)["joints"][WRIST]["load"]["force"][1])
    state = rig(game)

    assert (state["parts"][HAND]["position"], held["state_flags"]) == (held["position"], 2)
    assert state["parts"][HIPS]["position"][1] > 3
    hanging = sum(1 / part["inverse_mass"] for part in state["parts"][1:] if part["index"] != HAND)
    assert sum(pulls) / len(pulls) == approx(-hanging * GRAVITY, rel=0.02)


@pytest.mark.parametrize(
    ("options", "least", "most"),
    [("", 0.9, 1.1), ("swing_limit = 0.3,", 0.25, 0.4), ("free_swing = true,", 1.4, math.pi)],
)
def test_a_joint_swings_as_far_as_its_limit(tmp_path, options, least, most):
    kick = f'sdk.bodies.impulse({{kind = "skater", index = {HAND}}}, {{0, 0.6, 0}})'
    loosen = f"sdk.rig.configure_joint({ELBOW}, {{{options} {LIMP}}})"
    game = scripted(tmp_path, {1: loosen, **dict.fromkeys(range(2, 40), kick)})
    widest = 0
    for _ in range(40):
        game.step()
        widest = max(widest, swing(rig(game), ELBOW))

    assert least < widest < most


@pytest.mark.parametrize(
    ("options", "turns"), [("twist_limit = 0.2", False), ("free_twist = true", True)]
)
def test_a_joint_twists_as_far_as_its_limit(tmp_path, options, turns):
    axis = ", ".join(str(0.02 * part) for part in JOINTS[0].axis)
    twist = f'sdk.bodies.angular_impulse({{kind = "skater", index = 1}}, {{{axis}}})'
    loosen = f"sdk.rig.configure_joint(0, {{{options}, swing_limit = 0.01, {LIMP}}})"
    game = scripted(tmp_path, {1: loosen, **dict.fromkeys(range(2, 40), twist)})
    game.run(40)

    angle = 2 * math.asin(rig(game)["parts"][1]["rotation"][1])
    assert angle > 1 if turns else angle == approx(0.2, abs=0.03)


@pytest.mark.parametrize("descendants", [False, True])
def test_descendants_takes_the_drives_of_the_whole_limb(tmp_path, descendants):
    options = "drive_enabled = false, possession_enabled = false"
    options += ", descendants = true" * descendants
    game = scripted(tmp_path, {1: f"sdk.rig.configure_joint({SHOULDER}, {{{options}}})"})
    game.run(120)
    state = rig(game)

    limp = [HAND, FOREARM, ARM] if descendants else [ARM]
    for drives in ("animation_drives", "possession_drives"):
        assert [part["index"] for part in state["parts"] if not part[drives]] == limp
    assert [joint["child"] for joint in state["joints"] if not joint["drive_enabled"]] == limp
    assert swing(state, SHOULDER) > 0.2
    assert swing(state, ELBOW) > 0.3 if descendants else swing(state, ELBOW) < 0.05


def test_a_disabled_joint_lets_its_limb_fall_off_until_it_is_reset(tmp_path):
    steps = {
        1: f"sdk.rig.configure_joint({ELBOW}, {{enabled = false, {LIMP}}})",
        90: "sdk.rig.reset()",
    }
    game = scripted(tmp_path, steps)
    game.run(89)
    fallen = rig(game)
    game.run(2)

    assert fallen["parts"][FOREARM]["position"][1] < 0.1
    assert fallen["joints"][ELBOW]["load"] is None
    assert rig(game)["parts"][FOREARM]["position"][1] > 1


def configure_all(options):
    return {1: f"for index = 0, 25 do sdk.rig.configure_part(index, {{{options}}}) end"}


def test_parts_without_collision_fall_through_the_ground(tmp_path):
    game = bail(scripted(tmp_path, configure_all("collision = false")))
    game.run(60)

    assert rig(game)["parts"][HIPS]["position"][1] < -2
    assert rig(game)["parts"][HIPS]["override"]["owner"] == "demo"


@pytest.mark.parametrize(("friction", "speed"), [(0, 5), (1, 0)])
def test_part_friction_decides_how_a_ragdoll_slides(tmp_path, friction, speed):
    game = bail(scripted(tmp_path, configure_all(f"friction = {friction}")), velocity=(5, 0, 0))
    game.run(120)

    assert rig(game)["parts"][HIPS]["velocity"][0] == approx(speed, abs=0.5)


def test_a_native_impulse_shows_at_once_and_then_moves_the_whole_skater(tmp_path):
    push = """
        local hand = sdk.rig.parts()[4]
        local at = hand.position
        sdk.bodies.impulse(hand, {0, 0, 150}, {at[1] + 0.01, at[2], at[3]})
    """
    game = scripted(tmp_path, {3: push})
    game.run(3)
    hand = rig(game)["parts"][HAND]
    game.step()

    assert hand["velocity"] == approx([0, 0, 150 * hand["inverse_mass"]], rel=1e-5)
    assert hand["angvel"] == approx([0, -1.5 * hand["inverse_inertia"][1][1], 0], abs=0.1)
    assert momentum(rig(game))[2] == approx(150, rel=0.01)


def test_a_native_impulse_in_a_bail_moves_the_board_alone(tmp_path):
    game = scripted(tmp_path, {3: 'sdk.bodies.impulse({kind = "board", index = 6}, {14, 0, 0})'})
    bail(game, (0, 20, 0)).run(4)
    state = rig(game)

    assert momentum(state)[0] == approx(14, rel=0.01)
    assert state["parts"][HIPS]["velocity"][0] == approx(0, abs=0.01)
    assert player(game)["velocity"][0] == approx(5, rel=0.01)


@pytest.mark.parametrize("hold", ["sdk.player.suspend(true)", 'sdk.player.attach("seat")'])
def test_a_native_impulse_needs_a_free_player(tmp_path, hold):
    push = 'sdk.bodies.impulse({kind = "board", index = 6}, {1, 0, 0})'
    game = scripted(tmp_path, {1: box("seat", (1, 1, 1), (9, 1, 0)) + hold, 2: push})
    game.run(2)

    assert errors(game)[0].startswith("native player is attached or suspended")


def test_the_replay_gets_a_capsule_then_limbs(tmp_path):
    game = scripted(tmp_path)
    (capsule,) = game.system(Player).shapes()
    bail(game).run(2)

    assert (capsule.position, capsule.half_height + capsule.radius) == ((0, 0.9, 0), approx(0.9))
    assert len(game.system(Player).shapes()) == 23 + 7


def test_bullet_runs_an_upright_player_and_refuses_the_ragdoll(tmp_path):
    pytest.importorskip("pybullet")
    game = scripted(tmp_path, {1: box("wall", (2, 1, 0.2), (0, 1, 2))}, engine="bullet")
    game.input.hold("KeyW")
    game.run(90)
    assert player(game)["position"][2] == approx(1.5, abs=0.02)

    with pytest.raises(SkatemodError, match="ragdoll does not run on the bullet engine"):
        bail(game).step()


def test_a_bail_repeats_exactly(tmp_path):
    games = [bail(scripted(tmp_path / name), (0, 3, 0), (2, 0, 4)) for name in "ab"]
    for game in games:
        game.run(90)

    assert rig(games[0]) == rig(games[1])
