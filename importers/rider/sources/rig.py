"""A file's nodes, skins and animations, whatever its format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ....base.errors import SkatemodError
from ....base.geometry.transforms import Array

Y_UP = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True)
class SourceAnimation:
    """One animation. Its times count from its first key."""

    name: str
    seconds: float
    sample: Callable[[Sequence[int], Array], Array]
    """For nodes and times, (times, nodes, 4, 4): each node as its parent sees it."""
    markers: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class SourceRig:
    file: str
    names: list[str]
    parents: list[int]
    """-1 for a root."""
    local: Array
    """Where the file leaves each node when nothing plays."""
    skins: list[dict[int, Array]]
    """For each skin, where its joints were when it was bound."""
    takes: list[SourceAnimation]
    up: Array = field(default_factory=Y_UP.copy)
    unit_m: float = 1.0

    @cached_property
    def joints(self) -> frozenset[int]:
        return frozenset(joint for skin in self.skins for joint in skin)

    def is_bone(self, node: int) -> bool:
        """Whether a node is a skin's joint, or is above or below one."""
        return node in self.armature or not self.joints.isdisjoint(self.lineage(node))

    @cached_property
    def armature(self) -> frozenset[int]:
        """The joints and all above them; with no skin, every node."""
        nodes = frozenset(node for joint in self.joints for node in self.lineage(joint))
        return nodes or frozenset(range(len(self.names)))

    def lineage(self, node: int) -> list[int]:
        """From the root down to `node`."""
        nodes = [node]
        while self.parents[nodes[-1]] >= 0:
            nodes.append(self.parents[nodes[-1]])
        return nodes[::-1]

    def world(self, nodes: Sequence[int]) -> Array:
        return self._chained(nodes, lambda needed: self.local[needed])

    def animated(self, take: SourceAnimation, nodes: Sequence[int], times: Array) -> Array:
        return self._chained(nodes, lambda needed: take.sample(needed, times))

    def unusable(self, complaint: str, help: str) -> SkatemodError:
        return SkatemodError(f"{self.file}: {complaint}", help)

    def _chained(self, nodes: Sequence[int], local_of: Callable[[list[int]], Array]) -> Array:
        needed = list(dict.fromkeys(above for node in nodes for above in self.lineage(node)))
        world: dict[int, Array] = {}
        for node, local in zip(needed, np.moveaxis(local_of(needed), -3, 0), strict=True):
            parent = self.parents[node]
            world[node] = local if parent < 0 else world[parent] @ local
        return np.stack([world[node] for node in nodes], axis=-3)
