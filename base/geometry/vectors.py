"""Vectors, quaternions and affine transforms as plain tuples. `transforms` works on arrays.

Y is up, heading 0 faces +Z, and a quaternion is (x, y, z, w).
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

Vec3 = tuple[float, float, float]
Quat = tuple[float, float, float, float]
Pose = tuple[Vec3, Quat]

ZERO: Vec3 = (0.0, 0.0, 0.0)
LEFT: Vec3 = (1.0, 0.0, 0.0)
UP: Vec3 = (0.0, 1.0, 0.0)
DOWN: Vec3 = (0.0, -1.0, 0.0)
FORWARD: Vec3 = (0.0, 0.0, 1.0)
IDENTITY: Quat = (0.0, 0.0, 0.0, 1.0)


def add(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def sub(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def scale(v: Vec3, factor: float) -> Vec3:
    return (v[0] * factor, v[1] * factor, v[2] * factor)


def add_scaled(a: Vec3, b: Vec3, factor: float) -> Vec3:
    """a + b * factor."""
    return (a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor)


def multiply(a: Vec3, b: Vec3) -> Vec3:
    """The product of each pair of components."""
    return (a[0] * b[0], a[1] * b[1], a[2] * b[2])


def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec3, b: Vec3) -> Vec3:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def length(v: Vec3) -> float:
    return math.hypot(*v)


def normalized(v: Vec3, fallback: Vec3 = ZERO) -> Vec3:
    """`v` at length 1, or `fallback` when it has no direction."""
    size = math.hypot(*v)
    return (v[0] / size, v[1] / size, v[2] / size) if size > 1e-12 else fallback


def lerp(a: Vec3, b: Vec3, t: float) -> Vec3:
    return add_scaled(a, sub(b, a), t)


def bounds(points: Iterable[Vec3]) -> tuple[Vec3, Vec3]:
    """The lowest and the highest corner of the box around `points`."""
    xs, ys, zs = zip(*points, strict=True)
    return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))


def rotate(q: Quat, v: Vec3) -> Vec3:
    x, y, z, w = q
    vx, vy, vz = v
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    return (
        vx + w * tx + y * tz - z * ty,
        vy + w * ty + z * tx - x * tz,
        vz + w * tz + x * ty - y * tx,
    )


def inverse(q: Quat) -> Quat:
    return (-q[0], -q[1], -q[2], q[3])


def unrotate(q: Quat, v: Vec3) -> Vec3:
    return rotate(inverse(q), v)


def compose(a: Quat, b: Quat) -> Quat:
    """The rotation `b` followed by the rotation `a`."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def unit_quat(q: Quat) -> Quat:
    size = math.hypot(*q)
    return (q[0] / size, q[1] / size, q[2] / size, q[3] / size) if size > 1e-12 else IDENTITY


def axis_angle(axis: Vec3, angle_rad: float) -> Quat:
    x, y, z = scale(normalized(axis), math.sin(angle_rad / 2))
    return (x, y, z, math.cos(angle_rad / 2))


def rotation_between(a: Vec3, b: Vec3) -> Quat:
    """The smallest rotation from one unit vector to another, which is not its opposite."""
    return unit_quat((*cross(a, b), 1 + dot(a, b)))


def rotation_vector(q: Quat) -> Vec3:
    """The axis of `q` times its angle, the short way round."""
    x, y, z, w = q if q[3] >= 0 else (-q[0], -q[1], -q[2], -q[3])
    return scale(normalized((x, y, z)), 2 * math.atan2(math.hypot(x, y, z), w))


def from_heading(heading_rad: float) -> Quat:
    return (0.0, math.sin(heading_rad / 2), 0.0, math.cos(heading_rad / 2))


def heading_of(q: Quat) -> float:
    x, _, z = rotate(q, FORWARD)
    return math.atan2(x, z)


def tilt_degrees(q: Quat) -> float:
    """The angle between the body's up and the world's."""
    return math.degrees(math.acos(max(-1.0, min(1.0, rotate(q, UP)[1]))))


def to_world(pose: Pose, local_point: Vec3) -> Vec3:
    return add(pose[0], rotate(pose[1], local_point))


def to_local(pose: Pose, world_point: Vec3) -> Vec3:
    return unrotate(pose[1], sub(world_point, pose[0]))


def nlerp(a: Quat, b: Quat, t: float) -> Quat:
    """The rotation a share `t` of the way from `a` to `b`, along the shorter arc."""
    sign = math.copysign(1.0, sum(p * q for p, q in zip(a, b, strict=True)))
    x, y, z, w = (p + (sign * q - p) * t for p, q in zip(a, b, strict=True))
    return unit_quat((x, y, z, w))


class Affine(NamedTuple):
    """An affine transform, as its axes and origin."""

    x: Vec3
    y: Vec3
    z: Vec3
    origin: Vec3

    def direction(self, local: Vec3) -> Vec3:
        return add_scaled(add_scaled(scale(self.x, local[0]), self.y, local[1]), self.z, local[2])

    def point(self, local: Vec3) -> Vec3:
        return add(self.origin, self.direction(local))

    def then(self, child: "Affine") -> "Affine":
        """The transform of a child that `child` places within this one."""
        x, y, z = map(self.direction, child[:3])
        return Affine(x, y, z, self.point(child.origin))


NO_TRANSFORM = Affine(LEFT, UP, FORWARD, ZERO)


def affine_from(translation: Vec3, rotation: Quat = IDENTITY, size: Vec3 = (1, 1, 1)) -> Affine:
    x, y, z = (scale(rotate(rotation, NO_TRANSFORM[n]), size[n]) for n in range(3))
    return Affine(x, y, z, translation)
