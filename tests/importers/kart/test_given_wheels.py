"""The flags that overrule the search."""

import pytest

from skatemod.base.errors import SkatemodError
from support.vehicle_models import (
    RADIUS,
    WIDTH,
    assert_wheels,
    axes,
    body,
    box,
    car,
    cylinder,
    hubs,
    join,
    model,
    moved,
    wheels,
)


def test_named_nodes_are_wheels_even_if_square(find):
    file = model(body(), *wheels(4, box((-0.1, -RADIUS, -RADIUS), (0.1, RADIUS, RADIUS))))

    assert_wheels(find(file, nodes=("#1", "#2", "#3", "#4")), hubs())


def test_named_nodes_overrule_the_search(find):
    file = model(body(), join(*wheels(6)[:2]), join(*wheels(6)[2:4]), join(*wheels(6)[4:]))
    file.json["nodes"][1]["name"], file.json["nodes"][3]["name"] = "a", "b"

    assert_wheels(find(file, nodes=("a", "b")), hubs(6)[[0, 1, 4, 5]])


def test_wheels_can_be_given_by_place(find):
    file = model(join(body(), *wheels(4, cylinder(sides=5))))
    places = tuple(f"{x},{y},{z},{RADIUS},{WIDTH}" for x, y, z in hubs())

    found = find(file, up="y", forward="+z", at=places)

    assert_wheels(found, hubs())
    assert [wheel.triangles.sum() for wheel in found.wheels] == [30] * 4


@pytest.mark.parametrize(("up", "forward"), [("+Y", "-Z"), ("-Y", "+Z")])
def test_given_axes_win(find, up, forward):
    assert axes(find(car(), up=up, forward=forward)) == (up, forward)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"forward": "+X"}, "cannot roll"),
        ({"up": "W"}, "not an axis"),
        ({"up": "Z", "forward": "-Z"}, "same axis"),
        ({"nodes": ("tyre",)}, "no such node"),
        ({"nodes": ("#1",)}, "2 to 8 wheels"),
        ({"at": ("0,0,0,1,1",)}, "needs --up"),
        ({"up": "Y", "forward": "Z", "at": ("0,0,nan,1,1",)}, "is not X,Y,Z"),
        ({"up": "Y", "forward": "Z", "at": ("9,9,9,1,1",)}, "holds none"),
    ],
)
def test_flags_that_cannot_hold_are_explained(find, flags, message):
    with pytest.raises(SkatemodError, match=message):
        find(car(), **flags)


def test_wheels_that_form_no_axles_are_taken_with_the_axes(find):
    places = [(0.5, RADIUS, 0.8), (-0.6, RADIUS, -0.1), (0.1, RADIUS, -0.8)]
    file = model(box((-0.5, 0.3, -0.9), (0.4, 0.8, 0.9)), *(moved(cylinder(), p) for p in places))

    found = find(file, up="Y", forward="Z", nodes=("#1", "#2", "#3"))

    assert_wheels(found, places)
