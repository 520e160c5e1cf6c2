import numpy as np
import pytest

from skatemod.game.errors import SkatemodError
from support.vehicle_models import (
    RADIUS,
    WIDTH,
    assert_wheels,
    axes,
    axis_name,
    ball,
    body,
    box,
    car,
    cylinder,
    hubs,
    join,
    lathe,
    model,
    moved,
    quarter_turn,
    recognised,
    rotation,
    scanned_car,
    scramble,
    skin,
    wheels,
)

X, Y, Z = np.eye(3)
TYRE = lathe(
    [(-0.12, 0.2), (-0.12, 0.33), (-0.09, RADIUS), (0.09, RADIUS), (0.12, 0.33), (0.12, 0.2)]
)
RIM = moved(cylinder(0.21, 0.2), (0.05, 0, 0))
NUTS = join(
    *(
        moved(box((0.15, 0.08, 0), (0.17, 0.1, 0.02)), turn=rotation(X, a))
        for a in range(0, 360, 72)
    )
)


HILLS = skin(
    [
        np.c_[reach * np.cos(angles), rise * np.sin(3 * angles) - drop, reach * np.sin(angles)]
        for angles in [np.linspace(0, 2 * np.pi, 24, endpoint=False)]
        for reach, rise, drop in [(0, 0, 0), (3, 0, 0), (5, 1, 0), (7, 0.5, 0), (7, 0, 3)]
    ]
)


@pytest.fixture
def find(tmp_path):
    return lambda file, **flags: recognised(file.save(tmp_path / "model.glb"), **flags)


def counts(found):
    return [int(wheel.triangles.sum()) for wheel in found.wheels]


@pytest.mark.parametrize("count", [2, 3, 4, 6, 8])
@pytest.mark.parametrize("seed", range(2))
def test_any_layout_in_any_axes_and_units(find, count, seed):
    random = np.random.default_rng([count, seed])
    turn, scale = quarter_turn(random), random.choice([0.001, 1, 39.37, 100, 1000])
    file = car(count)
    scramble(file.json, turn * scale)

    found = find(file)

    assert_wheels(found, hubs(count) @ turn.T * scale, RADIUS * scale)
    assert axes(found) == (axis_name(turn @ Y), axis_name(turn @ Z))


def test_a_model_parked_at_an_angle_is_straightened(find):
    turn = rotation(Y, 31) @ rotation(X, 7)
    file = car()
    scramble(file.json, turn)

    found = find(file)

    assert_wheels(found, hubs() @ turn.T)
    assert np.allclose(found.stance.frame, turn.T, atol=1e-4)
    assert "straightened" in found.warnings[0]


def test_diagonal_wheels_of_a_square_vehicle_are_no_axle(find):
    places = [(x, RADIUS, z) for z in (0.9, -0.9) for x in (0.9, -0.9)]

    found = find(model(body(), *(moved(cylinder(), place) for place in places)))

    assert_wheels(found, places)
    assert np.array_equal(found.stance.frame, np.eye(3))


@pytest.mark.parametrize("merge", [False, True])
def test_tyre_rim_and_nuts_are_one_wheel_and_the_calliper_stays(find, merge):
    calliper = moved(cylinder(0.09, 0.05, sides=4), (0, 0.15, 0.1))
    shapes = [body(), *(s for part in (TYRE, RIM, NUTS, calliper) for s in wheels(4, part))]

    found = find(model(join(*shapes)) if merge else model(*shapes))

    assert_wheels(found, hubs())
    assert counts(found) == [len(join(TYRE, RIM, NUTS)[1])] * 4


def test_wheels_joined_by_their_axle_leave_the_rod_behind(find):
    inner, outer = 0.8 - WIDTH / 2, 0.8 + WIDTH / 2
    half = [(inner, 0.04), (inner, RADIUS), (outer, RADIUS), (outer, 0)]
    axle = lathe([(-x, r) for x, r in reversed(half)] + half)

    found = find(model(body(), *(moved(axle, hub * (0, 1, 1)) for hub in hubs()[::2])))

    assert_wheels(found, hubs())
    assert counts(found) == [3 * 32] * 4


