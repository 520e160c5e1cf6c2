"""The game's `.skate` maps as ground. A large one is cut into tiles, and kept in a cache."""

import hashlib
import mmap
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.shapes import TriangleMesh
from ...base.geometry.vectors import IDENTITY, NO_TRANSFORM, Quat, Vec3, add
from ...game.builds import Build
from ...game.errors import Refusal
from ...game.maps.skate import MapRules, SkateMap, read_header, read_skate_map
from ...game.maps.storage import ByteCursor
from ...game.maps.triggers import TriggerRecord, parse_triggers
from ...project.atomic import creating
from ...project.outputs import Output, OutputKind
from ...project.user_settings import cache_folder
from .game_map import GameMap, Rail, TriggerVolume
from .tiles import Tiles, tiled

TILED_ABOVE_TRIANGLES = 200_000
CACHE_VERSION = 1
_CACHE = OutputKind("map cache", lambda path: True)
_ARRAYS = ("vertices", "triangles", "starts", "low", "high")


class _CachedMap(msgspec.Struct):
    """All of a cached map but its arrays. `stamp` tells whether it is still that file's."""

    stamp: tuple[int, int, int]
    name: str
    spawn: Vec3
    heading: float
    rails: list[tuple[str, list[Vec3]]]
    triggers: bytes | None


def load_skate_map(path: Path, build: Build) -> GameMap:
    rules = MapRules(build.has("triggers"), more_extensions=build.has("career"))
    status = path.stat()
    stamp = (CACHE_VERSION, status.st_size, status.st_mtime_ns)
    found, tiles = _load(path, path.resolve(), rules, stamp)
    sidecar, triggers = path.with_suffix(".triggers"), found.triggers
    if rules.trigger_volumes and sidecar.is_file():
        path, triggers = sidecar, sidecar.read_bytes()
    with _explained(path):
        volumes = parse_triggers(triggers) if rules.trigger_volumes and triggers is not None else []
    return GameMap(
        found.name,
        found.ground.vertices,
        found.ground.triangles,
        found.spawn,
        rails=tuple(Rail(name, tuple(points)) for name, points in found.rails),
        heading=found.heading,
        triggers=tuple(map(_trigger, volumes)),
        tiles=tiles,
        is_from_game=True,
    )


def _trigger(record: TriggerRecord) -> TriggerVolume:
    box, rotation = record.shape, IDENTITY
    if box.axes != NO_TRANSFORM[:3]:
        rotation = _rotation(np.transpose(box.axes))
    half_extents = add(box.half_extents, (box.fatness, box.fatness, box.fatness))
    ids = {"instance_id": record.instance_id, "link_guid": record.link_guid}
    return TriggerVolume(
        record.id, record.name, box.center, half_extents, rotation, record.group, **ids
    )


def _rotation(axes: np.ndarray) -> Quat:
    from scipy.spatial.transform import Rotation

    # Retail boxes can have left-handed axes, and a box is the same with one of them reversed.
    right_handed = axes * (1, 1, np.sign(np.linalg.det(axes)))
    x, y, z, w = Rotation.from_matrix(right_handed).as_quat().tolist()
    return x, y, z, w


def map_name(path: Path) -> str:
    """The name that a mod sees for the map. Only the start of the file is read."""
    with _explained(path):
        return read_header(ByteCursor(_mapped(path)))[1]


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        help_text = "export it again; for a retail map, run the game's set-up again"
        raise SkatemodError(f"the game would refuse {path}: {refusal.text}", help_text) from None
    except OSError as error:
        raise SkatemodError(f"cannot read {path}: {error.strerror}") from None
    except MemoryError:
        message = f"there is not enough memory to load {path}"
        raise SkatemodError(message, "close other programs") from None


def _mapped(path: Path) -> mmap.mmap | bytes:
    """The file's bytes, which are read only as they are used. Most of them are textures."""
    with path.open("rb") as stream:
        is_empty = path.stat().st_size == 0
        return b"" if is_empty else mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)


@lru_cache(maxsize=1)
def _load(
    path: Path, identity: Path, rules: MapRules, stamp: tuple[int, int, int]
) -> tuple[SkateMap, Tiles | None]:
    key = hashlib.sha256(ascii((str(identity), rules)).encode()).hexdigest()[:32]
    cache = cache_folder() / "maps" / f"{key}.npz"
    if cached := _read_cache(cache, stamp):
        return cached
    with _explained(path):
        found = read_skate_map(_mapped(path), rules)
        if not len(found.ground.triangles):
            raise SkatemodError(f"the map {path} has no solid triangle", "choose another map")
        if len(found.ground.triangles) <= TILED_ABOVE_TRIANGLES:
            return found, None
        tiles = tiled(found.ground)
    about = _CachedMap(stamp, found.name, found.spawn, found.heading, found.rails, found.triggers)
    arrays = {name: getattr(tiles, name) for name in _ARRAYS}
    # Without a cache, the map only loads more slowly.
    with suppress(SkatemodError), Output(cache, _CACHE).replacing() as new, creating(new) as stream:
        np.savez(stream, about=np.frombuffer(msgspec.msgpack.encode(about), np.uint8), **arrays)
    return replace(found, ground=TriangleMesh(tiles.vertices, tiles.triangles)), tiles


def _read_cache(path: Path, stamp: tuple[int, int, int]) -> tuple[SkateMap, Tiles] | None:
    """None if there is no cache, or if it is stale or damaged."""
    try:
        with path.open("rb") as stream, np.load(stream) as arrays:
            about = msgspec.msgpack.decode(arrays["about"].data, type=_CachedMap)
            if about.stamp != stamp:
                return None
            tiles = Tiles(*(arrays[name] for name in _ARRAYS))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
    ground = TriangleMesh(tiles.vertices, tiles.triangles)
    return SkateMap(
        about.name, about.spawn, about.heading, ground, about.rails, about.triggers
    ), tiles
