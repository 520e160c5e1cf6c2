"""Finding the road wheels and the axes by geometry."""

import numpy as np
import pytest

from skatemod.base.errors import SkatemodError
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
    rotation,
    scanned_car,
    scramble,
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


@pytest.mark.parametrize("roll", [0, 90, 180, 270])
def test_a_racer_no_taller_than_its_wheels_is_the_right_way_up(find, roll):
    turn = rotation(Z, roll)
    tub, cowl = box((-0.5, 0.2, -1.7), (0.5, 0.45, 1.8)), box((-0.2, 0.4, -0.6), (0.2, 0.68, 0.2))

    found = find(model(*(moved(shape, turn=turn) for shape in [tub, cowl, *wheels()])))

    assert axes(found)[0] == axis_name(turn @ Y)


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


@pytest.mark.parametrize("side", [(-1.1, -0.8), (-1.1, -0.55), (1.1, -0.1)], ids=str)
def test_a_sidecar_in_any_axes(find, side):
    x, z = side
    turn = quarter_turn(np.random.default_rng(round(-100 * z)))
    places = np.array([(0, RADIUS, 0.8), (0, RADIUS, -0.8), (x, RADIUS, z)])
    bike = box((-0.15, 0.3, -0.4), (0.15, 0.9, 0.4))
    tub = moved(box((-0.3, 0.2, -0.9), (0.3, 0.7, 0.7)), (x / 2, 0, 0))
    shapes = [bike, tub, *(moved(cylinder(), place) for place in places)]

    found = find(model(*(moved(shape, turn=turn) for shape in shapes)))

    assert_wheels(found, places @ turn.T, ordered=False)
    assert axes(found)[0] == axis_name(turn @ Y)
    assert found.stance.origin @ turn @ X == pytest.approx(x / 2, abs=1e-4)
