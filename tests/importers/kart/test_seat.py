"""Where the rider is put, in bodies with no steering wheel to go by."""

import numpy as np
import pytest

from skatemod.importers.kart.seat import find_seat
from support.vehicle_models import body, box, hubs, join


def blocks(*stretches):
    """A body of (from z, to z, height, half width) boxes over a floor at 0.25."""
    return join(*(box((-w, 0.25, rear), (w, top, front)) for rear, front, top, w in stretches))


@pytest.mark.parametrize(
    ("shape", "count", "heights", "places"),
    [
        (body(), 4, (0.6, 0.7), (-0.5, 0)),
        (blocks((-2, 0.6, 3, 0.9), (0.7, 1.9, 2.4, 0.9)), 6, (1.5, 1.6), (1.2, 1.6)),
        (
            blocks((-2, -0.4, 0.6, 0.7), (-2, -1.9, 1, 0.7), (-0.4, 0.6, 1.6, 0.7), (0, 2, 1, 0.7)),
            4,
            (0.7, 0.8),
            (-0.1, 0.3),
        ),
        (
            blocks(
                (-2, -0.7, 0.9, 0.7), (-1, 1, 0.4, 0.7), (0.5, 0.55, 1.3, 0.7), (0.5, 2, 1, 0.7)
            ),
            4,
            (0.45, 0.55),
            (-0.6, 0),
        ),
        (blocks((-1.2, 0, 0.8, 0.15), (0, 0.9, 1.1, 0.15)), 2, (0.85, 0.95), (-0.7, -0.2)),
    ],
    ids=["estate", "lorry", "pickup", "roadster", "motorbike"],
)
def test_the_seat_is_in_the_cab_or_the_cockpit_or_on_the_saddle(shape, count, heights, places):
    x, y, z = find_seat(*shape, hubs(count), None)

    assert x == 0
    assert heights[0] < y < heights[1]
    assert places[0] < z < places[1]


def test_the_seat_is_behind_the_steering_wheel_and_never_under_the_floor():
    seat = find_seat(*body(), hubs(), np.array([0.3, 0.5, 0.6]))

    assert seat == pytest.approx([0.3, 0.4, 0.15])