@pytest.mark.parametrize("sides", [6, 8, 24])
def test_wheels_welded_to_the_body(find, sides):
    shell = body()
    struts = [
        (np.array([*wheel[0][sides : sides + 2], shell[0][7]]), np.array([[0, 1, 2]]))
        for wheel in wheels(4, cylinder(sides=sides))
    ]

    found = find(model(join(shell, *struts, *wheels(4, cylinder(sides=sides)))))

    assert len(found.surface.islands) == 1
    assert_wheels(found, hubs())
    assert counts(found) == [len(cylinder(sides=sides)[1])] * 4


@pytest.mark.parametrize("seed", range(2))
def test_wheels_melted_into_a_scan(find, seed):
    turn = quarter_turn(np.random.default_rng(seed))

    found = find(model(moved(scanned_car(), turn=turn)))

    assert_wheels(found, hubs() @ turn.T)


def test_round_knobs_on_a_scan_do_not_tip_it_onto_them(find):
    scan = scanned_car()
    places = [(x, y, z) for x in (0.5, -0.5) for y, z in ((1.7, 0.2), (0.95, 1.9))]
    knobs = [moved(cylinder(0.12, 0.1), place) for place in places]
    struts = [(np.array([*knob[0][16:18], scan[0][0]]), np.array([[0, 1, 2]])) for knob in knobs]

    assert_wheels(find(model(join(scan, *knobs, *struts))), hubs())


def test_a_scan_with_only_wheel_arches_has_no_wheels(find):
    with pytest.raises(SkatemodError, match="no road wheels"):
        find(model(scanned_car(with_wheels=False)))


def test_loose_tread_blocks_count_towards_the_radius(find):
    block = box((-0.1, 0.29, -0.02), (0.1, RADIUS, 0.02))
    wheel = join(cylinder(0.3), *(moved(block, turn=rotation(X, a)) for a in range(0, 360, 20)))

    found = find(model(join(body(), *wheels(4, wheel))))

    assert_wheels(found, hubs())
    assert counts(found) == [len(wheel[1])] * 4


def test_twin_tyres_are_one_wheel(find):
    twin = join(*(moved(cylinder(width=0.11), (x, 0, 0)) for x in (-0.07, 0.07)))

    assert_wheels(find(model(body(), *wheels()[:2], *wheels(4, twin)[2:])), hubs())


def test_steered_wheels_are_found_and_show_the_front(find):
    steered = wheels(4, moved(cylinder(), turn=rotation(Y, 30)))

    found = find(model(box((-0.6, 0.3, -1.7), (0.6, 1, 1.8)), *wheels()[:2], *steered[2:]))

    assert_wheels(found, hubs()[::-1])
    assert "steered" in found.decisions["forward"].reason


def test_a_body_wholly_above_large_wheels_is_not_upside_down(find):
    turn = rotation(Z, 180)

    found = find(model(*(moved(s, turn=turn) for s in [moved(body(), (0, 0.5, 0)), *wheels()])))

    assert axes(found) == ("-Y", "+Z")


def test_spares_steering_wheels_helmets_and_lamps_are_not_wheels(find):
    facing_back = rotation(Y, 90)
    decoys = [
        moved(cylinder(), (0, 0.9, -2.02), facing_back),
        *(moved(cylinder(), (x, 1.0, 0.3)) for x in (0.8, -0.8)),
        moved(cylinder(), (0, 1.62, -1), rotation(Z, 90)),
        moved(cylinder(0.18, 0.03), (0.3, 1.1, 0.3), rotation(X, 25) @ facing_back),
        moved(ball(RADIUS), (0, 1.7, 0)),
        *(moved(cylinder(0.1, 0.05), (x, 0.6, 1.82), facing_back) for x in (0.4, -0.4)),
    ]

    found = find(model(body(), *wheels(), *decoys))

    assert_wheels(found, hubs())
    assert found.body.sum() == len(join(body(), *decoys)[1])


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


