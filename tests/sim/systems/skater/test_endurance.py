"""Seeded random play, in which the skater must stay in one piece and above the ground."""

import json
import math
import random

import pytest

from skatemod.sim.systems.dynamics.system import Dynamics
from skatemod.sim.systems.skater.player import Player
from skatemod.testing.game.staging import Staging
from support.scripted import errors
from support.skater import box, rig, scripted

INPUTS = ("KeyW", "KeyW", "KeyS", "KeyA", "KeyD", "Space", "PadY", "ShiftLeft")


def clutter(chance):
    def one(n):
        size = [round(chance.uniform(0.1, 0.8), 2) for _ in range(3)]
        at = (round(chance.uniform(-5, 5), 2), size[1], round(chance.uniform(-8, -1.5), 2))
        kind = chance.choice(["static", "dynamic"])
        return box(f"b{n}", size, at, kind, f"mass = {chance.choice([0.1, 10, 500])}")

    return "".join(one(n) for n in range(10))


def play_at_random(folder, seed, map, ticks):
    chance = random.Random(seed)
    limp = f"sdk.rig.configure_joint({chance.randrange(22)}, {{drive_enabled = false}})"
    game = scripted(folder, {1: clutter(chance), 200: limp, 230: "sdk.rig.reset()"}, map=map)
    player, dynamics, staging = game.system(Player), game.system(Dynamics), Staging(game)
    staging.place(player.position, chance.uniform(-3, 3))
    for tick in range(ticks):
        if tick % 10 == 0:
            game.input.release(chance.choice(INPUTS[2:]))
            game.input.hold(chance.choice(INPUTS))
            game.input.release(chance.choice(INPUTS[2:5]))
        if tick == ticks * 2 // 3 and not player.bailing:
            staging.bail()
        game.step()
        x, y, z = player.position
        ground = dynamics.ground_ray((x, y + 30, z), (0, -1, 0), 100)
        assert ground.point[1] < y + (0.9 if player.bailing else 0.1), f"sunk at tick {tick}"
        assert math.hypot(*player.velocity) < 25, f"flung at tick {tick}"
    return game


@pytest.mark.parametrize(("seed", "map"), [(1, "flat"), (2, "park"), (3, "park"), (4, "ramp:35")])
def test_random_play_neither_sinks_nor_flings_the_skater(tmp_path, seed, map):
    game = play_at_random(tmp_path, seed, map, 600)

    assert errors(game) == []
    assert all(math.isfinite(x) for joint in rig(game)["joints"] for x in joint["load"]["force"])


@pytest.mark.parametrize("bailing", [False, True])
def test_the_largest_impulses_and_oddest_overrides_leave_finite_numbers(tmp_path, bailing):
    abuse = """
        for index = 0, 21 do
          sdk.rig.configure_joint(index, {swing_limit = 0.01, twist_limit = math.pi,
                                          drive_enabled = index > 5, enabled = index ~= 9})
          local part, most = {kind = "skater", index = index}, {1e5, -1e5, 1e5}
          sdk.rig.configure_part(index, {friction = 10, motion = index == 17 and "static" or nil})
          sdk.bodies.impulse(part, most, {1e5, 1e5, -1e5})
          sdk.bodies.angular_impulse(part, most)
        end
    """
    game = scripted(
        tmp_path, {1: box("crate", (1, 1, 1), (2, 1, 2), "dynamic"), 3: abuse, 9: abuse}
    )
    if bailing:
        Staging(game).bail(recover=False)
    for _ in range(40):
        game.step()
        json.dumps([rig(game), game.system(Player).record()], allow_nan=False)

    assert errors(game) == []
