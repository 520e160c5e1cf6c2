"""Skating with keys and sticks, and watching what a mod would see."""

import math

from skatemod.sim.maps.test_world import FLOOR_Y
from skatemod.testing.game.staging import Staging
from support.skater import player, run_until, scripted

LOW_RAIL_Y = FLOOR_Y + 0.45


def rolling(folder, position=(0, 0, 0), speed=5, heading=0, steps=None, **options):
    """A game in which the skater rolls ahead from `position`."""
    game = scripted(folder, steps, **options)
    game.step()
    Staging(game).place(position, heading)
    Staging(game).set_velocity((speed * math.sin(heading), 0, speed * math.cos(heading)))
    game.step()
    return game


def hold(game, ticks, *keys):
    for key in keys:
        game.input.hold(key)
    game.run(ticks)
    for key in keys:
        game.input.release(key)


def stick(game, ticks, x, y):
    game.input.hold("PadRightX", x)
    game.input.hold("PadRightY", y)
    game.run(ticks)


def changes(game, ticks, *fields):
    """Each change of these fields of the player."""
    seen = []
    for _ in range(ticks):
        game.step()
        now = tuple(player(game)[field] for field in fields)
        seen += [] if seen[-1:] == [now] else [now]
    return seen


def banked(game):
    """The player, as the next landing counts."""
    before = player(game)["landing_seq"]
    run_until(game, lambda: player(game)["landing_seq"] > before)
    return player(game)


def steer_to(game, x, z, speed):
    """Ride to within half a metre of a point, with W, A, S and D."""
    for _ in range(900):
        now = player(game)
        gap = x - now["position"][0], z - now["position"][2]
        if math.hypot(*gap) < 0.5:
            return
        off = math.remainder(math.atan2(*gap) - now["heading"], math.tau)
        if abs(off) > 0.03:
            hold(game, 1, "KeyA" if off > 0 else "KeyD")
        else:
            hold(game, 1, "KeyW" if now["speed"] < speed else "KeyS")
    raise AssertionError(f"the skater is at {player(game)['position']}")


def face(game, heading):
    """Stop, and turn on the spot."""
    while player(game)["speed"]:
        hold(game, 1, "KeyS")
    while abs(off := math.remainder(heading - player(game)["heading"], math.tau)) > 0.021:
        hold(game, 1, "KeyA" if off > 0 else "KeyD")