@pytest.mark.parametrize("roll", [0, 90, 180, 270])
def test_a_racer_no_taller_than_its_wheels_is_the_right_way_up(find, roll):
    turn = rotation(Z, roll)
    tub, cowl = box((-0.5, 0.2, -1.7), (0.5, 0.45, 1.8)), box((-0.2, 0.4, -0.6), (0.2, 0.68, 0.2))

    found = find(model(*(moved(shape, turn=turn) for shape in [tub, cowl, *wheels()])))

    assert axes(found)[0] == axis_name(turn @ Y)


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


def test_more_than_eight_wheels_keeps_the_end_axles(find):
    found = find(car(10))

    assert_wheels(found, np.delete(hubs(10), [4, 5], axis=0))
    assert "10 wheels" in found.warnings[0]


@pytest.mark.parametrize(
    "shapes",
    [
        [],
        wheels()[:1],
        wheels()[::2],
        wheels(4, ball(RADIUS)),
        wheels(4, cylinder(sides=4)),
        [moved(w, (0, 0.55, 0)) for w in wheels()],
    ],
    ids=["none", "one", "one side", "balls", "square", "off the ground"],
)
def test_wheels_are_never_invented(find, shapes):
    with pytest.raises(SkatemodError, match="no road wheels") as refusal:
        find(model(body(), *shapes))

    assert "--wheel NODE" in refusal.value.help


@pytest.mark.parametrize(
    "shapes",
    [
        [
            box((-0.1, -0.9, -0.9), (0.1, 0.9, 0.9)),
            *(moved(cylinder(0.1, 0.1), (0, y, z)) for y in (1, -1) for z in (1, -1)),
        ],
        [
            box((-0.3, -1.1, -1.1), (0.3, 1.1, 1.1)),
            *(
                moved(cylinder(0.15, 0.1, 600), (x, -0.7, z))
                for x in (0.35, -0.35)
                for z in (1, -1)
            ),
        ],
        [
            box((-0.3, -1, -0.8), (0.3, 0, 0.8)),
            moved(cylinder(0.5), (0, 0.45, 0.45)),
            moved(cylinder(0.5), (0, 0.05, -0.5)),
        ],
    ],
    ids=["a drone's motors", "a padlock's rivets", "a camera's reels"],
)
def test_round_parts_of_other_things_are_not_wheels(find, shapes):
    with pytest.raises(SkatemodError, match="no road wheels"):
        find(model(*shapes))


def test_small_round_details_do_not_make_the_body_scenery(find):
    detail = join(body(), *wheels())

    with pytest.raises(SkatemodError, match="no road wheels"):
        find(model(body(), moved((detail[0] * 0.12, detail[1]), (0, 1.3, 0.5))))


def test_named_nodes_are_wheels_even_if_square(find):
    file = model(body(), *wheels(4, box((-0.1, -RADIUS, -RADIUS), (0.1, RADIUS, RADIUS))))

    assert_wheels(find(file, nodes=("#1", "#2", "#3", "#4")), hubs())


def test_a_sidecar_is_not_turned_askew_and_imports_by_its_nodes(find):
    places = [(0.5, RADIUS, 0.8), (-0.6, RADIUS, -0.5), (0.5, RADIUS, -0.8)]
    file = model(box((-0.5, 0.3, -0.9), (0.4, 0.8, 0.9)), *(moved(cylinder(), p) for p in places))

    with pytest.raises(SkatemodError, match="no road wheels"):
        find(file)
    found = find(file, up="Y", forward="Z", nodes=("#1", "#2", "#3"))
    assert_wheels(found, places, ordered=False)


def test_named_nodes_overrule_the_search(find):
    file = model(body(), join(*wheels(6)[:2]), join(*wheels(6)[2:4]), join(*wheels(6)[4:]))
    file.json["nodes"][1]["name"], file.json["nodes"][3]["name"] = "a", "b"

    assert_wheels(find(file, nodes=("a", "b")), hubs(6)[[0, 1, 4, 5]])


def test_wheels_can_be_given_by_place(find):
    file = model(join(body(), *wheels(4, cylinder(sides=5))))
    places = tuple(f"{x},{y},{z},{RADIUS},{WIDTH}" for x, y, z in hubs())

    found = find(file, up="y", forward="+z", at=places)

    assert_wheels(found, hubs())
    assert counts(found) == [30] * 4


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
