"""Frames as changes to the scene that one page already has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from ...base.gltf.scene import Json
from ...game.builds import TICKS_PER_SECOND
from ...reports.html.geometry import Geometry
from ...reports.replay.models import PLACEMENT, as_wheels, overridden, rest_placement
from ...reports.replay.node import ReplayNode
from ...reports.replay.rider import limb_poses
from ...reports.replay.scenery import Scenery
from ...sim.recording.frame import NO_OVERRIDE, Actor, ActorId, Frame, HudKey, MeshBuffer

_INDICES_PER_TICK = 1000
"""A buffer that grows is sent again whole, so a large one is sent less often."""

Change = tuple[int, str, Sequence[float]]
"""A node's id, a channel and its new values."""


@dataclass
class _Sent:
    """An actor as the page has it."""

    actor: Actor
    node: ReplayNode
    """Kept so that its meshes stay known to the stream's geometry."""
    id: int
    tick: int
    parts: dict[str, list[tuple[int, np.ndarray]]] = field(default_factory=dict)
    """The id and the rest placement of each node below it, by name."""


class SceneStream:
    """What one page has been sent. Frames may be left out: each update is against the last."""

    def __init__(self, scenery: Scenery, peer: str) -> None:
        self.geometry = Geometry()
        self._scenery, self._peer = scenery, peer
        self._sent: dict[ActorId | None, _Sent] = {}
        self._outdated: list[_Sent] = []
        self._hud: Mapping[HudKey, object] = {}
        self._next_id = 0

    def send_all_again(self) -> None:
        """Call this when a look may have changed under its old name, or time has jumped."""
        self._outdated += self._sent.values()
        self._sent, self._hud = {}, dict.fromkeys(self._hud)

    def update(self, frame: Frame) -> Json:
        """The new nodes, the changed channels and the changed HUD elements."""
        nodes: list[Json] = []
        changes: list[Change] = []
        before, self._sent = self._sent, {}
        for actor in frame.actors:
            if actor.private and actor.peer != self._peer:
                continue
            sent = before.pop(actor.id, None)
            if sent and _has_outgrown(actor, sent, frame.tick):
                self._outdated.append(sent)
                sent = None
            sent = self._sent[actor.id] = sent or self._add(actor, frame.tick, nodes)
            _note_changes(sent, actor, changes)
        gone, self._outdated = [*before.values(), *self._outdated], []
        changes += [(sent.id, "shown", (0,)) for sent in gone]
        update = {"nodes": nodes, "changes": changes, "hud": self._hud_changes(frame)}
        if frame.tick % TICKS_PER_SECOND == 0:
            update["inUse"] = self.geometry.in_use()
        return update

    def _add(self, actor: Actor, tick: int, nodes: list[Json]) -> _Sent:
        node = self._scenery.node_at_rest(actor)
        parent = self._sent.get(actor.parent)
        sent = _Sent(Actor(actor.id, actor.look, {}), node, self._next_id, tick)
        entries = self.geometry.nodes(node, sent.id, parent.id if parent else -1)
        # Old geometry of a buffer would fill the page's memory if it were kept for scrubbing.
        entries[0]["brief"] = isinstance(actor.look, MeshBuffer)
        for id, part in zip(count(sent.id), node.walk()):
            if part is not node:
                sent.parts.setdefault(part.name, []).append((id, rest_placement(part)))
        self._next_id += len(entries)
        nodes += entries
        return sent

    def _hud_changes(self, frame: Frame) -> list[tuple[HudKey, object]]:
        hud = {key: value for key, value in frame.hud.items() if key[0] == self._peer}
        before, self._hud = self._hud, hud
        changed = [(key, value) for key, value in hud.items() if value != before.get(key)]
        return changed + [(key, None) for key in before.keys() - hud.keys()]


def _has_outgrown(actor: Actor, sent: _Sent, tick: int) -> bool:
    """Whether a mesh buffer has triangles that the page lacks, and it is time to send them."""
    if not isinstance(actor.look, MeshBuffer):
        return False
    indices = len(actor.look.indices) // 3 * 3
    known = sum(primitive.triangles.size for primitive in sent.node.primitives)
    return indices > known and tick - sent.tick > indices // _INDICES_PER_TICK


def _note_changes(sent: _Sent, actor: Actor, changes: list[Change]) -> None:
    before, sent.actor = sent.actor, actor
    for channel, values in actor.channels.items() if actor.channels != before.channels else ():
        if values == before.channels.get(channel):
            continue
        if channel == "pose":
            changes += (sent.id, "translation", values[:3]), (sent.id, "rotation", values[3:])
        elif channel == "joints":
            for id, pose in enumerate(limb_poses(values), sent.id + 1):
                changes += (id, "translation", pose[:3]), (id, "rotation", pose[3:])
        else:
            changes.append((sent.id, channel, values))
    if actor.wheels != before.wheels:
        _place_parts(sent, actor.wheels, True, changes)
    if actor.overrides != before.overrides:
        overrides = {**dict.fromkeys(before.overrides, NO_OVERRIDE), **actor.overrides}
        _place_parts(sent, overrides, False, changes)


def _place_parts(
    sent: _Sent, moves: Mapping[str, Sequence[float]], are_wheels: bool, changes: list[Change]
) -> None:
    rows = [(*part, values) for name, values in moves.items() for part in sent.parts.get(name, ())]
    if rows:
        ids, rest, values = zip(*rows, strict=True)
        placed = (as_wheels if are_wheels else overridden)(np.array(rest), np.array(values))
        for channel, column in zip(PLACEMENT, placed, strict=True):
            changes += [(id, channel, row) for id, row in zip(ids, column.tolist(), strict=True)]
