"""What is left out of a model: scenery, other vehicles and helper meshes."""

import numpy as np
import pytest

from skatemod.base.errors import SkatemodError
from support.vehicle_models import (
    assert_wheels,
    ball,
    body,
    box,
    car,
    cylinder,
    hubs,
    join,
    model,
    moved,
    rotation,
    skin,
    wheels,
)

_, Y, Z = np.eye(3)


HILLS = skin(
    [
        np.c_[reach * np.cos(angles), rise * np.sin(3 * angles) - drop, reach * np.sin(angles)]
        for angles in [np.linspace(0, 2 * np.pi, 24, endpoint=False)]
        for reach, rise, drop in [(0, 0, 0), (3, 0, 0), (5, 1, 0), (7, 0.5, 0), (7, 0, 3)]
    ]
)


@pytest.mark.parametrize(
    "scenery",
    [
        box((-9, -0.3, -9), (9, 0, 9)),
        box((-1, 0.01, -2), (1, 0.011, 2)),
        moved(cylinder(3, 0.4), (0, -0.2, 0), rotation(Z, 90)),
        ball(40),
        box((-0.95, 0, -1.9), (0.95, 1.5, 1.8)),
        box((-4, -0.01, -5), (4, 3, 5)),
        join(
            box((-9, -0.01, -9), (9, 0, 9)),
            box((2.5, 0, 0), (2.6, 4, 0.1)),
            box((-6, 0, -3), (-3, 5, 3)),
        ),
        join(*(moved(cylinder(0.6, 1), (x, 0.6, 6)) for x in (-1, 1))),
    ],
    ids=["slab", "shadow", "plinth", "sky", "bounding box", "garage", "street", "barrels"],
)
def test_scenery_is_left_out(find, scenery):
    found = find(model(body(), *wheels(), scenery))

    assert_wheels(found, hubs())
    assert found.scenery.sum() == len(scenery[1])


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize(
    "scenery",
    [
        join(HILLS, box((4, -1, 2), (4.3, 3, 2.3))),
        join(box((-3, -0.3, -3), (3, 0, 3)), box((-3, 0, -3), (-2.8, 2.5, 3))),
    ],
    ids=["hills", "floor and wall"],
)
def test_a_vehicle_is_taken_out_of_its_diorama(find, count, scenery):
    found = find(model(body(0.2 if count == 2 else 0.66), *wheels(count), scenery))

    assert_wheels(found, hubs(count))
    assert found.scenery.sum() == len(scenery[1])


@pytest.mark.parametrize("painted_body", [True, False])
def test_a_plain_convex_skin_is_a_helper_only_over_a_painted_body(find, painted_body):
    file = model(*wheels())
    paint = file.add("materials", pbrMetallicRoughness={"baseColorFactor": [1, 0, 0, 1]})
    shell = join(body(), moved(ball(0.3), (0, 1.2, 0)))
    hull = moved(cylinder(0.85, 3.7, sides=4), turn=rotation(Z, 45) @ rotation(Y, 90))
    file.node(mesh=file.mesh(shell, paint if painted_body else None))
    file.node(mesh=file.mesh(moved(hull, (0, 0.9, 0)), file.add("materials", name="default")))

    assert len(find(file).surface.parts) == (5 if painted_body else 6)


def test_of_two_parked_cars_one_is_taken_whole(find):
    one = join(body(), *wheels())

    found = find(model(one, moved((one[0] * 0.95, one[1]), (2.6, 0, 0))))

    assert_wheels(found, hubs())
    assert found.scenery.sum() == len(one[1])


@pytest.mark.parametrize(
    "helper",
    [
        {"name": "UCX_Body"},
        {"name": "Body-colonly"},
        {"extras": {"data": "collision"}},
        {"name": "Body_LOD1"},
    ],
)
def test_helper_meshes_are_left_out(find, helper):
    file = car()
    file.json["nodes"][0]["name"] = "Body_LOD0"
    file.node(mesh=file.mesh(join(*wheels(4, cylinder(0.4)))), **helper)

    assert_wheels(find(file), hubs())


@pytest.mark.parametrize(("painted_body", "parts"), [(True, 5), (False, 6)])
def test_a_bare_box_is_a_helper_only_beside_a_painted_body(find, painted_body, parts):
    file = model(box((-0.6, 0.3, -1.7), (0.6, 1.4, 1.7)))
    paint = file.add("materials")
    file.node(mesh=file.mesh(body(), paint if painted_body else None))
    for wheel in wheels():
        file.node(mesh=file.mesh(wheel, paint))

    assert len(find(file).surface.parts) == parts


def test_small_round_details_do_not_make_the_body_scenery(find):
    detail = join(body(), *wheels())

    with pytest.raises(SkatemodError, match="no road wheels"):
        find(model(body(), moved((detail[0] * 0.12, detail[1]), (0, 1.3, 0.5))))
