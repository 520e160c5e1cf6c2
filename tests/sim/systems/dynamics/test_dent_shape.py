"""The shape of a dent, in closed form."""

import pytest

from skatemod.base.geometry.shapes import Box, shape_bounds
from skatemod.base.geometry.vectors import IDENTITY, ZERO
from skatemod.sim.systems.dynamics.deformation import Lattice, _small_parts

OPTIONS = {"radius": 0.8, "resolution": (9, 5, 9), "max_displacement": 0.55}


def test_a_flat_obstacle_dents_by_the_square_of_one_less_the_squared_distance():
    lattice = Lattice(Box((1, 0.5, 1)), OPTIONS)

    def wall_at_the_face(start, reach):
        return 1 - start[2] if 1 - start[2] <= reach else None

    assert lattice.dent((ZERO, IDENTITY), (0, 0, 1), (0, 0, -1), 0.2, wall_at_the_face)

    depths = [0.2 * (1 - (x / 0.8) ** 2) ** 2 for x in (0, 0.25, 0.5, 0.75)]
    assert -lattice.offsets[4:, 2, -1, 2] == pytest.approx([*depths, 0])


def test_a_long_hull_is_cut_into_parts_that_still_fill_it():
    parts = _small_parts(Box((0.1, 0.1, 0.4)), 0.25)

    bounds = sorted(map(shape_bounds, parts), key=lambda corners: corners[0][2])

    expected = [(-0.1, -0.1, z, 0.1, 0.1, z + 0.2) for z in (-0.4, -0.2, 0, 0.2)]
    assert [(*low, *high) for low, high in bounds] == [pytest.approx(e, abs=1e-6) for e in expected]
