"""The sandbox template's wheel. It has a radius of 1 m, and the mod scales it."""

from .glb import Part, write_glb
from .wheel import wheel_shapes


def files() -> dict[str, bytes]:
    return {"wheel.glb": write_glb([Part("wheel", wheel_shapes(1.0))])}
