"""The settings of the rig's joints and parts, with the mods' overrides applied."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..anatomy import HIPS, JOINTS, PARTS, RigBody, chain_to_hips

Options = Mapping[str, Any]


class JointSetting(NamedTuple):
    swing_limit: float
    twist_limit: float
    free_swing: bool
    free_twist: bool
    enabled: bool


class PartSetting(NamedTuple):
    motion: str
    collision: bool
    friction: float
    animation_drives: bool
    possession_drives: bool


@dataclass(frozen=True)
class RigSettings:
    joint_options: Mapping[int, Options]
    part_options: Mapping[int, Options]

    @cached_property
    def joints(self) -> list[JointSetting]:
        defaults = (JointSetting(j.swing_limit, j.twist_limit, False, False, True) for j in JOINTS)
        return [
            default._replace(**_given(self.joint_options.get(index), default._fields))
            for index, default in enumerate(defaults)
        ]

    @cached_property
    def parts(self) -> list[PartSetting]:
        return [self._part(part) for part in PARTS]

    def friction(self, member: RigBody) -> float:
        return self.parts[member.index].friction if member.kind == "skater" else member.friction

    def _part(self, part: RigBody) -> PartSetting:
        setting = PartSetting("dynamic", part.collides, part.friction, True, True)
        setting = setting._replace(**_given(self.part_options.get(part.index), setting._fields))
        if self._joint_turns_off(part.index, "drive_enabled"):
            setting = setting._replace(animation_drives=False)
        if self._joint_turns_off(part.index, "possession_enabled"):
            setting = setting._replace(possession_drives=False)
        return setting

    def _joint_turns_off(self, part: int, drive: str) -> bool:
        for child in chain_to_hips(part):
            options = self.joint_options.get(child - 1)
            if options and options[drive] is False and (child == part or options["descendants"]):
                return True
        return False

    @cached_property
    def pinned(self) -> frozenset[int]:
        """The simulated parts that stay where they are."""
        return frozenset(i for i in range(HIPS + 1) if self.parts[i].motion != "dynamic")

    @cached_property
    def loose(self) -> frozenset[int]:
        """The parts that do not follow the upright skater's pose."""
        undriven = {j.child for j in JOINTS if not self.parts[j.child].animation_drives}
        lost = undriven | self.pinned
        return self.pinned | {j.child for j in JOINTS if lost.intersection(chain_to_hips(j.child))}


def _given(options: Options | None, names: tuple[str, ...]) -> dict[str, Any]:
    return {k: v for k, v in (options or {}).items() if k in names and v is not None}
