"""Which clip the game shows, and the pose at a time in it."""

from dataclasses import dataclass

from .....base.geometry.transforms import Array, mix
from .....game.formats.vehicle import Animations
from .....game.numbers import f32
from ..vehicles.hosted import ENTERING, EXITING

_BRAKING = f32(0.2)
_MOVING_MPS = 0.5


@dataclass(frozen=True, eq=False)
class Motion:
    """A clip as poses: (frames, bones, 4, 4)."""

    fps: float
    poses: Array

    @property
    def duration(self) -> float:
        return len(self.poses) / self.fps

    def at(self, seconds: float, looping: bool) -> Array:
        """Between two frames the game blends in the model's space, so limbs can shorten."""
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
