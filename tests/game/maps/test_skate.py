import random
import struct
import tracemalloc

import numpy as np
import pytest
import zstandard

from skatemod.game.errors import Refusal
from skatemod.game.maps.skate import MapRules, read_skate_map
from support.skate_maps import (
    FLOOR,
    block,
    cluster,
    extension,
    f,
    material,
    point_rail,
    retail_archive,
    retail_map,
    retail_rail,
    skate_map,
    string,
    u,
)

MAIN, BASELINE = MapRules(trigger_volumes=True), MapRules(trigger_volumes=False)
STEPS = np.array([[-40000, 5, 7], [25000, 5, 7], [-40000, 5, -900], [0, 300, 0]])
FACES = [[0, 1, 2], [3, 2, 1]]
ONE = cluster(STEPS, FACES)
LINE = [(0, 1, 0), (4, 1, 0), (4, 1, 3)]
STRAIGHT = [(0, 0, 0), (0, 0, 0), (1, 0, 0), (0, 1, 0)]


def corners(data, rules=MAIN):
    ground = read_skate_map(data, rules).ground
    return ground.vertices[ground.triangles]


def patched(data, offset, content):
    return data[:offset] + content + data[offset + len(content) :]


def static_object(moves=0, indices=3):
    ranges = f(0, 0, 0) + u(0, indices, 0, 2, 0)
    return extension(
        b"MOBJ", u(1, 7) + string("bench") + ranges + u(moves, 0) + f(*[1] * 6) + u(1, 0), 3
    )


@pytest.mark.parametrize(
    ("version", "method"),
    [*((version, 0) for version in range(1, 16)), (9, 1), (11, 2), (15, 4), (15, 8)],
)
def test_every_version_and_storage_gives_the_same_map(version, method):
    data = skate_map(
        version,
        method=method,
        name="Café",
        spawn=(1, 2, 3),
        heading=0.5,
        rails=[point_rail(version, LINE)],
    )

    found = read_skate_map(data, MAIN)

    assert (found.name, found.spawn, found.heading) == ("Café", (1, 2, 3), 0.5)
    assert found.rails == [("rail", LINE)]
    assert np.array_equal(corners(data), FLOOR)


@pytest.mark.parametrize("far", [0, 3e6])
def test_corners_in_the_same_millimetre_take_the_first_ones_place(far):
    first = [[0, 0, 0], [0, 0, 1], [1, 0, 0]]
    second = [[0.0004, 0, -0.0004], [0, 0, 1.0006], [-1, 0, 0]]
    distant = [[far + 8, far, far], [far, far + 8, far], [far, far, far + 8]]

    welded = corners(skate_map(corners=[first, second, distant]))

    assert np.array_equal(welded, np.float32([first, [[0, 0, 0], *second[1:]], distant]))


@pytest.mark.parametrize("form", [0, 1, 2])
def test_retail_vertices_in_each_form(form):
    data = retail_map(retail_archive([cluster(STEPS, FACES, form)]))

    assert np.allclose(corners(data), STEPS[FACES] / 100, atol=1e-4)


def test_retail_units_of_every_length_keep_their_order():
    flags = [0x01, 0x21, 0x41, 0x81, 0xE1, 0xC1]
    faces = [[0, 1, 2], [3, 2, 1], [0, 1, 3], [0, 3, 2], [2, 1, 0], [1, 2, 3]]
    archive = retail_archive([cluster(STEPS, faces, 2, flags), ONE], [cluster(STEPS + 100, FACES)])

    expected = np.vstack([STEPS[faces], STEPS[FACES], STEPS[FACES] + 100]) / 100
    assert np.allclose(corners(retail_map(archive)), expected, atol=1e-4)


def test_retail_collision_replaces_the_plain_and_later_builds_drop_trigger_boxes():
    archive = retail_archive([ONE], [cluster(STEPS, FACES[:1], flags=0x21)])
    data = skate_map(14, extensions=[extension(b"RWCM", archive, method=2)])

    assert (len(corners(data, MAIN)), len(corners(data, BASELINE))) == (2, 3)


def test_a_closed_rail_is_joined_and_a_retail_one_follows_its_chords():
    curved = [(1, 0, 0), (0, 0, 2), (1, 0, 0), (1, 1, 0)]
    apart = [*STRAIGHT[:3], (9, 9, 9)]
    retail = skate_map(
        14, rails=[retail_rail(STRAIGHT, curved, apart)], extensions=[extension(b"WMET", b"{}")]
    )

    assert read_skate_map(skate_map(rails=[point_rail(8, LINE, closed=True)]), MAIN).rails == [
        ("rail", [*LINE, LINE[0]])
    ]
    assert [points for _, points in read_skate_map(retail, MAIN).rails] == [
        [(0, 1, 0), (1, 1, 0), (3, 1, 2)],
        [(9, 9, 9), (10, 9, 9)],
    ]


def test_extensions_that_a_build_knows_are_accepted():
    known = [extension(tag, b"x") for tag in (b"SKYB", b"WCFG", b"BMAT", b"TVOL")]
    data = skate_map(12, extensions=[*known, static_object()])
    forks = skate_map(12, extensions=[extension(b"AUDO", b"{}")])

    assert read_skate_map(data, MAIN).triggers == b"x"
    assert read_skate_map(forks, MapRules(True, more_extensions=True)).triggers is None
    with pytest.raises(Refusal, match="extension TVOL"):
        read_skate_map(data, BASELINE)


