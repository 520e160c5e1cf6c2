"""Games in which mods send given commands at given ticks, and ways to look at the player."""

import math

from skatemod.base.geometry.vectors import rotate, unrotate
from skatemod.sim.lua import wire
from skatemod.sim.systems.skater.anatomy import JOINTS
from support.scripted import errors, scripted_session

GRAVITY = 9.81


def scripted(folder, steps=None, *, other=None, **options):
    """A game whose mod `demo` runs `steps[n]` in tick n, with a mod `other` if that has steps."""
    mods = {"demo": steps or {}} | ({} if other is None else {"other": other})
    in_order = {
        mod: [own.get(n + 1, "") for n in range(max(own, default=0))] for mod, own in mods.items()
    }
    return scripted_session(folder, in_order, **options).host


def box(key, half_extents, position, kind="static", more=""):
    """The Lua that spawns a box."""
    size, at = (", ".join(map(str, vector)) for vector in (half_extents, position))
    return (
        f'sdk.physics.spawn("{key}", {{shape = {{type = "box", half_extents = {{{size}}}}},'
        f' body_type = "{kind}", position = {{{at}}}, {more}}}) '
    )


def root(game, name):
    """A root of the latest snapshot, as a mod would get it."""
    value = game.snapshot[name]
    return wire.decode(wire.encode(value() if callable(value) else value))


def player(game):
    return root(game, "player")


def rig(game):
    return root(game, "player_physics")


def body(game, key):
    return game.describe("demo")["bodies"][key]


def run_until(game, condition, ticks=600):
    """Returns the number of ticks that it took."""
    for tick in range(1, ticks + 1):
        game.step()
        if condition():
            return tick
    raise AssertionError(f"still not so after {ticks} ticks; errors: {errors(game)}")


def swing(state, joint):
    """How far a joint is bent from its rest pose, in radians."""
    parent, child = (state["parts"][state["joints"][joint][end]] for end in ("parent", "child"))
    axis = JOINTS[joint].axis
    bent = unrotate(parent["rotation"], rotate(child["rotation"], axis))
    return math.acos(max(-1, min(1, sum(a * b for a, b in zip(axis, bent, strict=True)))))


def weight(state):
    return GRAVITY * sum(1 / entry["inverse_mass"] for entry in state["parts"] + state["board"])
