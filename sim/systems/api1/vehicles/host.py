"""The `sdk.vehicle` commands, and what the game does with its vehicles in each tick."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any

from .....game.errors import Refusal
from .....game.formats.spawn import LoadedVehicle, load_vehicle
from .....game.formats.vehicle import VehicleDefinition
from ....core.commands import Command, Handler
from ....core.host import Host
from ....core.system import SnapshotFields, System
from ....physics.specs import BodyState
from ....physics.tiled_world import TILES_NOTE
from ....physics.world import Body
from ...dynamics.impacts import ImpactTracker
from ...network.records import MAX_SHARED_RECORDS, SharedRecords
from . import mishaps
from .controls import FULL_BRAKE, PARKING_BRAKE, Controls
from .hosted import DRIVING, HostedVehicle
from .seat import Seat, announce
from .simulation import Simulation
from .vehicle import TUNABLE_FIELDS

MAX_PER_MOD = 8
MAX_IN_ALL = 32


class VehicleHost(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._files: dict[tuple[str, str], LoadedVehicle] = {}
        self._originals: dict[tuple[str, str], VehicleDefinition] = {}
        """By mod and path, each definition as it was before `redefine`."""
        self.on_frame: list[Callable[[float], None]] = []
        """Called at the end of every frame with its length."""
        self.change_world()

    def change_world(self) -> None:
        self.vehicles: dict[tuple[str, str], HostedVehicle] = {}
        self.seat = Seat(self.host)
        self._physics: tuple[Simulation, ImpactTracker] | None = None
        self._clock = 0.0
        self._loading: list[HostedVehicle] = []
        self._models_released: set[tuple[str, str]] = set()
        """Bevy frees a model only after the frame in which its last vehicle went."""
        self._field: dict[str, dict[str, Any]] | None = None
        self._records = b""

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "vehicle_spawn": self._spawn,
            "vehicle_control": self._control,
            "vehicle_tune": self._tune,
            "vehicle_reset": self._reset,
            "vehicle_enter": self._enter,
            "vehicle_exit": self._exit,
            "vehicle_remove": self._remove,
        }

    def snapshot(self, fields: SnapshotFields) -> None:
        fields["vehicles"] = self._publish() if self._field is None else self._field

    def state(self) -> bytes:
        if self._field is None:
            self._publish()
        return self._records

    def describe(self, mod: str) -> dict[str, Any]:
        return {"vehicles": {hosted.key: hosted.describe() for hosted in self._owned(mod)}}

    def step(self, dt: float) -> None:
        self._clock += dt
        if self._physics is None or not self.vehicles:
            return
        simulation, impacts = self._physics
        vehicles, seated = self.vehicles.values(), self.seat.hosted
        for hosted in vehicles:
            vehicle = hosted.vehicle
            if vehicle.occupied != (hosted is seated):
                vehicle.set_occupied(hosted is seated)
            if hosted is seated and hosted.phase != DRIVING:
                vehicle.controls = FULL_BRAKE
            elif self._clock - hosted.controlled_at > mishaps.CONTROL_TIMEOUT_SECONDS:
                mishaps.note_lapse(self.host, hosted)
                vehicle.controls = PARKING_BRAKE
        simulation.step(dt)
        for hosted in vehicles:
            hosted.state = hosted.vehicle.body.state()
            mishaps.check_pose(self.host, hosted)
        self._field = None
        if seated is not None:
            self.seat.advance(seated, simulation, dt)
        if self.host.map.water:
            impacts.end_tick((hosted.vehicle.body, hosted.state) for hosted in vehicles)
        while simulation.blown_up:
            mishaps.note_blow_up(self.host, self._hosted_of(simulation.blown_up.pop()))

    def end_frame(self, dt: float) -> None:
        for listener in self.on_frame:
            listener(dt)
        if self._models_released:
            self._models_released.clear()
        while self._loading:
            hosted = self._loading[0]
            if problem := hosted.loaded.model_problem:
                text = f"Vehicle {hosted.key} model failed: {problem.text}"
                # This also drops it from the list.
                self.host.fail(hosted.spawn, Refusal(text, problem.help))
            else:
                self._loading.pop(0).ready = True
                self._field = None

    def release(self, mod: str) -> None:
        for hosted in self._owned(mod):
            self._drop(hosted)
        self._files = {slot: loaded for slot, loaded in self._files.items() if slot[0] != mod}
        self._originals = {slot: each for slot, each in self._originals.items() if slot[0] != mod}

    def redefine(
        self, mod: str, path: str, before: VehicleDefinition, after: VehicleDefinition
    ) -> None:
        """Act as if a definition's file had said `after` all along."""
        self._originals.setdefault((mod, path), before)
        loaded = self._files[mod, path] = replace(self._load(mod, path), definition=after)
        for hosted in self._owned(mod):
            if hosted.path == path:
                hosted.loaded = loaded
                hosted.vehicle.redefine(after)
                self._apply_tuning(hosted)

    def _apply_tuning(self, hosted: HostedVehicle) -> None:
        """Mods tune to multiples of their file's numbers, so their values follow `redefine`."""
        values = dict(hosted.tuned_to)
        if original := self._originals.get((hosted.mod, hosted.path)):
            for name in values:
                read = attrgetter("engine_audio.volume" if name == "engine_volume" else name)
                old, new = read(original), read(hosted.loaded.definition)
                values[name] = values[name] * new / old if old else new
        hosted.vehicle.tune(**values)

    def _publish(self) -> dict[str, dict[str, Any]]:
        field: dict[str, dict[str, Any]] = {}
        records = b""
        for (mod, key), hosted in self.vehicles.items():
            record = field.setdefault(mod, {})[key] = hosted.record()
            records += record.data
        self._field, self._records = field, records
        return field

    def _owned(self, mod: str) -> list[HostedVehicle]:
        return [hosted for hosted in self.vehicles.values() if hosted.mod == mod]

    def _hosted_of(self, body: Body) -> HostedVehicle:
        return next(hosted for hosted in self.vehicles.values() if hosted.vehicle.body is body)

    def _require(self, command: Command) -> HostedVehicle:
        key = command.fields["key"]
        if hosted := self.vehicles.get((command.mod, key)):
            return hosted
        raise Refusal(
            "Unknown vehicle",
            f"this mod has no vehicle {key!r}: spawn it first, or test sdk.vehicle.read; "
            "a map change removes every vehicle",
        )

    def _simulation(self) -> Simulation:
        if self._physics is None:
            host = self.host
            if host.map.tiles:
                host.reporter.approximate(TILES_NOTE)
            simulation = Simulation(host.build, host.map, host.options.engine)
            impacts = ImpactTracker(simulation.world, host.map, host.reporter.add)
            simulation.after_substep = partial(impacts.after_step, self._state_before)
            self._physics = (simulation, impacts)
            host.reporter.approximate("a vehicle's model is ready one frame after its spawn")
        return self._physics[0]

    def _state_before(self, body: Body) -> BodyState:
        return self._hosted_of(body).state if body.spec.kind == "dynamic" else body.state()

    def _load(self, mod: str, path: str) -> LoadedVehicle:
        if (mod, path) not in self._files:
            package = self.host.packages[mod]
            loaded = load_vehicle(package.files, path, self.host.build, package.config.bones)
            self._files[mod, path] = loaded
        return self._files[mod, path]

    def _spawn(self, command: Command) -> None:
        mod, fields = command.mod, command.fields
        key, path, owned = fields["key"], fields["definition"], self._owned(mod)
        if (mod, key) in self.vehicles:
            raise Refusal(
                "Vehicle key already spawned; remove it before respawning",
                f"call sdk.vehicle.remove({key!r}) first; that is harmless when there is none",
            )
        if len(owned) >= MAX_PER_MOD or len(self.vehicles) >= MAX_IN_ALL:
            raise Refusal(
                f"Vehicle limit: {MAX_PER_MOD} per mod, {MAX_IN_ALL} total",
                "remove a vehicle before spawning another",
            )
        loaded = self._load(mod, path)
        position, heading = fields["position"], fields["heading"]
        vehicle = self._simulation().spawn(loaded.definition, position, heading, key)
        hosted = self.vehicles[mod, key] = HostedVehicle(command, loaded, vehicle)
        hosted.controlled_at = self._clock
        model = loaded.definition.model
        hosted.ready = (mod, model) in self._models_released or any(
            other.ready and other.loaded.definition.model == model for other in owned
        )
        if not hosted.ready:
            self._loading.append(hosted)
        self._field = None
        self.reporter.usage(command, "vehicles", len(owned) + 1, MAX_PER_MOD)
        announce(self.host, "vehicle_spawned", hosted)

    def _control(self, command: Command) -> None:
        hosted, asked = self._require(command), command.fields["controls"]
        hosted.controlled_at, hosted.controlled_by = self._clock, command
        hosted.vehicle.controls = Controls(
            asked["throttle"],
            asked["steering"],
            asked["brake"],
            asked["handbrake"],
            asked.get("pitch", 0.0),
        )
        if asked["throttle"] < 0:
            mishaps.check_reverse(self.host, hosted, command)

    def _tune(self, command: Command) -> None:
        hosted, asked = self._require(command), command.fields["tuning"]
        in_use = self.host.system(SharedRecords).take(hosted.mod, "tuning", hosted.key)
        self.reporter.usage(command, "shared records", in_use, MAX_SHARED_RECORDS)
        names = (*TUNABLE_FIELDS, "engine_volume")
        hosted.tuned_to |= {name: asked[name] for name in names if asked[name] is not None}
        self._apply_tuning(hosted)

    def _reset(self, command: Command) -> None:
        hosted = self._require(command)
        hosted.vehicle.reset(command.fields["position"], command.fields["heading"])
        hosted.state = hosted.vehicle.body.state()
        self._field = None
        announce(self.host, "vehicle_reset", hosted)

    def _enter(self, command: Command) -> None:
        if seated := self.seat.hosted:
            self.seat.ignore(command, f"the player is already in {seated.key!r} of {seated.mod}")
        elif self.host.replay:
            self.seat.ignore(command, "a replay is playing")
        else:
            self.seat.enter(self._require(command), command)
            self._field = None

    def _exit(self, command: Command) -> None:
        self.seat.exit(self.vehicles.get((command.mod, command.fields["key"])), command)
        self._field = None

    def _remove(self, command: Command) -> None:
        if hosted := self.vehicles.get((command.mod, command.fields["key"])):
            self._drop(hosted)
            announce(self.host, "vehicle_removed", hosted)

    def _drop(self, hosted: HostedVehicle) -> None:
        assert self._physics is not None
        simulation, impacts = self._physics
        self.seat.force_out(hosted)
        impacts.forget(hosted.vehicle.body)
        simulation.remove(hosted.vehicle)
        del self.vehicles[hosted.mod, hosted.key]
        self.host.system(SharedRecords).give_back(hosted.mod, "tuning", hosted.key)
        if hosted.ready:
            self._models_released.add((hosted.mod, hosted.loaded.definition.model))
        else:
            self._loading.remove(hosted)
        self._field = None
