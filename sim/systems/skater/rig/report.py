"""The snapshot's `player_physics`."""

import math
import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from .....base.geometry.vectors import scale
from .....game.builds import TICK_SECONDS
from .....game.numbers import f32, f32s
from ....physics.specs import BodyState
from ..anatomy import BOARD, JOINTS, PARTS, RigBody, joint_above
from .contacts import contact_reports
from .loads import Wrench, joint_loads
from .overrides import JointSetting
from .posture import member_state, states_of
from .rig import SkaterRig, kicked

_STATE_FLAGS = {"dynamic": 4, "frozen": 2, "static": 1}
_FRAME_WORDS = 20
_SOLVER_WORDS = 96
Entries = list[dict[str, Any]]


class OnDemand:
    """A list that is built when it is sent to Lua, as most mods read only the contacts."""

    def __init__(self, build: Callable[[], Entries]) -> None:
        self.tolist = cache(build)


class RigReport:
    """A frozen view of the rig, which a kept snapshot can still read later."""

    def __init__(self, rig: SkaterRig) -> None:
        self._step = rig.last
        self._settings = rig.settings
        self._kicks = rig.kicks
        self._ragdoll = rig.ragdoll
        self._joint_owners = rig.joint_overrides.owners
        self._part_owners = rig.part_overrides.owners
        self._fields: dict[str, Any] | None = None

    def shows(self, rig: SkaterRig) -> bool:
        return (
            self._step is rig.last and self._settings is rig.settings and self._kicks is rig.kicks
        )

    def snapshot_field(self, tick: int) -> dict[str, Any]:
        if self._fields is None:
            step = self._step
            contacts, truncated = contact_reports(step.earlier_touches, step.touches, TICK_SECONDS)
            self._fields = {
                "dt": f32(TICK_SECONDS),
                "ragdoll": self._ragdoll,
                "partial_ragdoll": False,
                "parts": OnDemand(self._parts),
                "board": OnDemand(self._board),
                "joints": OnDemand(self._joints),
                "contacts": contacts,
                "contacts_truncated": truncated,
            }
        return {"tick": tick, **self._fields}

    def _body(self, member: RigBody, states: Sequence[BodyState]) -> dict[str, Any]:
        state = kicked(member, member_state(member, states), self._kicks)
        turning = f32(1 / member.inertia)
        return {
            "kind": member.kind,
            "index": member.index,
            "position": f32s(state.position),
            "rotation": f32s(state.rotation),
            "velocity": f32s(state.linvel),
            "angvel": f32s(state.angvel),
            "inverse_mass": f32(1 / member.mass),
            "inverse_inertia": [(turning, 0.0, 0.0), (0.0, turning, 0.0), (0.0, 0.0, turning)],
            "state_flags": _STATE_FLAGS["dynamic"],
        }

    def _board(self) -> Entries:
        states = states_of(self._step.after)
        return [self._body(member, states) for member in BOARD]

    def _parts(self) -> Entries:
        states = states_of(self._step.after)
        return [
            {
                **self._body(part, states),
                "state_flags": _STATE_FLAGS[setting.motion],
                "name": part.name,
                "joint": joint_above(part.index),
                "collision_enabled": setting.collision,
                "animation_drives": setting.animation_drives,
                "possession_drives": setting.possession_drives,
                "material": dict.fromkeys(
                    ("static_friction", "dynamic_friction"), f32(setting.friction)
                ),
                "override": self._part_override(part.index),
            }
            for part, setting in zip(PARTS, self._settings.parts, strict=True)
        ]

    def _part_override(self, index: int) -> dict[str, Any] | None:
        owner = self._part_owners.get(index)
        return {"owner": owner, "options": self._settings.part_options[index]} if owner else None

    def _joints(self) -> Entries:
        step, settings = self._step, self._settings
        cut = {index for index, setting in enumerate(settings.joints) if not setting.enabled}
        before, after = states_of(step.before), states_of(step.after)
        loads = joint_loads(before, after, step.touches, step.supports, cut, TICK_SECONDS)
        return [
            {
                "index": index,
                "name": joint.name,
                "parent": joint.parent,
                "child": joint.child,
                **setting._asdict(),
                "swing_limit": f32(setting.swing_limit),
                "twist_limit": f32(setting.twist_limit),
                "drive_enabled": settings.parts[joint.child].animation_drives,
                "possession_enabled": settings.parts[joint.child].possession_drives,
                "override_owner": self._joint_owners.get(index),
                "parameters": _parameter_words(setting),
                "frames": [0] * _FRAME_WORDS,
                "load": _load(loads[index]) if index in loads else None,
            }
            for index, (joint, setting) in enumerate(zip(JOINTS, settings.joints, strict=True))
        ]


def _parameter_words(setting: JointSetting) -> list[int]:
    """A joint's `parameters`: ten words from the game's assets (zero here), then the limits."""
    angles = setting.swing_limit, setting.twist_limit
    bits = struct.unpack("<4I", struct.pack("<4f", *angles, *map(math.cos, angles)))
    return [*[0] * 10, *bits, 4 if setting.free_swing else 1, 2 if setting.free_twist else 1]


def _load(load: Wrench) -> dict[str, Any]:
    linear, angular = load
    return {
        "linear_impulse": f32s(linear),
        "angular_impulse": f32s(angular),
        "force": f32s(scale(linear, 1 / TICK_SECONDS)),
        "torque": f32s(scale(angular, 1 / TICK_SECONDS)),
        "solver_words": [0] * _SOLVER_WORDS,
    }
