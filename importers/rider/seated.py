"""Generates a driver's poses, and getting in and out, from the cockpit's measurements."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator

from ...base.geometry.transforms import Array
from ...base.geometry.vectors import FORWARD, LEFT, UP
from ...game.rider.skeleton import Skeleton
from .cockpit import Cockpit
from .posing import ARMS, LEGS, about, posed, positions, reach, turn_branch

STEERING = {"drive": 0.0, "steer_left": 1.0, "steer_right": -1.0}
SEATED_SLOTS = (*STEERING, "enter", "exit")

_LEANS_DEGREES = range(-12, 61, 2)
"""Forwards. The first that lets the hands reach is used."""
_SHARE_OF_LEAN = {"HIPS": 0.5, "SPINE": 0.8, "SPINE1": 1.0, "SPINE3": 1.1, "NECK": 0.5, "HEAD": 0.1}
_ROLL_DEGREES, _LOOK_DEGREES = 6, 15
_EASY_REACH = 0.95
_STANDING_REACH = 0.985
_ANKLE_HEIGHT = 0.11
"""As a share of the leg's length. A reference need not stand on y = 0."""
_STANCE_M = 0.11
_MAX_STEP_M, _MAX_WALK_M = 0.5, 1.5
_CLEAR_OF_FLANK_M = 0.22
_STEP_S, _CLIMB_S, _SIT_S = 0.15, 0.28, 0.22


class _Key(NamedTuple):
    """A keyframe of the body. With a leading axis on every field, a series of them."""

    hips: ArrayLike
    left_foot: ArrayLike
    right_foot: ArrayLike
    lean: ArrayLike = 0.0
    holding: ArrayLike = 0.0
    """From 0 for hanging arms to 1 for hands on the grips."""
    foot_pitch: ArrayLike = 0.0


