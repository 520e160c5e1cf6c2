"""Trigger volumes, and the events of the player and of tracked bodies that cross them."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from .....base.geometry import vectors as v
from .....base.geometry.cylinders import Cylinder
from .....game.errors import Refusal
from .....game.numbers import f32s
from .....game.sdk.api2.families.triggers import MAX_BOXES, MAX_TRACKED, QUERY_SHAPE
from ....core.commands import Command, Handler
from ....core.host import Host
from ....maps.game_map import TriggerVolume
from ...dynamics.system import Dynamics
from ...skater.anatomy import FEET, HEAD, HIPS, PARTS
from ...skater.player import Player
from ...skater.rig.posture import member_state
from ..presentation.slots import Limit, Slots, SlotSystem

PLAYER = "player"
BOXES = Limit("trigger volumes", f"{MAX_BOXES} trigger volumes per mod maximum", MAX_BOXES)
TRACKED = Limit(
    "tracked bodies", f"{MAX_TRACKED} tracked trigger bodies per mod maximum", MAX_TRACKED
)
_STANDING_HEAD_M = 1.6
_NO_MAP_VOLUMES = "trigger volumes: this map has none of its own, where a retail map has some"

Inside = dict[str, tuple[str, ...]]
"""For each body, the ids of the volumes that it is in."""


class QueryShape(NamedTuple):
    """How a body's feet and head become the cylinder that is tested."""

    radius: float
    length_scale: float
    length_pad: float
    foot_pad: float

    def cylinder(self, feet: v.Vec3, height: float, up: v.Vec3 = v.UP) -> Cylinder:
        half_height = self.length_scale * height + self.length_pad
        centre = v.add_scaled(feet, up, half_height - self.foot_pad)
        return Cylinder(centre, up, abs(half_height), self.radius)


_RETAIL_SHAPE = QueryShape(**{name: field.default for name, field in QUERY_SHAPE.fields.items()})


def _id(mod: str, key: str) -> str:
    return f"mod:{mod}:{key}"


_NOWHERE: Inside = {PLAYER: ()}


