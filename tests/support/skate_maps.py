"""Writing `.skate` maps, and folders that look like a copy of the game."""

import json
import struct
import zlib

import numpy as np
import zstandard

FLOOR = np.array(
    [[[-30, 0, -30], [-30, 0, 30], [30, 0, 30]], [[-30, 0, -30], [30, 0, 30], [30, 0, -30]]], "<f4"
)
REVISION = "0123456789abcdef0123456789abcdef01234567"


def u(*values):
    return struct.pack(f"<{len(values)}I", *values)


def f(*values):
    return np.array(values, "<f4").tobytes()


def string(text):
    return u(len(text.encode())) + text.encode()


def block(data, method=0):
    """`data` is already transformed for methods 3 to 10."""
    if method in (1, 7, 8, 9, 10):
        stored = zlib.compress(data, 1)
    else:
        stored = zstandard.compress(data, 1) if method else data
    stored = u(len(data)) + stored if method > 2 else stored
    return u(method, len(stored)) + stored


def material(version, friction=0.5):
    data = string("concrete") + u(0) + f(friction, 0, 1, 1, 1, 0.5, 0) + u(1, 0) + f(1)
    data += (u(0, 0, 0, 0) + f(0.5) + u(3, 1, 0)) * (version >= 2) + u(0) * (version >= 13)
    retail = u(1) + bytes(16) + string("shader") + bytes(8) + u(1) + string("diffuse")
    retail += u(1, 0, 0, 0) + u(1) + string("tint") + u(2) + string("a") + string("b") + string("x")
    return data + retail * (version >= 12)


def point_rail(version, points, closed=False):
    return string("rail") + u(closed) + u(0) * (version >= 10) + u(len(points)) + f(*points)


def retail_rail(*cubics):
    """Each cubic is its A, B, C and D."""
    segments = np.zeros((len(cubics), 30), "<f4")
    segments[:, :16].reshape(-1, 4, 4)[..., :3] = cubics
    return string("retail") + u(0, 1) + bytes(24) + u(len(cubics)) + segments.tobytes()


def extension(tag, content, schema=1, method=1):
    return tag + u(schema, len(content)) + block(content, method)


def _varints(indices):
    data = b""
    for step in np.diff(indices, prepend=0).tolist():
        value = step * 2 if step >= 0 else -step * 2 - 1
        while value > 127:
            data, value = data + bytes([value & 127 | 128]), value >> 7
        data += bytes([value])
    return data


def skate_map(
    version=8,
    corners=FLOOR,
    *,
    method=0,
    name="Test Park",
    spawn=(0, 0, 0),
    heading=0,
    rails=(),
    extensions=(),
    edges=0,
    doors=0,
    **parts,
):
    """A whole file. `parts` replaces any of its parts, by name. Methods 4 and 8 transform."""
    vertices = np.zeros((200, 14 if version >= 12 else 11), "<u4")
    vertices[:, 10] = 1
    indices = np.array([0, 199, 2], "<u4")
    records = np.ones((len(corners), 12 if version >= 11 else 11), "<u4")
    records[:, :9] = np.asarray(corners, "<f4").reshape(-1, 9).view("<u4")
    records[:, 11:] = edges
    plain = [vertices.tobytes(), indices.tobytes(), records.tobytes()]
    if method > 2:
        streams = b"".join(s.tobytes() for s in np.split(vertices, [3, 6, 8, 10, 11, 13], axis=1))
        numbers = np.arange(3 * len(records), dtype="<u4").reshape(-1, 3)
        shared = (
            u(numbers.size)
            + records[:, :9].tobytes()
            + np.hstack([numbers, records[:, 9:]]).tobytes()
        )
        geometry = [
            block(data, method + n)
            for n, data in enumerate([streams, _varints(indices.astype(int)), shared])
        ]
    else:
        geometry = [block(data, method) if version >= 9 else data for data in plain]
    paint = parts.pop("material", material(version))
    # Bytes that no decoder accepts, as a texture must be skipped and not decoded.
    texture = string("bricks") + u(2, 2, 0) + u(2) * (version >= 9) + u(16) + b"?" * 16
    repeat = string("again") + u(2, 2, 0, 11, 4, 0) if version >= 15 else texture
    counts = u(1, 2, len(vertices), 3, len(records), len(rails))
    whole = {
        "magic": b"SKATE%02d\0" % version + u(0x12345678),
        "place": string(name) + f(*spawn, heading),
        "sky": bytes(4 * (45 if version >= 6 else 14 if version >= 3 else 12)),
        "counts": counts
        + u(doors) * (version >= 4)
        + u(1) * (version >= 7)
        + u(1) * (version >= 8),
        "materials": u(len(paint)) + block(paint, 1) if version >= 15 else paint,
        "textures": texture + repeat,
        **dict(zip(("vertices", "indices", "collision"), geometry, strict=True)),
        "rails": b"".join(rails),
        "lights": (string("sun") + u(0) + f(*[1] * 14)) * (version >= 7),
        "routes": (string("lap") + u(0, 1) + f(1, 1) + u(1) + f(0, 0, 0)) * (version >= 8),
        "extensions": u(len(extensions)) + b"".join(extensions) if version >= 12 else b"",
    }
    return b"".join((whole | parts).values())


