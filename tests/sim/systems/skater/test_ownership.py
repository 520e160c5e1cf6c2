import pytest

from support.scripted import errors
from support.skater import box, rig, root, scripted

SEAT = box("seat", (1, 1, 1), (9, 1, 0))
SLOTS = {
    "joint": (
        '{kind = "player_joint", joint = 3, options = {free_swing = true}}',
        '{kind = "player_reset_joint", joint = 3}',
        "joint override is owned by another mod",
        lambda game: rig(game)["joints"][3]["free_swing"],
    ),
    "part": (
        '{kind = "rig_part", index = 4, options = {collision = false}}',
        '{kind = "rig_part", index = 4}',
        "part is owned by another mod",
        lambda game: not rig(game)["parts"][4]["collision_enabled"],
    ),
    "action": (
        '{kind = "input_override", action = 72, value = 1}',
        '{kind = "input_override", action = 72}',
        "input action owned by another mod",
        lambda game: root(game, "actions")[72 - 64] == 1,
    ),
    "gate": (
        '{kind = "graph_gate", graph = "motion", target = "behavior", index = 0, enabled = false}',
        '{kind = "graph_gate", graph = "motion", target = "behavior", index = 0}',
        "graph gate is owned by another mod",
        lambda game: 0 not in root(game, "engine")["graphs"]["motion"]["active_behaviors"],
    ),
    "attachment": (
        '{kind = "player_attach", body = "seat"}',
        '{kind = "player_detach"}',
        "player already attached by another mod",
        lambda game: root(game, "attach") is not None,
    ),
}
each_slot = pytest.mark.parametrize("slot", SLOTS)


def request(command):
    return f'sdk.commands.request("slot", {command})'


def receipts(game):
    return [(r.mod, r.ok, r.error) for r in game.journal.receipts]


@each_slot
def test_a_second_mod_can_neither_write_nor_free_a_slot(tmp_path, slot):
    take, free, refusal, in_force = SLOTS[slot]
    other = {1: SEAT, 2: request(take), 3: request(free)}
    game = scripted(tmp_path, {1: SEAT + request(take), 4: request(take)}, other=other)
    game.run(5)

    # Another mod's detach is ignored, not refused.
    freeing = ("other", True, None) if slot == "attachment" else ("other", False, refusal)
    owner = ("demo", True, None)
    assert receipts(game) == [owner, ("other", False, refusal), freeing, owner]
    assert in_force(game)


@each_slot
@pytest.mark.parametrize("ending", ["release", "failure", "unload", "world change"])
def test_a_slot_is_given_back(tmp_path, slot, ending):
    take, free, _, in_force = SLOTS[slot]
    last = {"release": request(free), "failure": 'error("broken")'}.get(ending, "")
    game = scripted(tmp_path, {1: SEAT + request(take), 4: last}, other={10: SEAT + request(take)})
    game.run(3)
    assert in_force(game)
    if ending == "unload":
        game.disable("demo")
    elif ending == "world change":
        game.change_map("flat")
    game.run(6)
    assert not in_force(game)
    game.run(2)

    assert receipts(game)[-1] == ("other", True, None)
    assert in_force(game)


def test_a_plain_write_to_an_owned_slot_stops_the_mod_and_names_the_owner(tmp_path):
    loosen = "sdk.rig.configure_joint(3, {free_twist = true})"
    game = scripted(tmp_path, {1: loosen}, other={2: loosen})
    game.run(2)

    assert game.running == ["demo"]
    assert errors(game) == ["joint override is owned by another mod"]
    assert "the mod demo set it first" in game.journal.errors[0].help


def test_a_reset_frees_only_the_mods_own_joints_and_parts(tmp_path):
    mine = "sdk.rig.configure_joint(0, {}) sdk.rig.configure_part(0, {})"
    theirs = "sdk.rig.configure_joint(21, {}) sdk.rig.configure_part(25, {})"
    game = scripted(tmp_path, {1: mine, 2: "sdk.rig.reset()"}, other={1: theirs})
    game.run(2)

    assert [j["index"] for j in rig(game)["joints"] if j["override_owner"]] == [21]
    assert [p["index"] for p in rig(game)["parts"] if p["override"]] == [25]


def test_a_write_replaces_the_whole_override(tmp_path):
    steps = {
        1: "sdk.rig.configure_joint(3, {swing_limit = 0.5})",
        2: "sdk.rig.configure_joint(3, {free_twist = true})",
    }
    game = scripted(tmp_path, steps)
    game.run(2)
    joint = rig(game)["joints"][3]

    assert (joint["swing_limit"], joint["free_twist"], joint["parameters"][14:]) == (
        1,
        True,
        [1, 2],
    )


def test_the_player_is_suspended_while_any_mod_says_so(tmp_path):
    suspend = "sdk.player.suspend(true)"
    game = scripted(tmp_path, {1: suspend, 3: "sdk.player.suspend(false)"}, other={1: suspend})
    game.input.hold("KeyW")
    game.run(10)
    assert (root(game, "player")["suspended"], root(game, "tick")) == (True, 1)
    game.disable("other")
    game.run(3)

    assert (root(game, "player")["suspended"], root(game, "tick")) == (False, 4)
