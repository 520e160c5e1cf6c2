import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from support.libraries import evaluate, numbers

PI = math.pi
C1, C2, C3 = 1.70158, 1.70158 * 1.525, 2.70158
C4, C5 = 2 * PI / 3, 2 * PI / 4.5


def out_bounce(t):
    for end, centre, floor in ((1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375)):
        if t < end / 2.75:
            return 7.5625 * (t - centre / 2.75) ** 2 + floor
    return 7.5625 * (t - 2.625 / 2.75) ** 2 + 0.984375


def halves(first, second):
    return lambda t: first(t) if t < 0.5 else second(t)


# Robert Penner's equations in their usual form, which the library does not use.
CLOSED_FORMS = {
    "linear": lambda t: t,
    "in_sine": lambda t: 1 - math.cos(t * PI / 2),
    "out_sine": lambda t: math.sin(t * PI / 2),
    "in_out_sine": lambda t: (1 - math.cos(PI * t)) / 2,
    "in_expo": lambda t: 2 ** (10 * t - 10),
    "out_expo": lambda t: 1 - 2 ** (-10 * t),
    "in_out_expo": halves(lambda t: 2 ** (20 * t - 11), lambda t: 1 - 2 ** (9 - 20 * t)),
    "in_circ": lambda t: 1 - math.sqrt(1 - t**2),
    "out_circ": lambda t: math.sqrt(1 - (t - 1) ** 2),
    "in_out_circ": halves(
        lambda t: (1 - math.sqrt(1 - 4 * t**2)) / 2,
        lambda t: (1 + math.sqrt(1 - (2 - 2 * t) ** 2)) / 2,
    ),
    "in_back": lambda t: C3 * t**3 - C1 * t**2,
    "out_back": lambda t: 1 + C3 * (t - 1) ** 3 + C1 * (t - 1) ** 2,
    "in_out_back": halves(
        lambda t: 2 * t**2 * ((C2 + 1) * 2 * t - C2),
        lambda t: 2 * (t - 1) ** 2 * ((C2 + 1) * (2 * t - 2) + C2) + 1,
    ),
    "in_elastic": lambda t: -(2 ** (10 * t - 10)) * math.sin((10 * t - 10.75) * C4),
    "out_elastic": lambda t: 2 ** (-10 * t) * math.sin((10 * t - 0.75) * C4) + 1,
    "in_out_elastic": halves(
        lambda t: -(2 ** (20 * t - 11)) * math.sin((20 * t - 11.125) * C5),
        lambda t: 2 ** (9 - 20 * t) * math.sin((20 * t - 11.125) * C5) + 1,
    ),
    "in_bounce": lambda t: 1 - out_bounce(1 - t),
    "out_bounce": out_bounce,
    "in_out_bounce": halves(
        lambda t: (1 - out_bounce(1 - 2 * t)) / 2, lambda t: (1 + out_bounce(2 * t - 1)) / 2
    ),
}
for power, family in enumerate(("quad", "cubic", "quart", "quint"), 2):
    CLOSED_FORMS[f"in_{family}"] = lambda t, n=power: t**n
    CLOSED_FORMS[f"out_{family}"] = lambda t, n=power: 1 - (1 - t) ** n
    CLOSED_FORMS[f"in_out_{family}"] = halves(
        lambda t, n=power: 2 ** (n - 1) * t**n, lambda t, n=power: 1 - (2 - 2 * t) ** n / 2
    )


@pytest.fixture(scope="module")
def ease():
    return evaluate('return require("skatemod.actions").ease')


def test_there_are_exactly_the_31_curves(ease):
    assert sorted(ease) == sorted(CLOSED_FORMS)
    assert len(CLOSED_FORMS) == 31


@pytest.mark.parametrize("name", CLOSED_FORMS)
def test_a_curve_matches_its_closed_form(ease, name):
    times = [step / 400 for step in range(1, 400)]
    expected = [CLOSED_FORMS[name](t) for t in times]

    assert [ease[name](t) for t in times] == pytest.approx(expected, abs=1e-12)
    assert [ease[name](t) for t in (-1, 0, 1, 2)] == [0, 0, 1, 1]


