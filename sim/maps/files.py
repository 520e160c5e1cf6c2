"""Maps from files: a `.skate` map, or an author's own mesh or heightmap."""

import logging
import re
import warnings
from pathlib import Path

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.transforms import from_quaternions
from ...base.geometry.triangles import face_normals, grid_points, grid_triangles
from ...base.geometry.vectors import UP, Vec3
from ...base.hints import closest, propose
from ...game.builds import Build
from .game_map import GameMap

_TRIMESH_SUFFIXES = (".ply", ".stl")
MESH_SUFFIXES = (".glb", ".gltf", ".fbx", ".obj", *_TRIMESH_SUFFIXES, ".zip")
IMAGE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp")
MAX_FILE_BYTES = 256 * 1024 * 1024
MAX_TRIANGLES = 2_000_000
MAX_COORDINATE_M = 100_000
MAX_IMAGE_SIDE = 8193
MAX_GRID_SIDE = 513
DEFAULT_HEIGHT_M = 25.5

_SIZE = re.compile(r"(?P<file>.+\.[A-Za-z]+)@(?P<size>[^/\\]*)")
_WIDTH_BY_HEIGHT = re.compile(r"(\d+(?:\.\d+)?)[xX](\d+(?:\.\d+)?)")
_CHOICES = (
    "use flat, raised, void, park, test-world, ramp:DEGREES, game:NAME, a .skate map, "
    f"a mesh ({', '.join(MESH_SUFFIXES)}) or a heightmap ({', '.join(IMAGE_SUFFIXES)})"
)


def load_map_file(spec: str, build: Build) -> GameMap:
    """The map at the path `spec`. A heightmap's may end in `@WIDTHxHEIGHT`, in metres."""
    sized = None if Path(spec).is_file() else _SIZE.fullmatch(spec)
    path = Path(sized["file"] if sized else spec)
    suffix = path.suffix.lower()
    if not spec or not path.exists():
        guess = closest(spec.lower(), ("flat", "raised", "void", "park", "test-world"))
        raise SkatemodError(f"there is no map {path}", propose(guess, _CHOICES))
    if suffix == ".skate" and not sized:
        from .skate_maps import load_skate_map

        return load_skate_map(path, build)
    if suffix not in (*MESH_SUFFIXES, *IMAGE_SUFFIXES, ".skate") and not path.is_dir():
        raise SkatemodError(f"the map {path} is of a kind that cannot be read", _CHOICES)
    if path.stat().st_size > MAX_FILE_BYTES:
        raise SkatemodError(f"the map {path} is over 256 MiB", "export only its collision mesh")
    if suffix in IMAGE_SUFFIXES:
        vertices, triangles = _read_heightmap(path, _metres(sized["size"]) if sized else None)
    elif sized:
        raise SkatemodError(f"a mesh has its own size: {spec}", f"leave out @{sized['size']}")
    else:
        vertices, triangles = _read_mesh(path)
    if not (abs(vertices) <= MAX_COORDINATE_M).all():
        raise _too_far(path)
    vertices = vertices.astype(np.float32)
    spawn = _spawn_point(path, vertices.astype(float)[triangles])
    return GameMap(path.stem, vertices, triangles.astype(np.uint32), spawn)


def _metres(text: str) -> tuple[float, float]:
    size = _WIDTH_BY_HEIGHT.fullmatch(text)
    if size is None or float(size[1]) == 0:
        raise SkatemodError(
            f"the heightmap size @{text} cannot be read",
            "give its width and the height of white in metres, as in hills.png@200x30",
        )
    return float(size[1]), float(size[2])


def _read_heightmap(path: Path, size: tuple[float, float] | None) -> tuple[np.ndarray, np.ndarray]:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as opened:
            if not 2 <= min(opened.size) <= max(opened.size) <= MAX_IMAGE_SIDE:
                raise SkatemodError(
                    f"the heightmap {path} is {opened.width} by {opened.height} pixels",
                    f"each side needs 2 to {MAX_IMAGE_SIDE}",
                )
            image = ImageOps.exif_transpose(opened)
            white = 1 if image.mode == "F" else 65535 if image.mode.startswith("I") else 255
            levels = np.asarray(image.convert("L") if white == 255 else image, np.float32)
    except SkatemodError:
        raise
    except Exception as error:  # each format's reader fails in ways of its own
        raise SkatemodError(
            f"the heightmap {path} cannot be read: {str(error) or type(error).__name__}",
            "save it again as a greyscale PNG",
        ) from None
    rows, columns = levels.shape
    width, height = size or (columns - 1, DEFAULT_HEIGHT_M)
    depth = width * (rows - 1) / (columns - 1)
    if max(rows, columns) > MAX_GRID_SIDE:
        smaller = (min(columns, MAX_GRID_SIDE), min(rows, MAX_GRID_SIDE))
        levels = np.asarray(Image.fromarray(levels).resize(smaller, Image.Resampling.BOX))
    # Seen from above with +Z at the top, +X is on the left.
    heights = levels[::-1, ::-1].astype(float) * height / white
    zs, xs = (np.linspace(-0.5, 0.5, count) for count in heights.shape)
    return grid_points(xs * width, zs * depth, heights), grid_triangles(*heights.shape)


