"""Vehicle models made in code. They face +Z with +Y up and stand on y = 0, in metres."""

import itertools

import numpy as np

from skatemod.importers.kart.choices import Choices, axis_name
from skatemod.importers.kart.detect.recognise import recognise
from skatemod.importers.kart.source import read_source

from .gltf_files import GltfFile

RADIUS, WIDTH = 0.35, 0.24
LAYOUTS = {
    2: [(0, 1.1), (0, -1.1)],
    3: [(0, 1.3), (0.8, -1.2), (-0.8, -1.2)],
    4: [(x, z) for z in (1.3, -1.2) for x in (0.8, -0.8)],
    6: [(x, z) for z in (1.3, -0.5, -1.3) for x in (0.8, -0.8)],
    8: [(x, z) for z in (1.35, 0.45, -0.45, -1.35) for x in (0.8, -0.8)],
    10: [(x, z) for z in (1.6, 0.8, 0, -0.8, -1.6) for x in (0.8, -0.8)],
}


def hubs(count=4):
    return np.array([(x, RADIUS, z) for x, z in LAYOUTS[count]])


def join(*shapes):
    offsets = np.cumsum([0, *(len(vertices) for vertices, _ in shapes)])
    return (
        np.vstack([vertices for vertices, _ in shapes]),
        np.vstack([triangles + at for (_, triangles), at in zip(shapes, offsets, strict=False)]),
    )


def moved(shape, offset=(0, 0, 0), turn=None):
    return (shape[0] if turn is None else shape[0] @ turn.T) + offset, shape[1]


def rotation(axis, degrees):
    cross = np.cross(np.eye(3), axis)
    angle = np.radians(degrees)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def skin(rings):
    """A tube through rings of equally many points."""
    count, sides = len(rings), len(rings[0])
    a = np.arange(count * sides).reshape(count, sides)
    b = np.roll(a, -1, axis=1)
    quads = np.stack([a[:-1], b[:-1], b[1:], a[:-1], b[1:], a[1:]], axis=-1)
    return np.vstack(rings).astype(float), quads.reshape(-1, 3)


def lathe(profile, sides=16):
    """(x, radius) pairs turned about X."""
    angles = np.arange(sides) * 2 * np.pi / sides
    return skin(
        [np.c_[np.full(sides, x), r * np.cos(angles), r * np.sin(angles)] for x, r in profile]
    )


def cylinder(radius=RADIUS, width=WIDTH, sides=16):
    half = width / 2
    return lathe([(-half, 0), (-half, radius), (half, radius), (half, 0)], sides)


def ball(radius):
    angles = np.linspace(0, np.pi, 13)
    return lathe(zip(-radius * np.cos(angles), radius * np.sin(angles), strict=True))


def box(low, high):
    corners = np.array(list(itertools.product(*zip(low, high, strict=True))), float)
    quads = np.array(
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    )
    return corners, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def body(half_width=0.66):
    """An estate car: a low bonnet, a windscreen and a sheer back."""
    side = np.array([(0.3, -1.9), (1.5, -1.9), (1.5, 0.2), (0.9, 0.9), (0.8, 1.8), (0.3, 1.8)])
    middle = np.tile((0.6, 0), (len(side), 1))
    outlines = [
        (-half_width, middle),
        (-half_width, side),
        (half_width, side),
        (half_width, middle),
    ]
    return skin([np.c_[np.full(len(side), x), outline] for x, outline in outlines])


def model(*shapes):
    """Each shape as a node with no name."""
    file = GltfFile()
    for shape in shapes:
        file.node(mesh=file.mesh(shape))
    return file


def wheels(count=4, wheel=None):
    return [moved(wheel or cylinder(), hub) for hub in hubs(count)]


def car(count=4):
    return model(body(0.2 if count == 2 else 0.66), *wheels(count))


