"""Hinges and sliders, with their motors and springs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ....base.geometry.vectors import normalized
from ....game.codes.sim import JOINTS_LOCK
from ....game.errors import Refusal
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import System
from ...physics.specs import JointKind, JointSpec, Motor
from ...physics.world import PhysicsJoint
from .mod_body import ModBody
from .system import Dynamics


@dataclass
class _ModJoint:
    kind: JointKind
    a: ModBody
    b: ModBody
    joint: PhysicsJoint
    drive: dict[str, Any] | None = None

    @property
    def holds(self) -> bool:
        """Whether both bodies still exist. If not, the joint is gone but the game keeps its key."""
        return not (self.a.removed or self.b.removed)


class Joints(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._dynamics = host.system(Dynamics)
        self._joints: dict[str, dict[str, _ModJoint]] = {}
        self._broken: dict[str, set[str]] = {}

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "physics_revolute": lambda command: self._add(command, "revolute"),
            "physics_prismatic": lambda command: self._add(command, "prismatic"),
            "physics_joint_motor": lambda command: self._drive(command, "motor", "revolute"),
            "physics_joint_spring": lambda command: self._drive(command, "spring", "prismatic"),
            "physics_remove_joint": self._remove,
        }

    def _add(self, command: Command, kind: JointKind) -> None:
        fields = command.fields
        a = self._dynamics.require(command.mod, fields["body_a"])
        b = self._dynamics.require(command.mod, fields["body_b"])
        self._remove(command)
        self.host.sdk.check_execution(command.kind, fields)
        joints = self._joints.setdefault(command.mod, {})
        for key, other in list(joints.items()):
            if not other.holds:  # keep the name only, so that its bodies can be freed
                del joints[key]
                self._broken.setdefault(command.mod, set()).add(key)
            elif other.kind != kind and {other.a, other.b} == {a, b}:
                self.reporter.warn(
                    JOINTS_LOCK,
                    f"joints {key} and {fields['key']} lock each other: a hinge and a slider "
                    f"between {a.key} and {b.key} leave no motion free. Put a hub body between "
                    "them, with one joint on each side",
                    command,
                )
        spec = JointSpec(
            kind,
            fields["anchor_a"],
            fields["anchor_b"],
            normalized(fields["axis"]),
            fields["limits"],
            contacts=fields["contacts_enabled"],
        )
        joint = self._dynamics.world.add_joint(a.body, b.body, spec)
        joints[fields["key"]] = _ModJoint(kind, a, b, joint)

    def _drive(self, command: Command, name: str, needs: JointKind) -> None:
        key, drive = command.fields["key"], command.fields[name]
        entry = self._joints.get(command.mod, {}).get(key)
        if entry is None and key not in self._broken.get(command.mod, ()):
            raise Refusal(f"unknown joint {key}", f"create it first, with sdk.physics.{needs}")
        failed = f"joint {name} failed for {key}"
        if entry is None or not entry.holds:
            raise Refusal(failed, "one of its bodies was removed or respawned: create it again")
        if entry.kind != needs:
            raise Refusal(failed, f"only a {needs} joint takes a {name}")
        if drive.get("mode") == "velocity":
            motor = Motor(0.0, drive["target_velocity"], 0.0, drive["factor"])
        else:
            motor = Motor(drive["target_position"], 0.0, drive["stiffness"], drive["damping"])
        entry.joint.set_motor(motor._replace(max_force=drive["max_force"]))
        entry.drive = drive

    def _remove(self, command: Command) -> None:
        key = command.fields["key"]
        self._broken.get(command.mod, set()).discard(key)
        entry = self._joints.get(command.mod, {}).pop(key, None)
        if entry is not None and entry.holds:
            self._dynamics.world.remove_joint(entry.joint)

    def release(self, mod: str) -> None:
        self._joints.pop(mod, None)
        self._broken.pop(mod, None)

    def change_world(self) -> None:
        self._joints.clear()
        self._broken.clear()

    def describe(self, mod: str) -> dict[str, Any]:
        return {
            "joints": {
                key: {"kind": j.kind, "body_a": j.a.key, "body_b": j.b.key, "drive": j.drive}
                for key, j in sorted(self._joints.get(mod, {}).items())
                if j.holds
            }
        }
