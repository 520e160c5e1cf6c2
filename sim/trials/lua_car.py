"""Trials on a definition in our Lua libraries: `skatemod.vehicle`, or that of a ported mod."""

import copy
import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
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

_LUA = Path(__file__).parent
_ACTIONS = (64, 65, 70, 81, 78)
"""Those that carry throttle, steering, brake, handbrake and recording to `report.lua`."""
_KEY = "car"


class LuaRun:
    """A `Run` of the Lua car."""

    step_seconds = TICK_SECONDS

    def __init__(self, game: SimGame, mod: str) -> None:
        self._game = game
        self._mod = mod
        self._is_recorded = False
        self._asked: tuple[float, ...] = ()
        self._dynamics = game.system(Dynamics)

    def step(self, controls: Controls) -> Pose:
        game = self._game
        if (asked := (*controls[:4], self._is_recorded)) != self._asked:
            self._asked = asked
            game.input.overrides = dict(zip(_ACTIONS, map(float, asked), strict=True))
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
        self._is_recorded = True  # publishing slows every step, so it starts only when wanted
        return [WheelPose(*pose) for key, pose in self._published().items() if "pose" in key]

    def touches(self) -> list[Vec3]:
        return pressed_points(self._dynamics.world, self._dynamics.require(self._mod, _KEY).body)

    def close(self) -> None:
        self._game.disable()
        self._dynamics.world.close()

    def _published(self) -> dict[str, Any]:
        return self._game.system(Published).describe(self._mod)["published"]


class LuaCar:
    """A `Driver` of the Lua car."""

    api = 2

    def __init__(self, package: Mod, path: str, engine: str = "rapier") -> None:
        data = package.files.read(path, VEHICLE_BYTES)
        self.definition = parse_vehicle(data, package.vehicle_build, path)
        self._package = package
        self._engine = engine

    @property
    def balances(self) -> bool:
        is_balanced = self.definition.bike.enabled or not self._package.ported_from
        return is_balanced and self.definition.is_two_wheeler

    def start(self, ground: GameMap, position: Vec3, heading_rad: float) -> LuaRun:
        package = self._package
        harness = Mod(package.path, package.build, package.manifest, Config(), self._files)
        # The car has no use for rendered frames, so it gets the fewest.
        game = new_game([harness], GameOptions(engine=self._engine, fps=1), Journal())
        game.map = ground
        x, y, z = position
        game.mods[package.manifest.id].settings.update(x=x, y=y, z=z, heading=heading_rad)
        game.start()
        return LuaRun(game, package.manifest.id)

    @cached_property
    def _files(self) -> PackageFiles:
        """The mod that drives the car. Its settings say where it starts."""
        old = self._package.ported_from
        unseen = {"model": "", "animations": {}, "engine_audio": {}}
        sources = {
            ROOT_SOURCE: (_LUA / ("ported_car.lua" if old else "lua_car.lua")).read_bytes(),
            "src/report.lua": (_LUA / "report.lua").read_bytes(),
            "car.json": json.dumps(asdict(self.definition) | unseen).encode(),
        }
        built = with_built_entry(sources, self._package.manifest.entry, old.name if old else None)
        return PackageFiles({}).with_overlay(built)

    def changed(self, fields: Mapping[str, Any]) -> "LuaCar":
        other = copy.copy(self)
        vars(other).pop("_files", None)
        other.definition = (
            HostDriver(self.definition, self._package.build).changed(fields).definition
        )
        return other
