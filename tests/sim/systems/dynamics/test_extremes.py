"""Whatever numbers a mod passes, the run ends in a result and not in a crash."""

import json
import random

import pytest

from support.dynamics import stage
from support.engines import needs_engine

SIZES = [1e-38, 1e-9, 1e-4, 0.3, 1, 100]
ANY = [0, 0, 1, -1, 0.3, 1e-30, 50, -1e5, 1e19, -3e38]


def random_commands(seed, jointed):
    pick = random.Random(seed).choice

    def vector(values=ANY):
        return "{" + ", ".join(str(pick(values)) for _ in range(3)) + "}"

    def points():
        values = pick([[0, 1], [0, 1e-7, 1], [-1000, 1000, 0.1], [1e-20, 0, 2e-20]])
        return "{" + ", ".join(vector(values) for _ in range(pick([4, 9]))) + "}"

    def shape():
        return pick(
            [
                f"{{type = 'box', half_extents = {vector(SIZES)}}}",
                f"{{type = 'capsule', radius = {pick(SIZES)}, half_height = {pick(SIZES)}}}",
                f"ball({pick(SIZES)})",
                f"{{type = 'convex', points = {points()}}}",
                f"{{type = 'compound', hulls = {{{points()}, {points()}}}}}",
            ]
        )

    def key():
        return f"'{pick('abc')}'"

    near = [0, 0.5, 1, 2]
    makers = [
        lambda: (
            f"""spawn', body = {{shape = {shape()}, position = {vector(near)},
          body_type = '{pick(["dynamic", "dynamic", "kinematic"])}',
          ccd = {pick(["true", "false"])},
          mass = {pick([*SIZES, 3e38])}, linear_damping = {pick([0, 3e38])},
          deformation = {pick(["nil", "nil", "{}"]) if jointed else "nil"}}}"""
        ),
        lambda: f"add_collider', shape = {{type = 'convex', points = {points()}}}",
        lambda: f"impulse', impulse = {vector()}, point = {vector(near)}",
        lambda: f"force', force = {vector()}, point = {vector([0, 1e5])}",
        lambda: f"set_angvel', angvel = {vector()}",
        lambda: f"set_linvel', linvel = {vector()}",
        lambda: f"torque', torque = {vector()}",
        lambda: "remove'",
        lambda: f"set_pose', position = {vector([*near, -1e5])}, rotation = {{0, 1e-3, 0, 0}}",
    ]
    makers += makers[:1] * 2
    if jointed:
        makers += [
            lambda: (
                f"""revolute', body_a = {key()}, body_b = {key()}, anchor_a = {vector()},
              anchor_b = {vector(near)}, axis = {vector()}"""
            ),
            lambda: (
                f"""prismatic', body_a = {key()}, body_b = {key()}, anchor_a = {vector(near)},
              anchor_b = {vector([0, 1e5])}, axis = {vector()}, limits = {{0, 0}}"""
            ),
            lambda: (
                f"""joint_motor', motor = {{mode = 'velocity', target_velocity = {pick(ANY)},
              factor = {pick([1, 3e38])}}}"""
            ),
        ]
    return [
        f"""sdk.commands.request('r', {{key = {key()}, kind = 'physics_{pick(makers)()}}})
          P.read({key()}) P.touching() P.raycast({vector()}, {vector()}, {{max_distance = 3e38}})
          P.spring_ray({key()}, {{local_origin = {vector()}, rest_length = {pick([1, 3e38])}}})
          P.effective_inv_mass({key()}, {vector()}, {vector()})"""
        for _ in range(30)
    ]


def play_at_random(folder, seed, engine):
    steps = ",\n".join(
        f"function() {step} end" for step in random_commands(seed, engine == "rapier")
    )
    # On odd seeds the skater stands among the bodies. Bullet has no ragdoll for its bails.
    wake = "sdk.player.suspend(false)" if seed % 2 and engine == "rapier" else ""
    game = stage(folder, wake, f"({{{steps}}})[tick]()", 30, engine=engine)
    json.dumps([game.describe("demo"), game.journal.as_dicts("contacts")], allow_nan=False)
    assert all("disabled body" in error.message for error in game.journal.errors)


@pytest.mark.parametrize("engine", ["rapier", "bullet"])
@pytest.mark.parametrize("seed", range(6))
def test_extreme_commands(tmp_path, seed, engine):
    play_at_random(tmp_path, seed, needs_engine(engine))