def remeshed(field, low, step):
    """The surface where a 3-D grid of values crosses zero, as one blob (surface nets)."""
    inside = field < 0
    sums, counts = np.zeros((*field.shape, 3)), np.zeros(field.shape)
    quads = []
    for axis in range(3):
        along, u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        at = np.argwhere(inside != np.roll(inside, -1, axis))
        here, there = field[*at.T], field[*(at + along).T]
        cells = np.stack([at - u - v, at - v, at, at - u], axis=1)
        for cell in cells.transpose(1, 0, 2):
            sums[*cell.T] += at + along * (here / (here - there))[:, None]
            counts[*cell.T] += 1
        numbers = np.ravel_multi_index(cells.transpose(2, 0, 1), field.shape)
        quads.append(np.where(here[:, None] < 0, numbers, numbers[:, ::-1]))
    used, corners = np.unique(np.vstack(quads), return_inverse=True)
    vertices = sums.reshape(-1, 3)[used] / counts.ravel()[used, None]
    return low + vertices * step, corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def scanned_car(with_wheels=True, step=0.035):
    """Body and wheels melted into one rough skin, as a scan or a generator gives."""
    low = np.array([-1.1, -0.11, -2.1])
    x, y, z = np.meshgrid(
        *map(np.arange, low, (1.1, 1.7, 2.0), [step] * 3), indexing="ij", sparse=True
    )
    roof = np.interp(z, (0.2, 0.9, 1.8), (1.5, 0.9, 0.8))
    sides = (abs(x) - 0.9, 0.25 - y, y - roof, -1.9 - z, z - 1.8)
    field = np.maximum.reduce(np.broadcast_arrays(*sides))
    for hub_x, hub_y, hub_z in hubs():
        out = np.hypot(y - hub_y, z - hub_z) - RADIUS
        field = np.maximum(field, -np.maximum(out - 0.02, 0.7 - abs(x)))
        if with_wheels and hub_x < 0:
            field = np.minimum(field, np.maximum(out, abs(abs(x) - 0.8) - WIDTH / 2))
    return remeshed(field + np.random.default_rng(1).normal(0, 0.001, field.shape), low, step)


def quarter_turn(random):
    while True:
        turn = np.eye(3)[random.permutation(3)] * random.choice([-1, 1], 3)
        if np.linalg.det(turn) > 0:
            return turn


def scramble(document, matrix):
    """Put a glTF document's scene under a 3x3 matrix, and take away every name and note."""
    for table in ("nodes", "meshes", "materials", "images"):
        for entry in document.get(table, []):
            entry.pop("name", None)
            entry.pop("extras", None)
    children = {child for node in document["nodes"] for child in node.get("children", [])}
    roots = [index for index in range(len(document["nodes"])) if index not in children]
    full = np.eye(4)
    full[:3, :3] = matrix
    document["nodes"].append({"children": roots, "matrix": full.T.ravel().tolist()})
    document["scenes"][document.get("scene", 0)]["nodes"] = [len(document["nodes"]) - 1]


def recognised(path, up=None, forward=None, nodes=(), at=()):
    """What the importer finds, without writing a mod."""
    source = read_source(path, None)
    return recognise(source.surface, Choices.parse(up, forward, None, nodes, at), source.up, "")


def axes(found):
    return axis_name(found.stance.frame[1]), axis_name(found.stance.frame[2])


def assert_wheels(found, centres, radii=RADIUS, ordered=True):
    """Hubs within 5% of a radius and radii within 5%; in order front first, left first."""
    discs = [wheel.disc for wheel in found.wheels]
    assert len(discs) == len(centres)
    for index, (centre, radius) in enumerate(
        zip(centres, np.broadcast_to(radii, len(centres)), strict=True)
    ):
        nearest = min(discs, key=lambda disc: np.linalg.norm(disc.centre - centre))
        assert not ordered or nearest is discs[index]
        assert np.linalg.norm(nearest.centre - centre) < 0.05 * radius
        assert abs(nearest.radius / radius - 1) < 0.05