class SeatedPoser:
    """Poses a skeleton in a cockpit."""

    def __init__(self, skeleton: Skeleton, cockpit: Cockpit) -> None:
        self._skeleton, self._cockpit = skeleton, cockpit
        left, right = (leg.mirrored(cockpit.pedal) for leg in LEGS)
        self._seated = _Key(np.zeros(3), left, right, self._easy_lean(), 1.0, cockpit.pedal_pitch)

    def clip(self, slot: str, fps: float) -> Array:
        """The poses for one of `SEATED_SLOTS`."""
        if slot in STEERING:
            return self._poses(_Key(*(np.array([field]) for field in self._seated)), STEERING[slot])
        pauses, keys = zip(*self._way_in(), strict=True)
        moments = np.cumsum(pauses)
        times = np.linspace(0, moments[-1], max(round(moments[-1] * fps), 1) + 1)
        curves = (PchipInterpolator(moments, np.array(field)) for field in zip(*keys, strict=True))
        poses = self._poses(_Key(*(curve(times) for curve in curves)), 0.0)
        return poses if slot == "enter" else poses[::-1]

    def _trunk(self, hips: ArrayLike, lean: ArrayLike, steering: float) -> Array:
        roll = about(FORWARD, -steering * _ROLL_DEGREES)
        turns = {bone: about(LEFT, np.multiply(lean, s)) for bone, s in _SHARE_OF_LEAN.items()}
        turns |= {bone: roll @ turns[bone] for bone in ("SPINE1", "SPINE3", "NECK")}
        turns["HEAD"] = about(UP, steering * _LOOK_DEGREES) @ turns["HEAD"]
        return posed(self._skeleton, np.asarray(hips), turns)

    def _easy_lean(self) -> float:
        """The least forward lean, in degrees, at which both hands reach the grips at any lock."""
        leans, skeleton = np.array(_LEANS_DEGREES, float), self._skeleton
        strain = np.zeros(len(leans))
        for steering in STEERING.values():
            poses = self._trunk(np.zeros((len(leans), 3)), leans, steering)
            for arm in ARMS:
                gap = positions(skeleton, poses, arm.upper) - self._cockpit.grip_of(arm, steering)
                strain = np.maximum(strain, np.linalg.norm(gap, axis=1) / arm.length(skeleton))
        return float(leans[np.maximum(strain, _EASY_REACH).argmin()])

    def _poses(self, keys: _Key, steering: float) -> Array:
        skeleton, holding = self._skeleton, np.asarray(keys.holding)[:, None]
        poses = self._trunk(keys.hips, keys.lean, steering)
        for arm in ARMS:
            drop = arm.mirrored((0.1, -0.95, 0.12)) * arm.length(skeleton)
            hanging = positions(skeleton, poses, arm.upper) + drop
            grip = self._cockpit.grip_of(arm, steering)
            reach(skeleton, poses, arm, hanging + holding * (grip - hanging))
        for leg, ankle in zip(LEGS, (keys.left_foot, keys.right_foot), strict=True):
            reach(skeleton, poses, leg, ankle)
            turn_branch(skeleton, poses, leg.end, about(LEFT, keys.foot_pitch))
        return poses

    def _standing(self, feet: Array, weight_on: int | None = None, lean: float = 0.0) -> _Key:
        """A standing key, with the hips between the feet and as high as both legs allow."""
        skeleton, hips = self._skeleton, feet.mean(axis=0)
        if weight_on is not None:
            hips += 0.4 * (feet[weight_on] - hips)
        heights = []
        for leg, ankle in zip(LEGS, feet, strict=True):
            socket = skeleton.rest_at(leg.upper) - skeleton.rest_at("HIPS")
            length, (x, _, z) = _STANDING_REACH * leg.length(skeleton), hips + socket - ankle
            heights.append(ankle[1] - socket[1] + math.sqrt(max(length**2 - x * x - z * z, 0.04)))
        hips[1] = min(heights)
        return _Key(hips, feet[0], feet[1], lean)

    def _way_in(self) -> list[tuple[float, _Key]]:
        """The keys of getting in, each with the seconds since the last: walk up, step over, sit."""
        cockpit, skeleton = self._cockpit, self._skeleton
        side = 1 if cockpit.exit[0] >= 0 else -1
        ankle_y = cockpit.ground_y + _ANKLE_HEIGHT * LEGS[0].length(skeleton)
        flank_x = cockpit.flanks_x[side > 0] + side * _CLEAR_OF_FLANK_M
        beside = np.array([flank_x, ankle_y, 0.0 if cockpit.is_astride else 0.2])
        walk = (cockpit.exit - beside) * (1, 0, 1)
        distance = float(np.linalg.norm(walk))
        walk *= _MAX_WALK_M / max(distance, _MAX_WALK_M)
        steps = math.ceil(min(distance, _MAX_WALK_M) / _MAX_STEP_M)
        aboard = np.array([0.0, max(cockpit.pedal[1] - 0.04, ankle_y), 0.2])
        strides = [(beside + walk * n / steps, _STEP_S, 0.06, 3) for n in range(steps)][::-1]
        stance = np.array([leg.mirrored((_STANCE_M, 0, 0)) for leg in LEGS])
        feet = beside + walk + stance
        keys = [(0.0, self._standing(feet.copy()))]
        climb = [] if cockpit.is_astride else [(aboard, _CLIMB_S, 0.2, 20)]
        for spot, seconds, lift, lean in (*strides, *climb):
            for foot in (1, 0)[::side]:  # the one nearer to the vehicle leads
                start, end = feet[foot].copy(), spot + stance[foot]
                feet[foot] = (start + end) / 2
                feet[foot, 1] = max(start[1], end[1]) + lift
                keys.append((seconds / 2, self._standing(feet.copy(), 1 - foot, lean)))
                feet[foot] = end
                keys.append((seconds / 2, self._standing(feet.copy(), None, lean)))
        if cockpit.is_astride:
            return [*keys, *self._swing_over(feet, side)]
        left, right = (feet + np.array([self._seated.left_foot, self._seated.right_foot])) / 2
        crouched = _Key((0, max(aboard[1] + 0.3, 0.1), 0), feet[0], feet[1], 28, 1.0)
        landed = _Key((0, 0.01, 0), left, right, np.add(self._seated.lean, 12), 1.0, -20)
        return [*keys, (_SIT_S * 1.3, crouched), (_SIT_S, landed), (_SIT_S, self._seated)]

    def _swing_over(self, feet: Array, side: int) -> list[tuple[float, _Key]]:
        """The last keys of mounting: take the bars, swing the inner leg over the tail, and sit."""
        inner = int(side > 0)
        rests = np.array([self._seated.left_foot, self._seated.right_foot])
        lean, standing = float(np.asarray(self._seated.lean)), self._standing(feet.copy())
        x, y, _ = np.asarray(standing.hips)
        keys = [(_CLIMB_S, standing._replace(lean=lean + 10, holding=0.6))]
        for hips, foot, bow in (
            ((0.8 * x, y, 0), (0.6 * x, -0.25, -0.55), 25),
            ((0.5 * x, max(y, -0.03), 0), (0, 0.05, -0.7), 25),
            ((0.2 * x, max(y, 0), 0), (-side * 0.35, -0.3, -0.4), 12),
        ):
            feet[inner] = foot
            keys.append((_SIT_S, _Key(hips, feet[0].copy(), feet[1].copy(), lean + bow, 1.0)))
        feet[inner] = rests[inner]
        return [
            *keys,
            (_SIT_S, _Key((0, 0, 0), feet[0], feet[1], lean, 1.0)),
            (_SIT_S, self._seated),
        ]
