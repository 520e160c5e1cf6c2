"""Trials on the car of `skatemod.vehicle`: its real Lua, in an API 2 game of its own."""

import copy
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...base.errors import SkatemodError
from ...base.geometry.vectors import Pose, Vec3
from ...game.builds import TICK_SECONDS
from ...game.formats.vehicle import parse_vehicle
from ...game.limits import VEHICLE_BYTES
from ...game.package.files import PackageFiles
from ...project.bundle.bundler import with_built_entry
from ...project.bundle.modules import ROOT_SOURCE
from ...project.config import Config
from ...project.mod import Mod
from ..core.journal import Journal
from ..core.options import GameOptions
from ..games.game import SimGame
from ..games.start import new_game
from ..maps.game_map import GameMap
from ..physics.world import pressed_points
from ..systems.api1.vehicles.controls import Controls
from ..systems.api2.lua_cars import forward_speed
from ..systems.dynamics.system import Dynamics
from ..systems.network.published import Published
from .driver import WheelPose, WheelReading
from .host_driver import HostDriver

_HARNESS = Path(__file__).with_suffix(".lua")
_ACTIONS = {"throttle": 64, "steering": 65, "brake": 70, "handbrake": 81}
_KEY = "car"


class LuaRun:
    """A `Run` of the Lua car."""

    step_seconds = TICK_SECONDS

    def __init__(self, game: SimGame, mod: str) -> None:
        self._game = game
        self._mod = mod
        self._dynamics = game.system(Dynamics)

    def step(self, controls: Controls) -> Pose:
        game = self._game
        game.input.overrides = {id: float(getattr(controls, name)) for name, id in _ACTIONS.items()}
        game.step()
        if game.journal.errors:
            message = game.journal.errors[0].message
            raise SkatemodError(f"the Lua car stopped in a trial: {message}")
        return self._dynamics.require(self._mod, _KEY).pose

    def speed(self) -> float:
        return forward_speed(self._dynamics.require(self._mod, _KEY))

    def wheels(self) -> list[WheelReading]:
        return [
            WheelReading(letter != "-", letter == "s") for letter in self._published()["wheels"]
        ]

    def wheel_poses(self) -> list[WheelPose]:
        poses = [WheelPose(*pose) for key, pose in self._published().items() if "pose" in key]
        if not poses:  # publishing them slows every step, so it starts only when they are wanted
            self._game.send_event("record")
        return poses

    def touches(self) -> list[Vec3]:
        return pressed_points(self._dynamics.world, self._dynamics.require(self._mod, _KEY).body)

    def close(self) -> None:
        self._game.disable()
        self._dynamics.world.close()

    def _published(self) -> dict[str, Any]:
        return self._game.system(Published).describe(self._mod)["published"]


class LuaCar:
    """A `Driver` of the Lua car."""

    def __init__(self, package: Mod, path: str, engine: str = "rapier") -> None:
        data = package.files.read(path, VEHICLE_BYTES)
        self.definition = parse_vehicle(data, package.build, path)
        self._package = package
        self._engine = engine

    def start(self, ground: GameMap, position: Vec3, heading_rad: float) -> LuaRun:
        setup = {
            "definition": {**asdict(self.definition), "model": ""},
            "position": position,
            "heading": heading_rad,
            "actions": _ACTIONS,
        }
        package = self._package
        sources = {ROOT_SOURCE: _HARNESS.read_bytes(), "setup.json": json.dumps(setup).encode()}
        files = PackageFiles({}).with_overlay(with_built_entry(sources, package.manifest.entry))
        harness = Mod(package.path, package.build, package.manifest, Config(), files)
        # The car has no use for rendered frames, so it gets the fewest.
        game = new_game([harness], GameOptions(engine=self._engine, fps=1), Journal())
        game.map = ground
        game.start()
        return LuaRun(game, package.manifest.id)

    def changed(self, fields: Mapping[str, Any]) -> "LuaCar":
        other = copy.copy(self)
        other.definition = (
            HostDriver(self.definition, self._package.build).changed(fields).definition
        )
        return other
