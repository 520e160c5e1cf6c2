"""Trials that play a mod's own Lua: they press its keys to get in, and drive as a player does."""

from dataclasses import dataclass, replace

from ...base.errors import SkatemodError
from ...base.geometry.vectors import (
    ZERO,
    Pose,
    Vec3,
    compose,
    from_heading,
    inverse,
    to_local,
    to_world,
)
from ...game.builds import TICK_SECONDS
from ...project.mod import Mod
from ..core.input import check_input
from ..core.journal import Journal
from ..core.options import GameOptions
from ..games.game import SimGame
from ..games.start import new_game
from ..maps.game_map import GameMap
from ..physics.world import pressed_points
from ..systems.api1.vehicles.controls import Controls
from ..systems.api2.lua_cars import forward_speed
from ..systems.dynamics.system import Dynamics
from .driver import WheelPose, WheelReading

_WAITING_PLACE: Vec3 = (0.0, 0.0, -20.0)
"""Level on every trial's ground, with room ahead for a vehicle to spawn."""
_PRESS_TICKS, _TICKS_BETWEEN_PRESSES, _MAX_WAIT_TICKS = 2, 45, 600
_PAD_FIELDS = {"pad", "actions"}


class PlayedRun:
    """A `Run` of the body that the mod has attached the player to."""

    step_seconds = TICK_SECONDS

    def __init__(self, game: SimGame, package: Mod) -> None:
        self._game, self._mod = game, package.manifest.id
        self._dynamics = game.system(Dynamics)
        self._controls = Controls()
        for name in package.config.start:
            self._run(_TICKS_BETWEEN_PRESSES)
            game.input.hold(name)
            self._run(_PRESS_TICKS)
            game.input.release(name)
        self._key = self._wait_until_seated(package)

    def _run(self, ticks: int) -> None:
        self._game.run(ticks)
        if errors := self._game.journal.errors:
            raise SkatemodError(f"the mod stopped in a trial: {errors[0].message}")

    def _wait_until_seated(self, package: Mod) -> str:
        for _ in range(_MAX_WAIT_TICKS // _PRESS_TICKS):
            self._run(_PRESS_TICKS)
            shown = self._game.describe(self._mod)
            key = shown.get("attached")
            if key and shown["vehicles"].get(key, {}).get("phase", "driving") == "driving":
                return key
        raise SkatemodError(
            f"the trials pressed {', '.join(package.config.start)}, and the player was not "
            f"attached to a body of {self._mod} {_MAX_WAIT_TICKS * TICK_SECONDS:.0f} s later",
            "set `start` under [trials] in skatemod.toml to the keys that spawn it and get in",
        )

    def move_to(self, pose: Pose) -> None:
        """Put the chassis there, at rest, together with the mod's other moving bodies."""
        before = self._dynamics.require(self._mod, self._key).pose
        turn = compose(pose[1], inverse(before[1]))
        for record in self._dynamics.owned_by(self._mod).values():
            if record.body.spec.kind == "dynamic":
                at, rotation = record.pose
                body = record.edit()
                body.set_pose(to_world(pose, to_local(before, at)), compose(turn, rotation))
                body.set_linvel(ZERO)
                body.set_angvel(ZERO)
        self._dynamics.revision += 1

    def step(self, controls: Controls) -> Pose:
        if controls != self._controls:
            self._controls = controls
            self._press(controls)
        self._run(1)
        if (chassis := self._dynamics.find(self._mod, self._key)) is None:
            raise SkatemodError(f"the mod removed its vehicle {self._key!r} during a trial")
        return chassis.pose

    def _press(self, controls: Controls) -> None:
        """The keys and the pad inputs of API 1's layout. Only a pad can steer half way."""
        held, has_pad = self._game.input, bool(_PAD_FIELDS & self._game.reads.fields)
        by_key = 0 if has_pad and abs(controls.steering) < 1 else controls.steering
        keys = {"KeyW": controls.throttle, "Space": controls.brake, "KeyA": by_key, "KeyD": -by_key}
        for key, amount in keys.items():
            (held.hold if amount > 0 else held.release)(key)
        held.hold("PadRT", controls.throttle)
        held.hold("PadLeftX", -controls.steering)

    def speed(self) -> float:
        return forward_speed(self._dynamics.require(self._mod, self._key))

    def wheels(self) -> list[WheelReading]:
        """None can be read: how the mod models its wheels is its own affair."""
        return []

    def wheel_poses(self) -> list[WheelPose]:
        return []

    def touches(self) -> list[Vec3]:
        chassis = self._dynamics.require(self._mod, self._key)
        return pressed_points(self._dynamics.world, chassis.body)

    def close(self) -> None:
        self._game.disable()
        self._dynamics.world.close()


@dataclass(frozen=True)
class PlayedMod:
    """A `Starter` of a mod's own vehicle, by the inputs that `[trials] start` lists."""

    package: Mod
    engine: str
    balances: bool
    api = 2

    def start(self, ground: GameMap, position: Vec3, heading_rad: float) -> PlayedRun:
        for name in self.package.config.start:
            check_input(name)
        game = new_game([self.package], GameOptions(engine=self.engine), Journal())
        game.map = replace(ground, spawn=_WAITING_PLACE)
        game.start()
        run = PlayedRun(game, self.package)
        run.move_to((position, from_heading(heading_rad)))
        return run
