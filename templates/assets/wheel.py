"""A spoked wheel, and the paints that go with it."""

from ...base.gltf.builders import lathe, rounded_box
from ...base.gltf.scene import Primitive
from .painted import Paint

STEEL = Paint("steel", (0.6, 0.62, 0.66), roughness=0.3, metallic=0.8)
RUBBER = Paint("rubber", (0.014, 0.014, 0.016), roughness=0.95)
GOLD = Paint("gold", (0.95, 0.55, 0.04), roughness=0.35, metallic=0.4)


def wheel_shapes(radius: float, half_width: float = 0.48) -> dict[Paint, list[Primitive]]:
    """A wheel's solids, centred on the origin, with its axle along X.

    `half_width` is a share of the radius.
    """
    half, rim = half_width * radius, 0.6 * radius
    wall = [(0.8 * half, rim), (half, 0.74 * radius), (half, 0.88 * radius), (0.72 * half, radius)]
    tyre = [*wall, *((-x, r) for x, r in reversed(wall)), wall[0]]
    inner, outer = 0.86 * rim, 1.04 * rim
    lip = 0.9 * half
    barrel = [(lip, inner), (lip, outer), (-lip, outer), (-lip, inner), (lip, inner)]
    spoke = rounded_box((1.5 * half, 0.24 * rim, 0.9 * rim), 0.008).moved(z=0.5 * rim)
    hub = [(-half, 0.16 * rim), (-lip, 0.3 * rim), (lip, 0.3 * rim), (half, 0.16 * rim)]
    return {
        RUBBER: [lathe(tyre)],
        GOLD: [lathe(barrel), *(spoke.turned("x", angle) for angle in range(0, 360, 60))],
        STEEL: [lathe(hub, sides=12)],
    }
