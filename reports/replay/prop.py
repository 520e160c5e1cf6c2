"""A node of the replay's scene."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ...importers.models.scene import PBR, Array, Material, Primitive
from ...sim.recording.replay import Actor
from .keys import Keys

Layer = Literal["model", "ground", "water", "collider"]
STEPPED = ("shown", "drawn")
"""The channels that jump from key to key. The others blend."""


@dataclass(eq=False)
class Prop:
    name: str
    channels: dict[str, Keys] = field(default_factory=dict)
    """glTF's `translation`, `rotation` and `scale`, and an actor's other channels."""
    primitives: list[Primitive] = field(default_factory=list)
    outline: Array | None = None
    """Lines, as pairs of rows."""
    layer: Layer = "model"
    children: list["Prop"] = field(default_factory=list)
    actor: Actor | None = None

    def walk(self) -> Iterator["Prop"]:
        """This prop and all below it, parents first."""
        found = [self]
        for prop in found:
            yield prop
            found += prop.children


def paint(colour: tuple[float, ...], **fields: object) -> Material:
    pbr = {"baseColorFactor": list(colour), "metallicFactor": 0.0, "roughnessFactor": 0.7}
    return Material({PBR: pbr, **({"alphaMode": "BLEND"} if colour[3] < 1 else {}), **fields})