def cluster(steps, triangles, form=1, flags=0xA1, granularity=0.01):
    """`steps` are the vertices in units of the granularity. Ids are two bytes wide."""
    steps = np.asarray(steps)
    if form == 0:
        vertices = np.c_[steps * granularity, steps[:, 0]].astype(">f4").tobytes()
    elif form == 1:
        base = steps.min(axis=0)
        vertices = base.astype(">i4").tobytes() + (steps - base).astype(">u2").tobytes()
    else:
        vertices = steps.astype(">i4").tobytes()
    vertices += bytes(-len(vertices) % 16)
    flags = np.broadcast_to(flags, len(triangles))
    rows = np.c_[flags, triangles, np.ones((len(triangles), 7))].astype("u1")
    present = (
        [flags > 0] * 4 + [flags & 0x20 > 0] * 3 + [flags & 0x40 > 0] * 2 + [flags & 0x80 > 0] * 2
    )
    units = rows[np.transpose(present)].tobytes()
    size = 16 + len(vertices) + len(units)
    header = struct.pack(
        ">3H2xHBxB3x", len(rows), len(units), len(vertices) // 16, size, len(steps), form
    )
    return header + vertices + units


def retail_archive(*meshes, granularity=0.01):
    """Each mesh is a list of clusters."""
    parts = [b"RWCMSET1", u(len(meshes))]
    for number, clusters in enumerate(meshes):
        ends = np.cumsum([96 + 4 * len(clusters), *map(len, clusters)])
        count = sum(int.from_bytes(each[:2]) for each in clusters)
        header = struct.pack(
            ">40xI8xIf2xBBI12xI12x", count, 96, granularity, 2, 2, len(clusters), ends[-1]
        )
        parts += [
            string(f"mesh{number}"),
            u(ends[-1]),
            header,
            ends[:-1].astype(">u4").tobytes(),
            *clusters,
        ]
    return b"".join(parts)


def retail_map(archive, **options):
    return skate_map(14, FLOOR[:0], extensions=[extension(b"RWCM", archive)], **options)


def retail_city(blocks, height_cm=lambda x, z: 0 * x):
    """`blocks` by `blocks` clusters of 128 triangles and 8 m a side, around the origin."""
    x, z = (each.ravel() * 100 for each in np.meshgrid(np.arange(9), np.arange(9)))
    near = (np.arange(8)[:, None] * 9 + np.arange(8)).ravel()
    triangles = np.c_[near, near + 10, near + 1, near, near + 9, near + 10].reshape(-1, 3)
    starts = (np.arange(blocks) - blocks // 2) * 800
    rows = [
        [cluster(np.c_[x + i, height_cm(x + i, z + j), z + j], triangles) for i in starts]
        for j in starts
    ]
    return retail_map(retail_archive(*rows), name="City")


def game_download(folder, maps=None, program=b"MZ skate-sdk-2"):
    """The Windows download after its set-up. Returns its folder of maps."""
    directory = "installations/" + "5e" * 16
    files = {
        "skate3rust.exe": program,
        "release.json": json.dumps({"schema": 1, "revision": REVISION}).encode("utf-8-sig"),
        "data/installation.json": json.dumps({"version": 1, "directory": directory}).encode(
            "utf-8-sig"
        ),
        f"data/{directory}/assets/private/game.json": b"{}",
        **{f"data/{directory}/maps/{name}.skate": data for name, data in (maps or {}).items()},
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    (folder / "skate3rust.exe").chmod(0o755)
    return folder / "data" / directory / "maps"
