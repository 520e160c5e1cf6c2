import pytest

from skatemod.sim.physics.world import substep_count


@pytest.mark.parametrize(("seconds", "count"), [(1 / 120, 1), (1 / 60, 2), (1 / 30, 4), (1, 16)])
def test_a_step_is_divided_as_the_game_divides_it(seconds, count):
    assert substep_count(seconds) == count
