import gc

import pytest

from skatemod.sim.physics.rapier.bodies import RapierBody, RapierCollider
from skatemod.sim.run.simulate import simulate
from skatemod.sim.systems.dynamics.mod_body import ModBody
from skatemod.sim.systems.dynamics.system import Dynamics
from support.dynamics import body, stage

CHURN = """
  local key, old = 'b' .. tick, 'b' .. tick - 8
  spawn(key, {35 + tick % 3, -2.4, tick % 5 - 10}, {deformation = tick % 20 == 0 and {} or nil})
  P.force(key, {1, 0, 0})
  if tick > 1 then P.revolute('j' .. tick % 4, {body_a = key, body_b = 'b' .. tick - 1}) end
  P.remove(old)
"""


def test_nothing_of_a_removed_body_is_kept(tmp_path):
    def alive():
        gc.collect()
        return sum(isinstance(o, ModBody | RapierBody | RapierCollider) for o in gc.get_objects())

    game = stage(tmp_path, "", CHURN, 40, map="park")
    early = alive()
    game.run(200)
    assert game.journal.errors == []
    assert alive() <= early
    assert len(game.system(Dynamics).world.raw.colliders) == 9


PILE = """for n = 0, 63 do
  spawn('b' .. n, {n % 4 * 0.9, 1 + n // 16 * 1.1 + n / 99, n // 4 % 4 * 0.9})
end"""


@pytest.mark.parametrize("fps", [30, 240])
def test_the_frame_rate_does_not_change_a_pile(tmp_path, fps):
    def final(**options):
        game = stage(tmp_path, PILE, "P.force('b' .. tick % 64, {300, 0, 0})", 60, **options)
        return [body(game, f"b{n}") for n in range(64)]

    assert final(fps=fps) == final()


def test_a_pile_has_one_digest_in_three_processes(tmp_path):
    stage(tmp_path, PILE)
    digests = {simulate(tmp_path / "demo", ticks=90).digest for _ in range(3)}
    assert len(digests) == 1


def test_the_digest_follows_the_motion_and_not_only_the_commands(tmp_path):
    def digest(nudge):
        game = stage(tmp_path, "spawn('b', {9, 9, 9})")
        game.system(Dynamics).require("demo", "b").body.apply_impulse((nudge, 0, 0))
        game.run(3)
        return game.journal.digest

    assert digest(0) != digest(0.001)
