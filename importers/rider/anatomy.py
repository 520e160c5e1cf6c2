"""Finds a human body in a skeleton by its shape, for when the bones' names do not help."""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from ...base.geometry.transforms import Array, unit
from .names import ARM, LEG, SIDES, bone_named, side_named
from .sources.rig import SourceRig

_MAX_NODES = 1000
_MAX_BRANCHES = 30
_MAX_ASYMMETRY = 0.1
"""How much a limb's bones may differ from its twin's, as a share of their length."""


class _Limb(NamedTuple):
    nodes: list[int]
    """From its fork to its farthest tip."""
    at: int
    """Where its two long bones begin."""
    lengths: Array
    """From the fork to the first of them, and of both."""

    @property
    def joints(self) -> list[int]:
        return self.nodes[self.at : self.at + 3]


class _Pair(NamedTuple):
    fork: int
    limbs: tuple[_Limb, _Limb]

    @property
    def length(self) -> float:
        return float(self.limbs[0].lengths[1:].sum())


def bones_by_shape(rig: SourceRig) -> dict[str, int]:
    """The hips, the head and the limbs' bones; nothing unless the rig stands like a person."""
    nodes = sorted(rig.armature)
    if not 0 < len(nodes) <= _MAX_NODES:
        return {}
    places = rig.world(nodes)[:, :3, 3]
    return _Tree(rig, dict(zip(nodes, places, strict=True))).body()


class _Tree:
    def __init__(self, rig: SourceRig, places: dict[int, Array]) -> None:
        self._rig, self._places = rig, places
        self._children: dict[int, list[int]] = {node: [] for node in places}
        self._reach: dict[int, float] = {}
        """From a node's parent to its farthest tip."""
        for node in sorted(places, key=lambda node: -len(rig.lineage(node))):
            self._reach[node] = max((self._reach[n] for n in self._children[node]), default=0.0)
            if (parent := rig.parents[node]) >= 0:
                self._reach[node] += self._distance(parent, node)
                self._children[parent].append(node)

    def body(self) -> dict[str, int]:
        pairs = sorted(self._pairs(), key=lambda pair: -pair.length)[:2]
        if len(pairs) < 2:
            return {}
        rig = self._rig
        legs, arms = sorted(pairs, key=lambda pair: self._middle(pair, 0) @ rig.up)
        trunk, leg = (self._middle(arms, 0) - self._middle(legs, 0), self._span(legs))
        upright = unit(trunk) @ rig.up > 0.7 and unit(leg) @ rig.up < -0.3
        head = self._head(arms)
        lineages = zip(rig.lineage(legs.fork), rig.lineage(arms.fork), strict=False)
        hips = [one for one, other in lineages if one == other]
        if not (upright and hips) or head is None:
            return {}
        bones = {"HIPS": hips[-1], "HEAD": head}
        left = self._leftward(arms, legs)
        for pair, parts in ((arms, ("SHOULDER", *ARM)), (legs, (None, *LEG, "TOEBASE"))):
            limbs = sorted(pair.limbs, key=lambda limb: -self._places[limb.joints[0]] @ left)
            for side, limb in zip(SIDES, limbs, strict=True):
                nodes = [None, *limb.nodes][limb.at :]
                named = zip(parts, nodes, strict=False)
                bones |= {side + part: node for part, node in named if part and node is not None}
        return bones

    def _pairs(self) -> list[_Pair]:
        pairs = []
        for fork, children in self._children.items():
            limbs = [self._limb(fork, child) for child in children[:_MAX_BRANCHES]]
            for one, other in combinations(filter(None, limbs), 2):
                if np.abs(one.lengths - other.lengths).sum() < _MAX_ASYMMETRY * one.lengths.sum():
                    pairs.append(_Pair(fork, (one, other)))
        return pairs

    def _limb(self, fork: int, start: int) -> _Limb | None:
        nodes = self._chain(start)
        lengths = [self._distance(*ends) for ends in pairwise(nodes[:5])]
        if len(lengths) < 2:
            return None
        at = int(np.minimum(lengths[:-1], lengths[1:]).argmax())
        return _Limb(nodes, at, np.array([self._distance(fork, nodes[at]), *lengths[at : at + 2]]))

    def _chain(self, start: int) -> list[int]:
        nodes = [start]
        while children := self._children[nodes[-1]]:
            nodes.append(max(children, key=self._reach.__getitem__))
        return nodes

    def _head(self, arms: _Pair) -> int | None:
        """The joint after the neck, on the branch that rises highest between the arms."""
        taken = [limb.nodes[0] for limb in arms.limbs]
        necks = [self._chain(n) for n in self._children[arms.fork] if n not in taken]
        if not necks:
            return None
        neck = max(necks, key=lambda nodes: self._places[nodes[:2][-1]] @ self._rig.up)
        return next((n for n in neck if bone_named(self._rig.names[n]) == "HEAD"), neck[:2][-1])

    def _leftward(self, arms: _Pair, legs: _Pair) -> Array:
        """The body's left: from the bones' names, else from the toes' direction, else glTF's +X."""
        places, middle = self._places, self._middle(legs, 0)
        joints = [node for limb in (*arms.limbs, *legs.limbs) for node in limb.joints]
        named = np.sum([side_named(self._rig.names[n]) * (places[n] - middle) for n in joints], 0)
        toes = np.sum([places[limb.nodes[-1]] - places[limb.joints[2]] for limb in legs.limbs], 0)
        guesses = (named, np.cross(self._rig.up, toes))
        return next((v for v in guesses if np.linalg.norm(v) > 0.02 * legs.length), np.eye(3)[0])

    def _middle(self, pair: _Pair, joint: int) -> Array:
        return np.mean([self._places[limb.joints[joint]] for limb in pair.limbs], axis=0)

    def _span(self, pair: _Pair) -> Array:
        return self._middle(pair, 2) - self._middle(pair, 0)

    def _distance(self, one: int, other: int) -> float:
        return float(np.linalg.norm(self._places[one] - self._places[other]))
