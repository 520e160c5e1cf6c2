"""The sandbox template's wheel. It has a radius of 1 m, and the mod scales it."""

from .painted import painted_glb, painted_node
from .wheel import wheel_shapes


def files() -> dict[str, bytes]:
    return {"wheel.glb": painted_glb([painted_node("wheel", wheel_shapes(1.0))])}
