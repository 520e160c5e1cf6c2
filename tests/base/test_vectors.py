import numpy as np
from pytest import approx
from scipy.spatial.transform import Rotation

from skatemod.base.geometry import vectors as v


def test_quaternions_agree_with_scipy():
    random = np.random.default_rng(3)
    for _ in range(50):
        a, b = (v.unit_quat(tuple(random.normal(size=4))) for _ in range(2))
        point, origin = (tuple(random.normal(size=3)) for _ in range(2))
        first, second = Rotation.from_quat(a), Rotation.from_quat(b)
        assert v.rotate(v.compose(a, b), point) == approx((first * second).apply(point))
        assert v.rotation_vector(a) == approx(first.as_rotvec())
        assert v.to_local((origin, a), v.to_world((origin, a), point)) == approx(point)
        halfway = first * (first.inv() * second) ** 0.5
        assert v.rotate(v.nlerp(a, b, 0.5), point) == approx(halfway.apply(point))


def test_heading_and_tilt():
    assert v.rotate(v.from_heading(np.pi / 2), v.FORWARD) == approx(v.LEFT)
    leaning = v.compose(v.from_heading(-2), v.axis_angle((0, 0, 7), np.radians(40)))
    assert (v.heading_of(leaning), v.tilt_degrees(leaning)) == approx((-2, 40))
