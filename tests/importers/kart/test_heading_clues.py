"""One model for each clue to the front. Its two ends are otherwise alike, and its front is +Z."""

import numpy as np
import pytest

from skatemod.importers.kart.detect import heading, recognise
from support.gltf_files import GltfFile
from support.vehicle_models import RADIUS, axes, box, cylinder, moved, rotation, skin

GREY, RED, PALE, DARK = (0.3, 0.3, 0.3), (0.8, 0.02, 0.02), (1, 1, 0.8), (0.01, 0.01, 0.02)
X, Y = (1, 0, 0), (0, 1, 0)
BODY = box((-0.6, 0.3, -1.8), (0.6, 1.1, 1.8))


def axle(z, radius=RADIUS, steered=0):
    wheel = cylinder(radius)
    return [moved(wheel, (x, radius, z), rotation(Y, steered)) for x in (0.8, -0.8)]


def hull(*sections):
    """A body through cross-sections, each a (z, half width, height)."""
    rings = [np.array([(-x, 0.3, z), (x, 0.3, z), (x, y, z), (-x, y, z)]) for z, x, y in sections]
    caps = [np.tile(ring.mean(axis=0), (4, 1)) for ring in (rings[0], rings[-1])]
    return skin([caps[0], *rings, caps[1]])


def vehicle(*shapes, body=BODY, axles=None, panel=None, named=None):
    """`panel` is the (colour, z) of a plate on one end, and `named` the (name, z) of a bumper."""
    file = GltfFile()

    def add(shape, colour=GREY, **fields):
        paint = file.add("materials", pbrMetallicRoughness={"baseColorFactor": [*colour, 1]})
        file.node(mesh=file.mesh(shape, paint), **fields)

    for shape in (body, *shapes, *(axles or [*axle(1.2), *axle(-1.2)])):
        add(shape)
    if panel:
        colour, z = panel
        add(box((-0.5, 0.8, z - 0.002), (0.5, 1, z + 0.002)), colour)
    if named:
        name, z = named
        add(box((-0.5, 0.4, z - 0.1), (0.5, 0.5, z + 0.1)), name=name)
    return file


STEERING_WHEEL = moved(cylinder(0.18, 0.03), (0, 0.8, 0), rotation(X, 25) @ rotation(Y, 90))
SPARE_WHEEL = moved(cylinder(), (0, 0.7, -1.6), rotation(Y, 90))
MIRRORS = [box((x - 0.2, 0.9, 0.7), (x + 0.2, 1, 0.8)) for x in (0.75, -0.75)]
BED_WALLS = [box((x - 0.07, 0.7, -1.8), (x + 0.07, 1.1, 0)) for x in (0.55, -0.55)]
CAB = box((-0.6, 0.7, 0), (0.6, 1.1, 1.8))
WING = [box((-0.6, 1.3, -1.8), (0.6, 1.35, -1.45)), box((-0.05, 1, -1.7), (0.05, 1.3, -1.6))]
WINDSCREEN = hull(
    (-1.8, 0.6, 0.9), (-0.4, 0.6, 0.9), (-0.4, 0.6, 1.4), (0.5, 0.6, 0.9), (1.8, 0.6, 0.9)
)

MODELS = {
    "the parts' names": (vehicle(named=("FrontBumper", 1.7)), 2.5),
    "red lamps": (vehicle(panel=(RED, -1.8)), 2.92),
    "pale lamps": (vehicle(panel=(PALE, 1.8)), 0.97),
    "the lower nose": (vehicle(body=hull((-1.8, 0.6, 1.1), (1.8, 0.6, 0.8))), 0.79),
    "the windscreen": (vehicle(body=WINDSCREEN), 1.82),
    "the larger rear wheels": (vehicle(axles=[*axle(1.2), *axle(-1.2, 0.4)]), 1.33),
    "the axles' layout": (vehicle(axles=[*axle(1.2), *axle(-0.4), *axle(-1.2)]), 0.95),
    "the steered wheels": (vehicle(axles=[*axle(1.2, steered=15), *axle(-1.2)]), 3.35),
    "the longer rear overhang": (vehicle(axles=[*axle(1.4), *axle(-0.9)]), 0.35),
    "the glass": (vehicle(panel=(DARK, 1.8)), 0.96),
    "the narrower nose": (vehicle(body=hull((-1.8, 0.6, 1.1), (1.8, 0.35, 1.1))), 0.44),
    "the rear wing": (vehicle(*WING), 1.01),
    "the steering wheel": (vehicle(STEERING_WHEEL), 2.5),
    "the spare wheel": (vehicle(SPARE_WHEEL), 1.33),
    "the mirrors or handlebars": (vehicle(*MIRRORS), 1.48),
    "the load bed": (vehicle(*BED_WALLS, CAB, body=box((-0.6, 0.3, -1.8), (0.6, 0.7, 1.8))), 1.5),
}
"""For each clue, its model and the vote that it casts there, pinned so that no weight drifts."""


def test_every_clue_has_a_model():
    assert MODELS.keys() == heading.CLUES.keys()


@pytest.mark.parametrize(("degrees", "front"), [(90, "+X"), (-90, "-X")])
@pytest.mark.parametrize("clue", MODELS)
def test_a_clue_finds_the_front(find, monkeypatch, clue, degrees, front):
    """The model lies along X, where glTF's own forward axis is no help."""
    votes = {}

    def weigh_and_keep(seen):
        votes.update(heading.weigh_clues(seen))
        return votes

    monkeypatch.setattr(recognise, "weigh_clues", weigh_and_keep)
    file, vote = MODELS[clue]
    half = np.radians(degrees) / 2
    for node in file.json["nodes"]:
        node["rotation"] = [0, np.sin(half), 0, np.cos(half)]

    found = find(file)

    assert axes(found) == ("+Y", front)
    assert clue in found.decisions["forward"].reason
    assert abs(votes[clue]) == pytest.approx(vote, rel=0.03)