def one_cluster(content):
    return retail_map(retail_archive([content]))


REFUSED = {
    "Invalid SKATE magic": b"PK\3\4",
    "supports 01 through 15": patched(skate_map(), 5, b"16"),
    "endian marker": patched(skate_map(), 8, b"\x12\x34\x56\x78"),
    "Empty SKATE map name": skate_map(name=""),
    "Non-finite": skate_map(spawn=(0, np.nan, 0)),
    "Truncated SKATE at byte": skate_map()[:30],
    "1 unexplained trailing": skate_map() + b"\0",
    "Invalid SKATE material": skate_map(material=material(8, friction=-1)),
    "texture placeholders": skate_map(textures=(string("t") + u(0, 0, 0, 0)) * 2),
    "texture size": skate_map(textures=(string("t") + u(1, 1, 0, 0)) * 2),
    "texture reference": skate_map(15, textures=(string("t") + u(1, 1, 0, 11, 4, 1)) * 2),
    "materials and render geometry": skate_map(counts=u(1, 2, 200, 0, 2, 0, 0, 1, 1), indices=b""),
    "invalid triangle indices": skate_map(indices=u(0, 1, 200)),
    "material/surface reference": skate_map(vertices=bytes(200 * 44)),
    "degenerate collision triangle": skate_map(corners=[[[0, 0, 0], [1, 0, 0], [2, 0, 0]]]),
    "collision volume": skate_map(corners=[[[0, 0, 0], [0.0001, 0, 0], [0, 0, 1]]]),
    "edge angle code": skate_map(11, edges=0x0100001C),
    "triangle collision or an embedded RWCM": skate_map(corners=FLOOR[:0]),
    "1 hinged doors": skate_map(doors=1),
    "fewer than two points": skate_map(rails=[point_rail(8, LINE[:1])]),
    "need a WMET": skate_map(14, rails=[retail_rail(STRAIGHT)]),
    "extension SKYB schema 2": skate_map(12, extensions=[extension(b"SKYB", b"", 2)]),
    "requests object physics": skate_map(12, extensions=[static_object(moves=1)]),
    "geometry range": skate_map(12, extensions=[static_object(indices=6)]),
    "one RWCM extension with schema 1": skate_map(12, extensions=[extension(b"RWCM", b"x", 2)]),
    "storage method 12": skate_map(9, indices=u(12, 12) + bytes(12)),
    "size mismatch": skate_map(9, indices=block(bytes(16), 1)),
    "index delta overflow": skate_map(15, method=8, indices=block(b"\1\0\0", 9)),
    "triangle count mismatch": retail_map(
        patched(retail_archive([ONE]), 25 + 40, struct.pack(">I", 3))
    ),
    '"mesh0": RWCM missing vertex': one_cluster(cluster(STEPS, [[0, 1, 4]])),
    "unit type": one_cluster(cluster(STEPS, FACES, flags=0xA2)),
    "vertex compression": one_cluster(patched(ONE, 12, b"\3")),
    "Invalid SKATE native edge": one_cluster(patched(ONE, len(ONE) - 3, b"\x1c")),
    "Invalid RWCM collision triangle": one_cluster(cluster(STEPS, [[0, 1, 1]])),
    "archive has trailing bytes": retail_map(retail_archive([ONE]) + b"\0"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_map_that_the_game_refuses_gets_its_reason(reason):
    with pytest.raises(Refusal, match=reason):
        read_skate_map(REFUSED[reason], MAIN)


def test_an_edge_code_counts_only_where_it_is_in_use():
    assert (
        len(corners(skate_map(11, edges=0x0000001F)))
        == len(corners(skate_map(11, edges=0x0100001B)))
        == 2
    )


@pytest.mark.parametrize(
    ("version", "vertices"),
    [
        (8, b""),
        (9, block(bytes(44), 1)),
        (9, u(2, 40_000) + zstandard.compress(b"x").ljust(40_000)),
    ],
    ids=["plain", "zlib", "zstandard"],
)
def test_a_false_count_allocates_nothing(version, vertices):
    data = skate_map(version, counts=u(1, 2, 25_000_000, 3, 2, 0, 0, 1, 1), vertices=vertices)
    tracemalloc.start()
    try:
        with pytest.raises(Refusal):
            read_skate_map(data, MAIN)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert peak < 20_000_000  # of the 1.1 GB that the count asks for


def test_damaged_maps_are_refused_or_read_and_nothing_else():
    archive = retail_archive(
        [ONE, cluster(STEPS, FACES, 0, [0x41, 0xE1])], [cluster(STEPS, FACES, 2)]
    )
    whole = skate_map(15, method=8, rails=[point_rail(15, LINE)], extensions=[static_object()])
    chance, refused = random.Random(0), 0
    for number in range(600):
        data = bytearray(whole if number % 2 else archive)
        data[chance.randrange(len(data))] = chance.choice([0, 1, 3, 0x7F, 0xFF])
        try:
            corners(bytes(data) if number % 2 else retail_map(bytes(data)))
        except Refusal:
            refused += 1

    assert 150 < refused < 550