call = evaluate(
    """local maths = require("skatemod.math")
    return function(group, name, ...)
      local arguments = { ... }
      for index, argument in ipairs(arguments) do
        if type(argument) == "userdata" then
          arguments[index] = {}
          for item in python.iter(argument) do table.insert(arguments[index], item) end
        end
      end
      return (maths[group] or maths)[name](table.unpack(arguments))
    end"""
)


def lua(dotted, *arguments):
    plain = [a.tolist() if isinstance(a, np.ndarray) else a for a in arguments]
    result = call(*dotted.split("."), *plain)
    return result if isinstance(result, int | float) else numbers(result)


def same_rotation(quaternion, expected):
    return (Rotation.from_quat(quaternion).inv() * expected).magnitude() < 1e-7


vectors = st.lists(st.floats(-3, 3), min_size=3, max_size=3).map(np.array)
rotations = vectors.map(Rotation.from_rotvec)


@given(vectors, vectors, st.floats(-2, 2))
def test_vectors_agree_with_numpy(a, b, t):
    assert lua("vec.add", a, b) == pytest.approx(a + b)
    assert lua("vec.sub", a, b) == pytest.approx(a - b)
    assert lua("vec.scale", a, t) == pytest.approx(a * t)
    assert lua("vec.add_scaled", a, b, t) == pytest.approx(a + b * t)
    assert lua("vec.dot", a, b) == pytest.approx(a @ b)
    assert lua("vec.cross", a, b) == pytest.approx(np.cross(a, b))
    assert lua("vec.distance", a, b) == pytest.approx(np.linalg.norm(a - b))
    assert lua("vec.lerp", a, b, t) == pytest.approx(a + (b - a) * t)


@given(rotations, rotations, vectors)
def test_quaternions_agree_with_scipy(a, b, v):
    assert same_rotation(lua("quat.multiply", a.as_quat(), b.as_quat()), a * b)
    assert same_rotation(lua("quat.inverse", a.as_quat()), a.inv())
    assert same_rotation(lua("quat.from_axis_angle", v, math.hypot(*v)), Rotation.from_rotvec(v))
    assert lua("quat.rotate", a.as_quat(), v) == pytest.approx(a.apply(v), abs=1e-9)
    angle = (a.inv() * b).magnitude()
    assert lua("quat.angle", a.as_quat(), b.as_quat()) == pytest.approx(angle, abs=1e-7)


@given(rotations, vectors, st.floats(-0.5, 1.5), st.sampled_from([1, -1]))
def test_slerp_takes_the_shortest_arc_and_overshoots_along_it(start, turn, t, sign):
    turn = turn / 2  # under half a turn, so it is the shortest
    end = start * Rotation.from_rotvec(turn)

    between = lua("quat.slerp", start.as_quat(), sign * end.as_quat(), t)

    assert same_rotation(between, start * Rotation.from_rotvec(turn * t))


def test_headings_follow_the_game():
    assert lua("vec.from_heading", PI / 2) == pytest.approx([1, 0, 0])
    assert lua("quat.heading", lua("quat.from_heading", -2.5)) == pytest.approx(-2.5)
    look = Rotation.from_quat(lua("quat.look", [1, 2, -2]))
    assert look.apply([0, 0, 3]) == pytest.approx([1, 2, -2])
    assert look.apply([1, 0, 0])[1] == pytest.approx(0)


def test_zero_lengths_never_give_nan():
    assert lua("vec.normalize", [0, 0, 0]) == [0, 0, 0]
    assert lua("quat.normalize", [0, 0, 0, 0]) == [0, 0, 0, 1]
    assert lua("quat.look", [0, 0, 0]) == [0, 0, 0, 1]
    assert [lua(".clamp", value, 0, 1) for value in (-1, 0.5, 2)] == [0, 0.5, 1]
