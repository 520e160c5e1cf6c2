"""Reads the meshes of one vehicle from a file, a folder of parts, or one model of a pack."""

import posixpath
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array
from ...base.gltf.limits import MAX_PART_FILES, check_complexity
from ...base.gltf.placement import Part, world_parts
from ...base.gltf.scene import Json, Scene
from ...base.models.download import Download
from ...base.models.load import UnreadableModel, model_files, named_model_file, read_scene
from ..models.licence import find_licence
from ..models.surface import Surface
from ..models.texture_mapping import remap_for_the_game
from .detect.clutter import split_helpers
from .detect.recognise import is_whole_vehicle


@dataclass(frozen=True)
class SourceModel:
    files: list[str]
    surface: Surface
    unit_m: float | None
    up: Array | None
    credit: Json
    licence: str
    warnings: list[str]
    advice: str
    """What to try first if it turns out to have no wheels."""

    @property
    def credit_line(self) -> str:
        extras = self.credit.get("extras")
        extras = extras if isinstance(extras, dict) else {}
        facts = [self.credit.get("copyright"), *map(extras.get, ("title", "author", "license"))]
        return "; ".join(fact[:200] for fact in facts if isinstance(fact, str) and fact)


def listed(names: list[str], most: int = 6) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def read_source(path: Path, pick: str | None) -> SourceModel:
    download = Download(path)
    formats = [[named_model_file(download, pick)]] if pick else model_files(download)
    faults: list[UnreadableModel] = []
    for names in formats:
        try:
            return _read_files(
                download, names, [f"{fault.message}; another format is used" for fault in faults]
            )
        except UnreadableModel as fault:
            faults.append(fault)
    raise faults[0]


def _read_files(download: Download, names: list[str], warnings: list[str]) -> SourceModel:
    path = download.path
    if len(names) > MAX_PART_FILES:
        raise _pack_error(path, names, "models")
    scenes: dict[str, Scene] = {}
    parts: dict[str, list[Part]] = {}
    for name in names:
        scenes[name] = read_scene(download, name)
        parts[name] = world_parts(scenes[name])
        so_far = [part for each in parts.values() for part in each]
        check_complexity(sum(len(part.primitive.triangles) for part in so_far), len(so_far))
    if not any(parts.values()):
        raise SkatemodError(
            f"{listed(names)} has no triangles", "export the vehicle's meshes with it"
        )
    if len(names) > 1:
        names = _one_vehicle(path, parts, warnings)
        for name in names:
            for root in scenes[name].roots:
                root.name = root.name or posixpath.splitext(posixpath.basename(name))[0]
    shown, helpers = split_helpers([part for name in names for part in parts[name]])
    if helpers:
        labels = listed([part.node.label for part in helpers])
        warnings.append(f"left out as collision helpers, invisible or coarser copies: {labels}")
    warnings += [warning for name in names for warning in scenes[name].warnings]
    if unread := [what for name in names for what in scenes[name].unread]:
        warnings.append(f"left out, as the game has no use for them: {listed(unread, 8)}")
    shown = remap_for_the_game(shown, warnings)
    first = scenes[names[0]]
    credit = next((scenes[name].credit for name in names if scenes[name].credit), {})
    advice = "if the wheels are in other files, import the folder" if download.is_one_file else ""
    licence = find_licence(download, names[0], warnings)
    return SourceModel(
        names, Surface(shown), first.unit_m, first.up, credit, licence, warnings, advice
    )


def _pack_error(path: Path, names: list[str], what: str) -> SkatemodError:
    return SkatemodError(
        f"{path} holds {len(names)} {what}: {listed(names, 20)}", "choose one with --pick FILE"
    )


def _one_vehicle(path: Path, parts: dict[str, list[Part]], warnings: list[str]) -> list[str]:
    """All the files if they are parts of one vehicle, or the one that is a vehicle by itself."""
    surfaces = {name: Surface(split_helpers(each)[0]) for name, each in parts.items() if each}
    volumes = {name: np.ptp(surface.vertices, axis=0).prod() for name, surface in surfaces.items()}
    whole = [name for name, surface in surfaces.items() if is_whole_vehicle(surface)]
    if len(whole) > 1:
        raise _pack_error(path, whole, "vehicles")
    # A file with a chassis and its wheels is a part too, if another wraps the body around it.
    if not whole or any(
        _wraps(surfaces[name], surfaces[whole[0]]) for name in volumes if name != whole[0]
    ):
        return sorted(surfaces, key=lambda name: -volumes[name])
    others = listed([name for name in parts if name not in whole])
    warnings.append(f"{whole[0]} is a whole vehicle, so these files are left out: {others}")
    return whole


def _wraps(outer: Surface, inner: Surface) -> bool:
    """Whether `outer` is a little larger than `inner` and has about the same centre."""
    sizes = [np.linalg.norm(np.ptp(surface.vertices, axis=0)) for surface in (outer, inner)]
    middles = [(s.vertices.min(axis=0) + s.vertices.max(axis=0)) / 2 for s in (outer, inner)]
    close = np.linalg.norm(middles[0] - middles[1]) < 0.3 * sizes[1]
    return bool(close and 1.02 * sizes[1] < sizes[0] < 2 * sizes[1])
