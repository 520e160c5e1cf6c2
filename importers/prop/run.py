"""The whole of `import-prop`."""

import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array
from ...base.geometry.vectors import UP
from ...base.gltf.placement import Part
from ...base.gltf.scene import SceneNode, transformed
from ...base.models.download import Download
from ...base.models.load import model_files
from ...game.errors import Refusal
from ...game.limits import VEHICLE_MODEL_BYTES
from ...project.build import update_mod
from ...project.mod import Mod, open_mod
from ...project.writing import read_files
from ...templates.scaffold import refuse_overwriting
from ..kart.choices import Decision, Sureness, axis_name, parse_axis
from ..kart.source import SourceModel, listed, read_source
from ..models.output import credited_asset, glb_within
from ..models.sheet import PreviewSheet
from ..models.surface import Surface
from .collider import MAX_PARTS, FittedCollider, fit_collider
from .placing import stand_on_origin
from .script import placing_script

_GENERATOR = "skatemod import-prop"
_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
_NOTICEABLE_GAP_M = 0.05
_COLLIDER_COLOUR = "#0a78e0"


@dataclass(frozen=True)
class PropImport:
    """What `import_prop` wrote, and what it decided."""

    folder: Path
    name: str
    source: str
    model: str
    script: str
    preview: str
    is_module: bool
    """Whether the mod can require `script`. If not, its lines have to be pasted in."""
    up: str
    scale: float
    on_scale: Decision
    size: tuple[float, ...]
    parts: int
    gap_m: float
    credit: str
    warnings: tuple[str, ...]


def import_prop(
    model: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    name: str | None = None,
    size: float | None = None,
    height: float | None = None,
    up: str | None = None,
    pick: str | None = None,
    force: bool = False,
) -> PropImport:
    """Put `model` into the mod in `folder`. The arguments are the command's flags."""
    mod, given_up = _open_api2_mod(Path(folder)), parse_axis("--up", up)
    source = _read_one_model(Path(model), pick)
    name = _checked_name(name) if name is not None else _name_after(source.files[0])
    is_module = mod.bundle is not None
    glb, preview = f"props/{name}.glb", f"preview-{name}.png"
    script = f"{'src/' * is_module}props/{name}.lua"
    _refuse_overwriting(mod.path, [] if force else [glb, script, preview])
    seen = read_files(mod.path, (glb, script, preview))
    up_axis = next(axis for axis in (given_up, source.up, np.array(UP)) if axis is not None)
    placed = stand_on_origin(source.surface.vertices, up_axis, source.unit_m, size, height)
    primitives = [transformed(part.primitive, placed.matrix) for part in source.surface.parts]
    node = SceneNode(name, np.eye(4), primitives)
    surface = Surface([Part(node, primitive) for primitive in primitives])
    collider = fit_collider(surface)
    warnings = [*source.warnings, *_doubts(placed.on_scale, collider)]
    asset = credited_asset(source.credit, source.licence, _GENERATOR)
    files = {
        glb: glb_within([node], asset, VEHICLE_MODEL_BYTES, warnings),
        script: placing_script(name, glb, collider.hulls, module=is_module).encode(),
        preview: _draw_preview(surface, collider.hulls),
    }
    update_mod(mod, files, seen)
    return PropImport(
        *(Path(folder), name, source.files[0], glb, script, preview, is_module),
        up=axis_name(up_axis),
        scale=placed.scale,
        on_scale=placed.on_scale,
        size=tuple(np.ptp(surface.vertices, axis=0).round(3).tolist()),
        parts=len(collider.hulls),
        gap_m=round(collider.gap_m, 4),
        credit=source.credit_line,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _open_api2_mod(folder: Path) -> Mod:
    if not (folder / "mod.json").is_file():
        raise SkatemodError(f"{folder} is not a mod's folder", "make one with `skatemod new`")
    try:
        mod = open_mod(folder)
    except Refusal as refusal:
        raise SkatemodError(
            f"cannot import into {folder}, which has a fault: {refusal.text}",
            "mend it first; `skatemod check` says how",
        ) from refusal
    if mod.build.api == 1:
        raise SkatemodError(
            f"{folder} is a mod for API 1, which has no bodies to make a prop of",
            "import into a mod for API 2",
        )
    return mod


def _read_one_model(path: Path, pick: str | None) -> SourceModel:
    if pick is None and len(names := model_files(Download(path))[0]) > 1:
        raise SkatemodError(
            f"{path} holds {len(names)} models: {listed(names, 20)}", "choose one with --pick FILE"
        )
    source = read_source(path, pick)
    if not source.surface.areas.any():
        raise SkatemodError(f"{source.files[0]} has no surface", "export its meshes with it")
    return source


def _checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise SkatemodError(
            f"--name {name} cannot be part of a Lua name",
            "use up to 40 of a to z, digits and _, with a letter first",
        )
    return name


def _name_after(file: str) -> str:
    letters = unicodedata.normalize("NFKD", Path(file).stem).encode("ascii", "ignore").decode()
    name = "_".join(re.findall("[a-z0-9]+", letters.lower()))[:35]
    return name if _NAME.fullmatch(name) else f"prop_{name}".rstrip("_")


def _refuse_overwriting(folder: Path, files: list[str]) -> None:
    try:
        refuse_overwriting(folder, files)
    except SkatemodError as obstacle:
        advice = "choose another --name, or replace it with --force"
        raise SkatemodError(obstacle.message, advice) from obstacle


def _doubts(on_scale: Decision, collider: FittedCollider) -> list[str]:
    doubts = []
    if on_scale.sureness is Sureness.GUESS:
        doubts.append("the size is a guess; if it is wrong, give --size or --height")
    if collider.gap_m > _NOTICEABLE_GAP_M:
        doubts.append(
            f"the collider is up to {collider.gap_m * 100:.0f} cm off the surface, as the game"
            f" takes only {MAX_PARTS} convex parts; simplify the model, or import it in pieces"
        )
    return doubts


def _draw_preview(surface: Surface, hulls: list[Array]) -> bytes:
    sheet = PreviewSheet(surface)
    edges = [edge for points in hulls for edge in _creases(points)]
    for view in sheet.views:
        for edge in edges:
            view.line(edge, _COLLIDER_COLOUR, 1)
    return sheet.png({"collider": _COLLIDER_COLOUR}, _GENERATOR)


def _creases(points: Array) -> list[Array]:
    """The ends of a hull's edges, without those that only divide a flat face."""
    hull = ConvexHull(points, qhull_options="Qt Q12")
    normals = hull.equations[:, :3]
    return [
        points[np.delete(hull.simplices[face], corner)]
        for (face, corner), other in np.ndenumerate(hull.neighbors)
        if face < other and normals[face] @ normals[other] < 0.999
    ]
