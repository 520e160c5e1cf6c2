"""Changing a number of a vehicle definition while the vehicle drives, which the game cannot do."""

from dataclasses import replace
from typing import Any

from ...base.errors import SkatemodError
from ...base.hints import listing
from ...game.formats.vehicle import VehicleDefinition, parse_vehicle
from ...game.formats.vehicle_numbers import field_path, with_number
from ...game.limits import VEHICLE_BYTES
from ..games.game import SimGame
from ..systems.api1.vehicles.chassis import chassis_collider
from ..systems.api1.vehicles.host import VehicleHost
from ..systems.api2.presentation.camera import Camera
from ..systems.dynamics.system import Dynamics
from .session import Session

_BODY_SHAPE = ("half_extents", "collider_rounding")
_BODY = (
    *(*_BODY_SHAPE, "collider_offset", "chassis_friction"),
    *("mass", "center_of_mass", "inertia_half_extents"),
)
_CAMERA = {"camera_distance": "distance", "camera_height": "height"}


def tune(session: Session, mod: str, field: str, value: float, file: str | None = None) -> None:
    """Change a number for every player's vehicles of that definition. No file is written."""
    for game in session.games.values():
        package = game.packages[mod]
        files = package.vehicle_definitions()
        file = file or next(iter(files), "vehicle.json")
        if file not in files:
            raise SkatemodError(f"{file} is no vehicle of the mod", f"it has {listing(files)}")
        before = package.files.read(file, VEHICLE_BYTES)
        data = with_number(before, field, value, game.build, file)
        game.replace_package(package.with_files(package.files.with_overlay({file: data})))
        definition = parse_vehicle(data, game.build, file)
        game.reporter.approximate(
            "tuning: a vehicle's number was changed as it drove; the game reads it on a reload"
        )
        if game.build.api == 1:
            game.system(VehicleHost).redefine(
                mod, file, parse_vehicle(before, game.build, file), definition
            )
        else:
            _tune_lua_cars(game, mod, definition, field_path(field), value)


def _tune_lua_cars(
    game: SimGame, mod: str, definition: VehicleDefinition, path: list[Any], value: float
) -> None:
    sandbox, dynamics = game.mods[mod].sandbox, game.system(Dynamics)
    if sandbox is None:
        return
    lua_path = [step + 1 if isinstance(step, int) else step.encode() for step in path]
    tool = sandbox.load_tool("tuning", {}, sandbox.load_tool("heap", {}), sandbox.entry_point)
    keys = sandbox.call_aside(tool, definition.model.encode(), value, *lua_path)
    for record in filter(None, (dynamics.find(mod, key) for key in keys.decode().split("\0"))):
        if path[0] in _BODY:
            new, old = chassis_collider(definition, game.build), record.colliders[0]
            shape = new.shape if path[0] in _BODY_SHAPE else old.shape
            spec = replace(
                old, shape=shape, offset=new.offset, mass=new.mass, friction=new.friction
            )
            dynamics.world.remove_collider(record.edit().colliders[0])
            dynamics.world.add_collider(record.body, spec)
            record.mass = definition.mass
            record.reshaped()
            dynamics.revision += 1
        claim = game.system(Camera).claim
        holder = claim and (claim.mode, claim.mod, claim.fields.get("body"))
        if path[0] in _CAMERA and claim and holder == ("rig", mod, record.key):
            claim.fields["options"][_CAMERA[path[0]]] = value
