"""The rider's poses: which clip plays, a moment of it, and a standing pose to blend from."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from .....base.geometry.transforms import Array, assemble, from_vectors, mix
from .....game.formats.vehicle import Animations
from .....game.numbers import f32
from .....game.rider.skeleton import BODY, STAND_IN
from ..vehicles.hosted import ENTERING, EXITING

_BRAKING = f32(0.2)
_MOVING_MPS = 0.5
_ARMS_DOWN_RAD = 1.35
_KEEP_TWIST = 1e-6


@dataclass(frozen=True, eq=False)
class Motion:
    """A clip as poses: (frames, bones, 4, 4)."""

    fps: float
    poses: Array

    @property
    def duration(self) -> float:
        return len(self.poses) / self.fps

    def at(self, seconds: float, looping: bool) -> Array:
        """The pose at a time. Like the game, it blends in model space, so limbs can shorten."""
        count = len(self.poses)
        position = seconds * self.fps % count if looping else min(seconds * self.fps, count - 1)
        frame = int(position)
        if count == 1 or position == frame:
            return self.poses[frame]
        return mix(self.poses[frame], self.poses[(frame + 1) % count], position - frame)


def base_clip(slots: Animations, phase: str, brake: float, speed_mps: float) -> str | None:
    if phase == ENTERING:
        clip = slots.enter
    elif phase == EXITING:
        clip = slots.exit
    elif f32(brake) > _BRAKING:
        clip = slots.brake
    elif speed_mps < -_MOVING_MPS:
        clip = slots.reverse
    else:
        clip = slots.drive if speed_mps > _MOVING_MPS else slots.idle
    return clip or slots.drive


def standing_like(pose: Array) -> Array:
    """Upright with the arms down, but with the bones' axes and lengths that `pose` has.

    A bone-local blend between skeletons whose axes differ would tie the figure in knots.
    """
    index, wanted, pose = STAND_IN.index, upright()[:, :3, 3], pose.astype(float)
    for bone in BODY:
        children = [index[child] for child, parent in BODY.items() if parent == bone]
        joint, branch = pose[index[bone], :3, 3].copy(), STAND_IN.branch(bone)
        own, goal = pose[children, :3, 3] - joint, wanted[children] - wanted[index[bone]]
        left, _, right = np.linalg.svd(goal.T @ own + _KEEP_TWIST * np.eye(3))
        turn = (left * (1, 1, np.linalg.det(left @ right))) @ right
        place = wanted[index[bone]] if bone == "HIPS" else joint
        pose[branch] = assemble(turn, place - turn @ joint) @ pose[branch]
    return pose


@cache
def upright() -> Array:
    local = STAND_IN.to_local(STAND_IN.rest)
    for bone, sign in (("LEFTARM", -1), ("RIGHTARM", 1)):
        local[STAND_IN.index[bone], :3, :3] = from_vectors((0, 0, sign * _ARMS_DOWN_RAD))
    return STAND_IN.to_model(local)
