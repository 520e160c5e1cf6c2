"""The rider's pose in a running game: clip choice, the steering blend and the phase blends."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from .....base.geometry.transforms import Array, assemble, from_quaternions, mix, smoothstep
from .....base.geometry.vectors import Pose, from_heading
from .....game.builds import TICK_SECONDS
from .....game.formats.rider import Clip
from .....game.rider.bones import BONES
from .....game.rider.skeleton import STAND_IN
from ....core.host import Host
from ...skater.player import Player
from ..vehicles.host import VehicleHost
from ..vehicles.hosted import DRIVING, PARKED, HostedVehicle
from .clips import Motion, base_clip, standing_like, upright

_STEERING_RATE = 12.0
_INTO_PHASE_S = 0.4
_BACK_TO_SKATING_S = 0.5
_AFTER_EJECTION_S = 0.12
_STEERING_DIGITS = 4


@dataclass(frozen=True)
class _PoseRecipe:
    """The inputs of one frame's pose. The pose itself is computed only on demand."""

    root: Pose
    base: Motion | None = None
    """None is the skater's own animation, for which a standing figure stands in."""
    seconds: float = 0.0
    looping: bool = False
    turn: Motion | None = None
    turn_weight: float = 0.0
    before: Array | None = None
    """What `blendable` gave as the phase changed."""
    progress: float = 1.0
    built_like: Motion | None = None
    """A clip whose skeleton the standing figure takes."""

    def blendable(self) -> Array:
        """Each joint as its parent sees it, and last the root in the world."""
        if self.base is None:
            like = self.built_like
            local = STAND_IN.to_local(_standing(like) if like else upright())
        else:
            weight = round(self.turn_weight, _STEERING_DIGITS)
            turn = self.turn if weight else None
            still = all(len(motion.poses) == 1 for motion in (self.base, turn) if motion)
            local = _steered(self.base, 0.0 if still else self.seconds, self.looping, turn, weight)
        position, rotation = self.root
        now = np.concatenate([local, [assemble(from_quaternions(rotation), position)]])
        return now if self.before is None else mix(self.before, now, smoothstep(self.progress))


class RiderPlayback:
    """Works out the rider's pose in an API 1 game. It changes nothing in the game."""

    def __init__(self, host: Host) -> None:
        self._vehicles, self._player = host.system(VehicleHost), host.system(Player)
        self._host = host
        self._motions: WeakKeyDictionary[Clip, Motion] = WeakKeyDictionary()
        self._phase = PARKED
        self._steering = 0.0
        self._blend_seconds = _BACK_TO_SKATING_S
        self._recipe = self._on_foot()
        self.clip: str | None = None
        """The name of the base clip that is playing."""
        host.observers.insert(0, self._follow)

    def joints(self) -> Array | None:
        """The world transform of each bone in `BONES`.

        None while the skater is on foot, or is hidden because the vehicle has no clip.
        """
        recipe = self._recipe
        if recipe.base is None and (self._phase != PARKED or recipe.before is None):
            return None
        transforms = recipe.blendable()
        return transforms[-1] @ STAND_IN.to_model(transforms[:-1])

    def _follow(self) -> None:
        hosted, last = self._vehicles.seat.hosted, self._recipe
        dt = 0.0 if self._host.paused else TICK_SECONDS
        before, progress = last.before, last.progress
        phase, self.clip = hosted.phase if hosted else PARKED, None
        recipe = self._seated(hosted, dt) if hosted else self._on_foot()
        like = recipe.base or last.built_like
        if phase != self._phase:
            back = _AFTER_EJECTION_S if self._player.bailing else _BACK_TO_SKATING_S
            self._blend_seconds = _INTO_PHASE_S if hosted else back
            self._phase, before, progress = phase, replace(last, built_like=like).blendable(), 0.0
        progress += dt / self._blend_seconds
        before = before if progress < 1 else None
        self._recipe = replace(recipe, before=before, progress=progress, built_like=like)

    def _on_foot(self) -> _PoseRecipe:
        return _PoseRecipe((self._player.position, from_heading(self._player.heading)))

    def _seated(self, hosted: HostedVehicle, dt: float) -> _PoseRecipe:
        vehicle, driving = hosted.vehicle, hosted.phase == DRIVING
        slots, controls = vehicle.definition.animations, vehicle.controls
        self._steering += (controls.steering - self._steering) * -math.expm1(-_STEERING_RATE * dt)
        self.clip = base_clip(slots, hosted.phase, controls.brake, vehicle.speed)
        turn = slots.steer_left if self._steering >= 0 else slots.steer_right
        return _PoseRecipe(
            hosted.seating().pose,
            self._motion(hosted, self.clip),
            self._vehicles.seat.seconds,
            driving,
            self._motion(hosted, turn) if driving and self.clip else None,
            abs(self._steering),
        )

    def _motion(self, hosted: HostedVehicle, name: str | None) -> Motion | None:
        if name is None:
            return None
        clip = hosted.loaded.clips[name]
        if clip not in self._motions:
            bones = self._host.packages[hosted.mod].config.bones or BONES
            self._motions[clip] = Motion(clip.fps, STAND_IN.from_clip(clip.frames, bones))
        return self._motions[clip]


@lru_cache(maxsize=1)
def _steered(
    base: Motion, seconds: float, looping: bool, turn: Motion | None, weight: float
) -> Array:
    """A clip's local joint transforms, blended with the steering pose. Cached, as it is slow."""
    local = STAND_IN.to_local(base.at(seconds, looping))
    if turn is None:
        return local
    return mix(local, STAND_IN.to_local(turn.at(seconds, looping=True)), weight)


@lru_cache(maxsize=4)
def _standing(like: Motion) -> Array:
    return standing_like(like.poses[0])
