"""The test of a cylinder against a box agrees with a numerical search for their distance."""

import random

import numpy as np
from scipy.spatial.transform import Rotation

from skatemod.base.geometry.cylinders import Cylinder


def distance(cylinder, rotation, half):
    """By projecting onto each shape in turn, which converges for convex ones."""
    centre, axis = np.array(cylinder.centre), np.array(cylinder.axis)
    point = centre
    for _ in range(150):
        in_box = rotation @ np.clip(rotation.T @ point, -half, half)
        along = (in_box - centre) @ axis
        radial = in_box - centre - along * axis
        radial *= min(1, cylinder.radius / max(np.linalg.norm(radial), 1e-12))
        point = (
            centre + min(max(along, -cylinder.half_height), cylinder.half_height) * axis + radial
        )
    return np.linalg.norm(point - in_box)


def test_random_pairs():
    dice, verdicts = random.Random(1), []
    for _ in range(120):
        turn, tilt = (Rotation.from_quat([dice.gauss(0, 1) for _ in range(4)]) for _ in range(2))
        half = tuple(dice.uniform(0.02, 1.2) for _ in range(3))
        centre = tuple(dice.uniform(-1.4, 1.4) for _ in range(3))
        cylinder = Cylinder(centre, tuple(tilt.apply((0, 1, 0))), dice.uniform(0, 1), dice.random())
        gap = distance(cylinder, turn.as_matrix(), np.array(half))
        if not 1e-6 < gap < 0.02:
            verdicts.append(cylinder.overlaps_box(((0, 0, 0), tuple(turn.as_quat())), half))
            assert verdicts[-1] == (gap <= 1e-6)

    assert min(verdicts.count(True), verdicts.count(False)) > 30
