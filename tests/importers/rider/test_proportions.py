"""The stand-in skeleton's measurements, and the default cockpit that follows from them."""

import math

import numpy as np
import pytest

from skatemod.game.rider.skeleton import STAND_IN
from skatemod.importers.rider.cockpit import cockpit_of
from skatemod.importers.rider.posing import ARMS, LEGS
from skatemod.importers.rider.seated import SeatedPoser
from support.karts import kart_definition

LEG_M, ARM_M = 0.83, 0.55


def test_the_stand_in_is_an_adult_in_a_t_pose():
    at = STAND_IN.rest_at
    heights = [
        at(bone)[1] for bone in ("LEFTFOOT", "LEFTLEG", "LEFTUPLEG", "HIPS", "LEFTARM", "HEAD")
    ]

    assert heights == sorted(heights)
    assert at("HEAD")[1] == pytest.approx(1.59)
    assert at("LEFTHAND") - at("LEFTARM") == pytest.approx((ARM_M, 0, 0))
    assert [limb.length(STAND_IN) for limb in (*ARMS, *LEGS)] == pytest.approx(
        [ARM_M] * 2 + [LEG_M] * 2
    )
    assert not at("TRAJECTORY").any()


def test_the_default_pedals_leave_the_knee_bent_and_the_hands_turn_about_the_column():
    cockpit = cockpit_of(kart_definition(), LEG_M, None, None)

    travel = cockpit.grip_of(ARMS[0], 1) - cockpit.grip_of(ARMS[0])

    assert math.hypot(*cockpit.pedal[1:]) == pytest.approx(0.84 * LEG_M)
    column = (0, math.sin(math.radians(30)), -math.cos(math.radians(30)))
    assert travel @ column == pytest.approx(0, abs=1e-4)
    assert np.linalg.norm(travel) == pytest.approx(2 * 0.155 * math.sin(math.radians(35 / 2)))


def test_the_seated_pose_has_its_wrists_on_the_grips():
    cockpit = cockpit_of(kart_definition(), LEG_M, None, None)

    (pose,) = SeatedPoser(STAND_IN, cockpit).clip("drive", 30)

    assert pose[STAND_IN.index["LEFTHAND"], :3, 3] == pytest.approx(cockpit.grip, abs=1e-4)
