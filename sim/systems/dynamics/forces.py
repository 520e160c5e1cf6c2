"""The commands that push bodies: forces, impulses and velocities."""

from collections.abc import Mapping

from ....base.geometry.vectors import ZERO, Vec3, add, cross, sub
from ....game.codes.sim import FORCE_OUTSIDE_FIXED_UPDATE, FORCE_REPLACED, KINEMATIC_VELOCITY
from ....game.errors import Refusal
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import System
from .mod_body import ModBody
from .system import Dynamics


class Forces(System):
    """Applies pushes. A body has one force and one torque, and they last for one tick."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._dynamics = host.system(Dynamics)
        self._moments: dict[ModBody, Vec3] = {}
        """The whole torque on each body that has had a force or a torque since the last clear."""
        self._step_follows = False

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "physics_force": self._force,
            "physics_torque": self._torque,
            "physics_impulse": self._impulse,
            "physics_torque_impulse": self._torque_impulse,
            "physics_set_linvel": self._set_velocity,
            "physics_set_angvel": self._set_velocity,
        }

    def _dynamic_body(self, command: Command) -> ModBody:
        record = self._dynamics.require(command.mod, command.fields["key"])
        if record.kind != "dynamic":
            raise Refusal(
                f"{command.kind.removeprefix('physics_')} failed for {record.key}",
                f"the body is {record.kind}: spawn it as dynamic, or move it with set_pose",
            )
        return record

    def _force(self, command: Command) -> None:
        record = self._dynamic_body(command)
        force, point = command.fields["force"], command.fields["point"]
        if record.force is not ZERO or not self._step_follows:
            self._warn_if_wasted(command, record, force, "an earlier force", record.force)
        record.body.set_force(force)
        moment = self._moments.setdefault(record, ZERO)
        if point is not None:
            arm = sub(point, record.body.center_of_mass())
            self._moments[record] = moment = add(moment, cross(arm, force))
            record.body.set_torque(moment)
        record.show_forces(force, record.torque)

    def _torque(self, command: Command) -> None:
        record, torque = self._dynamic_body(command), command.fields["torque"]
        moment = self._moments.get(record, ZERO)
        if moment is not ZERO or not self._step_follows:
            turning = "the turning of a force at a point"
            earlier = "an earlier torque" if any(record.torque) else turning
            self._warn_if_wasted(command, record, torque, earlier, moment)
        record.body.set_torque(torque)
        self._moments[record] = torque
        record.show_forces(record.force, torque)

    def _warn_if_wasted(
        self, command: Command, record: ModBody, value: Vec3, earlier: str, earlier_value: Vec3
    ) -> None:
        name = command.kind.removeprefix("physics_")
        if not self._step_follows:
            if any(value):
                self.reporter.warn(
                    FORCE_OUTSIDE_FIXED_UPDATE,
                    f"this {name} on {record.key} moves nothing: the game clears it before the "
                    f"next step, as it comes from {command.callback}. Queue it from "
                    "on_fixed_update, or use an impulse",
                    command,
                )
        elif any(earlier_value):
            self.reporter.warn(
                FORCE_REPLACED,
                f"this {name} replaces {earlier} on {record.key} in the same tick. "
                "Add them up in Lua, or use impulses, which do add",
                command,
            )

    def _impulse(self, command: Command) -> None:
        record = self._dynamic_body(command)
        record.edit().apply_impulse(command.fields["impulse"], command.fields["point"])

    def _torque_impulse(self, command: Command) -> None:
        record = self._dynamic_body(command)
        record.edit().apply_torque_impulse(command.fields["torque"])

    def _set_velocity(self, command: Command) -> None:
        record = self._dynamics.require(command.mod, command.fields["key"])
        name = command.kind.removeprefix("physics_set_")
        velocity = command.fields[name]
        if record.kind == "dynamic":
            body = record.edit()
            (body.set_linvel if name == "linvel" else body.set_angvel)(velocity)
        elif any(velocity):
            self.reporter.warn(
                KINEMATIC_VELOCITY,
                f"set_{name} does nothing to a {record.kind} body such as {record.key}. "
                "Move it with set_pose in each tick",
                command,
            )

    def before_apply(self) -> None:
        for record in self._moments:
            if not record.removed:
                record.body.clear_forces()
                record.show_forces(ZERO, ZERO)
        self._moments.clear()
        self._step_follows = True

    def step(self, dt: float) -> None:
        self._step_follows = False
