"""Reading a `.skate` map, versions 1 to 15, as far as a simulation needs it.

Textures are skipped without being decoded. Every reason to refuse the map raises `Refusal`.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...base.geometry.shapes import TriangleMesh
from ...base.geometry.vectors import Vec3
from ..errors import Refusal
from . import collision
from .retail import read_retail_collision
from .storage import ByteCursor, StoredBlock, finite_floats, require

NEWEST_VERSION = 15
_MAX_TEXTURE_SIDE = 16384
_REPEATED_TEXTURE = 11
_IGNORED_EXTENSIONS = (b"WMET", b"WCFG", b"BMAT")
_JOINED_M = 0.001


@dataclass(frozen=True)
class MapRules:
    """Where the game's builds differ in what they make of a map."""

    trigger_volumes: bool
    """The build knows `TVOL`, and does not collide with a retail map's trigger boxes."""
    more_extensions: bool = False
    """The build takes further extensions, of which we have no list."""


@dataclass(frozen=True, eq=False)
class SkateMap:
    """What a simulation takes from a `.skate` file."""

    name: str
    spawn: Vec3
    heading: float
    ground: TriangleMesh
    rails: list[tuple[str, list[Vec3]]]
    """Each rail's name, and the points of the straight segments that the skater grinds."""
    triggers: bytes | None
    """The JSON of its own trigger volumes."""


def read_header(file: ByteCursor) -> tuple[int, str]:
    """The version and the name."""
    magic = re.fullmatch(rb"SKATE(\d\d)\0", file.take(min(8, file.remaining)))
    if magic is None:
        raise Refusal("Invalid SKATE magic/version")
    version = int(magic[1])
    text = f"Unsupported SKATE version: reader supports 01 through {NEWEST_VERSION}"
    require(1 <= version <= NEWEST_VERSION, text)
    require(file.integer() == 0x12345678, "Invalid SKATE endian marker")
    require(name := file.string(), "Empty SKATE map name")
    return version, name


def read_skate_map(data: Any, rules: MapRules) -> SkateMap:
    """The map in `data`, which is bytes or a memory map."""
    file = ByteCursor(data)
    version, name = read_header(file)
    x, y, z, heading = file.fields("4f")
    file.fields("45f" if version >= 6 else "14f" if version >= 3 else "12f")  # the sky
    materials, textures, vertices, indices, triangles, rail_count = file.fields("6I")
    doors, lights, routes = (file.integer() if version >= since else 0 for since in (4, 7, 8))

    def records(count: int, words: int) -> np.ndarray:
        source = file.block(4 * count * words).decode() if version >= 9 else file
        return source.rows(count, words)

    source = file.block(file.integer()).decode() if version >= 15 else file
    for _ in source.repeat(materials, 48):
        _check_material(source, version, textures)
    require(source is file or not source.remaining, "SKATE material block has trailing bytes")
    _skip_textures(file, version, textures)
    with np.errstate(all="ignore"):
        used = collision.vertex_materials(records(vertices, 14 if version >= 12 else 11), materials)
        collision.check_indices(records(indices, 1), used)
        plain = records(triangles, 12 if version >= 11 else 11)
        collision.check_collision(plain, materials)
        require(materials and indices, "SKATE requires materials and render geometry")
        rails = [_read_rail(file, version) for _ in file.repeat(rail_count, 12)]
        require(not doors, f"Map '{name}' contains {doors} hinged doors, which the game lacks")
        _skip_lights_and_routes(file, lights, routes)
        extensions = _read_extensions(file, version, rules)
        require(not file.remaining, f"SKATE contains {file.remaining} unexplained trailing bytes")
        for schema, objects in extensions.get(b"MOBJ", ()):
            _check_objects(ByteCursor(objects), schema, indices, triangles, rail_count)
        if any(retail for retail, _ in rails):
            matched = all(retail for retail, _ in rails) and b"WMET" in extensions
            require(matched, "Retail rails need a WMET extension, and no other kind of rail")
        ground = _choose_ground(plain, extensions.get(b"RWCM", []), rules)
    schema, triggers = extensions.get(b"TVOL", [(1, None)])[0]
    require(schema == 1, f"TVOL schema {schema} is not supported")
    lines = [line for _, lines in rails for line in lines]
    volumes = None if triggers is None else bytes(triggers)
    return SkateMap(name, (x, y, z), heading, ground, lines, volumes)


def _check_material(file: ByteCursor, version: int, textures: int) -> None:
    name = file.string()
    friction, restitution, roughness, *used, indirect = file.fields("4x2f12xf4x2If")
    valid = name and min(friction, restitution, indirect) >= 0 and 0 <= roughness <= 1
    if version >= 2:
        *more, alpha_mode, cutoff, audio, physics, pattern = file.fields("4If3I")
        used += more
        valid = valid and alpha_mode <= 2 and 0 <= cutoff <= 1
        valid = valid and audio <= 127 and physics <= 13 and pattern <= 15
    require(valid and max(used) <= textures, "Invalid SKATE material")
    require(version < 13 or file.integer() <= 3, "Invalid SKATE depth layer")
    if version < 12 or not file.integer():
        return
    file.take(16)
    file.string()
    file.take(8)
    for _ in file.repeat(file.integer(), 20):
        file.string()
        texture, uv_set, *clamps = file.fields("4I")
        valid = texture <= textures and uv_set <= 2 and max(clamps) <= 1
        require(valid, "Invalid SKATE retail texture binding")
    for _ in file.repeat(file.integer(), 8):
        file.string()
        for _ in file.repeat(file.integer(), 4):
            file.string()
    file.string()