class Triggers(SlotSystem):
    family = "triggers"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.boxes: Slots[TriggerVolume] = self.slots(BOXES)
        self._tracked: Slots[dict[str, Any]] = self.slots(TRACKED)
        self._player, self._dynamics = host.system(Player), host.system(Dynamics)
        host.reads.on_first("triggers", self._admit_stand_in)
        self._enter_map()

    def _enter_map(self) -> None:
        self.map_volumes = list(self.host.map.triggers)
        self.inside: Inside = {PLAYER: ()}
        self._switched_off: dict[str, str] = {}
        """The mod that switched each of the map's volumes off."""
        self._shape, self._shape_owner = _RETAIL_SHAPE, None
        self._cylinders: dict[str, Cylinder] = {}
        """Those of the tracked bodies, as of the last dynamics step."""
        self._events: list[tuple[str, str, TriggerVolume]] = []
        self.list_volumes()

    def list_volumes(self) -> None:
        """Call this after a change to the volumes."""
        of_mods = (volume for _, _, volume in sorted(self.boxes, key=lambda slot: slot[:2]))
        self.volumes = (*self.map_volumes, *of_mods)
        self._active = {
            volume.id: volume
            for volume in self.volumes
            if volume.group == "challenge" and volume.id not in self._switched_off
        }
        self._tested: dict[str, Cylinder] = {}
        self._publish()

    def _publish(self) -> None:
        switched_off = frozenset(self._switched_off)
        self.host.standing["triggers"] = partial(_snapshot, self.volumes, self.inside, switched_off)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "trigger_box": self._set_box,
            "trigger_remove": self._remove_box,
            "trigger_enable": self._enable,
            "trigger_track": self._track,
            "trigger_untrack": lambda command: self._untrack(command.mod, command.fields["key"]),
            "trigger_configure": self._configure,
        }

    def _set_box(self, command: Command) -> None:
        key, box = command.fields["key"], command.fields["options"]
        volume = TriggerVolume(
            _id(command.mod, key),
            key if box["name"] is None else box["name"],
            box["center"],
            box["half_extents"],
            v.unit_quat(box["rotation"] or v.IDENTITY),
            box["group"],
            command.mod,
        )
        self.boxes.put(command, key, volume)
        self._player.relied_on()
        self.list_volumes()

    def _remove_box(self, command: Command) -> None:
        self.boxes.remove(command.mod, command.fields["key"])
        self.list_volumes()

    def _enable(self, command: Command) -> None:
        id = command.fields["id"]
        if all(volume.id != id for volume in self.map_volumes):
            raise Refusal(
                f'no map trigger volume "{id}"',
                "take an id from sdk.triggers.list(); in a test, game:add_map_trigger makes one",
            )
        if (owner := self._switched_off.get(id, command.mod)) != command.mod:
            raise Refusal(f"trigger volume {id} is switched off by {owner}", "only that mod can")
        self._switched_off.pop(id, None)
        if not command.fields["enabled"]:
            self._switched_off[id] = command.mod
        self.list_volumes()

    def _track(self, command: Command) -> None:
        key = command.fields["key"]
        if not self._dynamics.find(command.mod, key):
            raise Refusal(f'unknown physics body "{key}"', "spawn it first")
        self._tracked.put(command, key, command.fields["options"] or {"radius": None, "length": 0})

    def _untrack(self, mod: str, key: str) -> None:
        self._tracked.remove(mod, key)
        self._cylinders.pop(_id(mod, key), None)

    def _configure(self, command: Command) -> None:
        if self._shape_owner not in (None, command.mod):
            raise Refusal(
                "the trigger query shape is configured by another mod",
                f"{self._shape_owner} has it; ask with sdk.commands.request to survive a refusal",
            )
        options = command.fields["options"]
        self._shape = QueryShape(**options) if options else _RETAIL_SHAPE
        self._shape_owner = command.mod if options else None

    def after_step(self, dt: float) -> None:
        for mod, key, options in self._tracked if self._tracked else ():
            if body := self._dynamics.find(mod, key):
                radius = self._shape.radius if options["radius"] is None else options["radius"]
                shape = self._shape._replace(radius=radius)
                self._cylinders[_id(mod, key)] = shape.cylinder(body.position, options["length"])
            else:
                self._untrack(mod, key)

    def before_mods(self, dt: float) -> None:
        idle = not self._active and not self._cylinders and self.inside == _NOWHERE
        if idle or self._player.record()["mode"] == "teleport":
            return
        cylinders = {PLAYER: self._player_cylinder(), **dict(sorted(self._cylinders.items()))}
        inside = {body: self._volumes_around(body, shape) for body, shape in cylinders.items()}
        self._tested = cylinders
        if inside == self.inside:
            return
        for body in sorted(self.inside.keys() - inside.keys()):
            self._note("trigger_exited", body, self.inside[body], ())
        for body, now in inside.items():
            before = self.inside.get(body, ())
            self._note("trigger_entered", body, now, before)
            self._note("trigger_exited", body, before, now)
        self.inside = inside
        self._publish()

    def _volumes_around(self, body: str, cylinder: Cylinder) -> tuple[str, ...]:
        if self._tested.get(body) == cylinder:
            return self.inside[body]
        centre, reach = cylinder.centre, cylinder.half_height + cylinder.radius
        return tuple(
            id
            for id, box in self._active.items()
            # A retail map has many volumes, and most are far away.
            if math.dist(centre, box.centre) <= reach + math.hypot(*box.half_extents)
            and cylinder.overlaps_box((box.centre, box.rotation), box.half_extents)
        )

    def _note(self, event: str, body: str, ids: Sequence[str], others: Sequence[str]) -> None:
        """An event for each of `ids` that is not among `others`, unless its volume has gone."""
        changed = (id for id in ids if id not in others and id in self._active)
        self._events += [(event, body, self._active[id]) for id in changed]

    def _player_cylinder(self) -> Cylinder:
        rig = self._player.skater.rig
        if not rig.ragdoll:
            return self._shape.cylinder(self._player.position, _STANDING_HEAD_M)
        states = rig.states()
        head, hips, left, right = (
            member_state(PARTS[part], states).position for part in (HEAD, HIPS, *FEET)
        )
        feet = v.lerp(left, right, 0.5)
        up = v.normalized(v.sub(hips, feet), v.UP)
        return self._shape.cylinder(feet, math.dist(head, feet), up)

    def _admit_stand_in(self) -> None:
        if not self.host.map.triggers:
            self.reporter.approximate(_NO_MAP_VOLUMES)

    def after_snapshot(self) -> None:
        while self._events:
            event, body, volume = self._events.pop(0)
            self.host.send_event(
                event,
                body=body,
                volume=volume.id,
                volume_name=volume.name,
                group=volume.group,
                instance_id=volume.instance_id,
                link_guid=volume.link_guid,
            )

    def release(self, mod: str) -> None:
        for key in list(self._tracked.of(mod)):
            self._untrack(mod, key)
        super().release(mod)
        self._switched_off = {id: by for id, by in self._switched_off.items() if by != mod}
        if self._shape_owner == mod:
            self._shape, self._shape_owner = _RETAIL_SHAPE, None
        self.list_volumes()

    def change_world(self) -> None:
        super().change_world()
        self._enter_map()

    def describe(self, mod: str) -> dict[str, Any]:
        boxes = {key: _row(box, self.inside, True) for key, box in self.boxes.of(mod).items()}
        return {"triggers": boxes} if boxes else {}


def _snapshot(volumes: Sequence[TriggerVolume], inside: Inside, off: frozenset[str]) -> object:
    rows = [_row(volume, inside, volume.id not in off) for volume in volumes]
    return {"volumes": rows, "bodies": inside}


def _row(volume: TriggerVolume, inside: Inside, enabled: bool) -> dict[str, Any]:
    axes = [v.rotate(volume.rotation, axis) for axis in (v.LEFT, v.UP, v.FORWARD)]
    x, y, z = (
        v.dot((abs(a), abs(b), abs(c)), volume.half_extents) for a, b, c in zip(*axes, strict=True)
    )
    return {
        "id": volume.id,
        "name": volume.name,
        "group": volume.group,
        "source": "mod" if volume.owner else "map",
        "owner": volume.owner,
        "instance_id": volume.instance_id,
        "link_guid": volume.link_guid,
        "center": f32s(volume.centre),
        "axes": [f32s(axis) for axis in axes],
        "rotation": f32s(volume.rotation),
        "half_extents": f32s(volume.half_extents),
        "fatness": 0.0,
        "aabb_min": f32s(v.sub(volume.centre, (x, y, z))),
        "aabb_max": f32s(v.add(volume.centre, (x, y, z))),
        "enabled": enabled,
        "inside": [body for body in sorted(inside) if volume.id in inside[body]],
    }
