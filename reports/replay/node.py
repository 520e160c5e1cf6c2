"""A node of the replay's scene."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ...base.geometry.transforms import Array
from ...base.gltf.scene import PBR, Material, Primitive
from ...sim.recording.frame import Actor
from ...sim.recording.replay import RecordedActor
from .keys import Keys

Layer = Literal["model", "ground", "water", "collider", "tag", "camera", "light"]
STEPPED = ("shown", "drawn")
"""The channels that jump from key to key. The others blend."""


@dataclass(eq=False)
class ReplayNode:
    """A node with its keyframes and its geometry."""

    name: str
    channels: dict[str, Keys] = field(default_factory=dict)
    """glTF's `translation`, `rotation` and `scale`, and an actor's other channels."""
    primitives: list[Primitive] = field(default_factory=list)
    outline: Array | None = None
    """Lines, as pairs of rows."""
    layer: Layer = "model"
    children: list["ReplayNode"] = field(default_factory=list)
    actor: Actor | RecordedActor | None = None

    def walk(self) -> Iterator["ReplayNode"]:
        """This node and all below it, parents first."""
        found = [self]
        for node in found:
            yield node
            found += node.children


def paint(colour: tuple[float, ...], **fields: object) -> Material:
    """A plain material of one colour."""
    pbr = {"baseColorFactor": list(colour), "metallicFactor": 0.0, "roughnessFactor": 0.7}
    return Material({PBR: pbr, **({"alphaMode": "BLEND"} if colour[3] < 1 else {}), **fields})