def _skip_textures(file: ByteCursor, version: int, count: int) -> None:
    sizes: list[int] = []
    for _ in file.repeat(count, 20):
        file.string()
        width, height, colour_space = file.fields("3I")
        require(width or height, "SKATE contains external texture placeholders")
        valid = 0 < min(width, height) <= max(width, height) <= _MAX_TEXTURE_SIDE
        require(valid and colour_space <= 1, "Invalid SKATE embedded texture")
        size = 4 * width * height
        block = (
            file.block(size) if version >= 9 else StoredBlock(0, file.take(file.integer()), size)
        )
        if version >= 15 and block.method == _REPEATED_TEXTURE:
            earlier = int.from_bytes(block.stored, "little")
            same_size = len(block.stored) == 4 and sizes[earlier : earlier + 1] == [size]
            require(same_size, "Invalid SKATE texture reference")
        else:
            require(
                block.method or len(block.stored) == size, "Invalid SKATE embedded texture size"
            )
            block.check_size()
        sizes.append(size)


def _read_rail(file: ByteCursor, version: int) -> tuple[bool, list[tuple[str, list[Vec3]]]]:
    """Whether the rail is in the retail form, and its unbroken stretches."""
    name, closed = file.string(), file.integer()
    form = file.integer() if version >= 10 else 0
    require(form <= 1, "Unsupported SKATE rail representation")
    if form == 0:
        points = file.points()
        require(len(points) >= 2, f"SKATE rail {name!r} has fewer than two points")
        if closed and np.linalg.norm(points[-1] - points[0]) > _JOINED_M:
            points = np.vstack([points, points[:1]])
        lines = [points]
    else:
        file.take(24)
        # Each segment is the cubic At³ + Bt² + Ct + D, and the skater grinds its chord.
        cubics = finite_floats(file.rows(file.integer(), 30)[:, :16].reshape(-1, 4, 4)[..., :3])
        starts, ends = cubics[:, 3], cubics.sum(axis=1)
        gaps = np.flatnonzero(np.linalg.norm(starts[1:] - ends[:-1], axis=1) > _JOINED_M) + 1
        stretches = zip(np.split(starts, gaps), np.split(ends, gaps), strict=True)
        lines = [np.vstack([start[:1], end]) for start, end in stretches if len(end)]
    return form == 1, [(name, [(x, y, z) for x, y, z in line.tolist()]) for line in lines]


def _skip_lights_and_routes(file: ByteCursor, lights: int, routes: int) -> None:
    for _ in file.repeat(lights, 64):
        file.string()
        kind, *_, intensity, reach, radius, inner, outer = file.fields("I14f")
        valid = kind <= 2 and reach > 0 and min(intensity, radius) >= 0
        require(valid and max(abs(inner), abs(outer)) <= 1, "Invalid SKATE light")
    for _ in file.repeat(routes, 24):
        file.string()
        file.fields("2I2f")
        file.points()


def _read_extensions(
    file: ByteCursor, version: int, rules: MapRules
) -> dict[bytes, list[tuple[int, memoryview]]]:
    """The schema and content of each extension, by its tag."""
    found: dict[bytes, list[tuple[int, memoryview]]] = {}
    used = (b"RWCM", b"MOBJ", *([b"TVOL"] if rules.trigger_volumes else []))
    for _ in file.repeat(file.integer() if version >= 12 else 0, 20):
        tag, schema = bytes(file.take(4)), file.integer()
        known = tag in (*used, *_IGNORED_EXTENSIONS) or (tag, schema) == (b"SKYB", 1)
        text = f"SKATE extension {tag.decode(errors='replace')} schema {schema} is not supported"
        require(known or rules.more_extensions, text)
        content = file.block(file.integer()).decode()
        kept = content.take(content.remaining) if tag in used else memoryview(b"")
        found.setdefault(tag, []).append((schema, kept))
    return found


def _check_objects(file: ByteCursor, schema: int, indices: int, triangles: int, rails: int) -> None:
    """`MOBJ` says which editor object owns which triangles. The game takes static ones only."""
    require(schema in (3, 4), "Unsupported MOBJ schema")
    seen = set()
    for _ in file.repeat(file.integer(), 80):
        identity, name = file.integer(), file.string()
        require(identity not in seen, "Duplicate MOBJ identity")
        seen.add(identity)
        ranges = file.fields("3f4I")[3:]
        inside = sum(ranges[:2]) <= indices and sum(ranges[2:]) <= triangles
        require(inside, f"MOBJ {name} geometry range is invalid")
        require((file.rows(file.integer(), 1) < rails).all(), f"MOBJ {name} rail index is invalid")
        moves, shape, *_, sleeps, awake = file.fields("2I6f2I")
        require(not moves, f"MOBJ {name} requests object physics, which requires a body adapter")
        require(shape <= 2 and max(sleeps, awake) <= 1, f"MOBJ {name} has an invalid value")
        file.fields("12f" if schema == 4 else "")
    require(not file.remaining, "MOBJ has trailing data")


def _choose_ground(
    plain: np.ndarray, archives: list[tuple[int, memoryview]], rules: MapRules
) -> TriangleMesh:
    usable = any(schema == 1 and len(content) for schema, content in archives)
    require(len(plain) or usable, "SKATE requires triangle collision or an embedded RWCM archive")
    if not archives:
        return collision.welded_collision(plain)
    schemas = [schema for schema, _ in archives]
    require(schemas == [1], "SKATE requires one RWCM extension with schema 1")
    return read_retail_collision(archives[0][1], rules.trigger_volumes)