def _read_model(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """What `import-kart` reads. Of a folder or a ZIP, all the models in its best format."""
    from ...base.gltf.placement import world_parts
    from ...base.gltf.scene import Primitive, joined
    from ...base.models.download import Download
    from ...base.models.load import model_files, read_scene

    download = Download(path)
    pieces = [Primitive({"POSITION": np.zeros((0, 3))}, np.zeros((0, 3), int))]
    for name in model_files(download)[0]:
        scene = read_scene(download, name)
        if not all(np.isfinite(p.positions).all() for n in scene.nodes() for p in n.primitives):
            raise _too_far(path)
        # Only an FBX states other units or another up axis than the game's.
        turn = _upright(scene.up) * (scene.unit_m or 1)
        for part in world_parts(scene):
            placed = part.primitive
            pieces.append(Primitive({"POSITION": placed.positions @ turn.T}, placed.triangles))
    whole = joined(pieces)
    return whole.positions, whole.triangles


def _upright(up: np.ndarray | None) -> np.ndarray:
    """The shortest rotation that takes an axis to +Y."""
    if up is None or up[1]:
        return np.diag([1, -1, -1]) if up is not None and up[1] < 0 else np.eye(3)
    return from_quaternions([*np.cross(up, UP), 1]).round()


def _read_with_trimesh(path: Path) -> tuple[np.ndarray, np.ndarray]:
    import trimesh

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            mesh = trimesh.load_mesh(path, path.suffix[1:].lower(), process=False)
            return np.array(mesh.vertices), np.array(mesh.faces)
    except Exception as error:  # each format's reader fails in ways of its own
        raise SkatemodError(
            f"the map {path} cannot be read: {str(error) or type(error).__name__}",
            "export it again, as a GLB",
        ) from None


def _too_far(path: Path) -> SkatemodError:
    return SkatemodError(
        f"the map {path} has a point that is not within {MAX_COORDINATE_M} m of the origin",
        "export it in metres",
    )


def _read_mesh(path: Path) -> tuple[np.ndarray, np.ndarray]:
    by_trimesh = path.suffix.lower() in _TRIMESH_SUFFIXES and path.is_file()
    vertices, triangles = _read_with_trimesh(path) if by_trimesh else _read_model(path)
    if not 0 < len(triangles) <= MAX_TRIANGLES:
        raise SkatemodError(
            f"the map {path} has {len(triangles)} triangles", f"it needs 1 to {MAX_TRIANGLES}"
        )
    if vertices.shape[1:] != (3,):
        raise SkatemodError(f"a vertex of the map {path} lacks a coordinate", "export it again")
    if triangles.min() < 0 or triangles.max() >= len(vertices):
        raise SkatemodError(
            f"a face of the map {path} names a vertex that it lacks", "export it again"
        )
    return vertices, triangles


def _spawn_point(path: Path, corners: np.ndarray) -> Vec3:
    """The floor at x = z = 0 that is nearest to y = 0, or else the nearest floor."""
    normals = face_normals(corners)
    floors = corners[normals[:, 1] > 1e-3 * np.linalg.norm(normals, axis=1)]
    if not len(floors):
        raise SkatemodError(
            f"no triangle of the map {path} faces up, so everything would fall through it",
            "export it with +Y up, and flip its normals if they point down",
        )
    x, z = floors[..., 0], floors[..., 2]
    # Twice the area between the origin and the edge opposite each corner.
    weights = np.roll(z, -1, 1) * np.roll(x, -2, 1) - np.roll(x, -1, 1) * np.roll(z, -2, 1)
    under = (weights >= 0).all(axis=1)
    if under.any():
        heights = (weights * floors[..., 1])[under].sum(axis=1) / weights[under].sum(axis=1)
        return (0.0, float(heights[abs(heights).argmin()]), 0.0)
    centres = floors.mean(axis=1)
    return tuple(centres[np.linalg.norm(centres, axis=1).argmin()].tolist())
