"""Checks a model once. How serious each fault is depends on what the mod uses it for."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from ...base.gltf.nodes import PlacedNode
from ...base.hints import quote
from ...base.source import Span
from ...game.builds import Build
from ...game.codes import Diagnostic, Severity
from ...game.codes import models as codes
from ...game.errors import Refusal
from ...game.formats.spawn import read_model
from ...game.models.glb import Glb
from ...game.models.scene import scene_nodes
from ...game.package.files import PackageFiles
from ...game.problems import Problem
from ..findings import ColliderShape, FileReference, as_warnings, diagnose
from .content import check_content, check_named_nodes

_DRAWING_ONLY = (
    codes.MODEL_IMAGE,
    codes.MODEL_PRIMITIVE_MODE,
    codes.MODEL_SCENE,
    codes.MODEL_VERTEX_TYPE,
)


class CheckedModel(NamedTuple):
    """A model without its binary data, and its faults."""

    glb: Glb | None
    placed: list[PlacedNode]
    spawn_problems: list[Problem]
    load_problems: list[Problem]
    warnings: list[Diagnostic]


def check_model(data: bytes, path: str, build: Build) -> CheckedModel:
    glb, spawn_problems, load_problems = read_model(data, path)
    if glb is None:
        return CheckedModel(None, [], spawn_problems, load_problems, [])
    placed = scene_nodes(glb.gltf)
    warnings = list(check_content(glb, placed, path, build))
    # The binary data is let go, so that a mod's models are not all in memory together.
    without_data = replace(glb, binary=memoryview(b""))
    return CheckedModel(without_data, placed, spawn_problems, load_problems, warnings)


def check_api2_model(
    model: CheckedModel, reference: FileReference, files: PackageFiles
) -> Iterator[Diagnostic]:
    """The faults that matter to API 2: warnings for a drawn model, errors for a collider."""
    problems = [p for p in model.spawn_problems if p.code != codes.MODEL_NOT_EMBEDDED]
    problems += model.load_problems
    if reference.kind == "glb":
        yield from as_warnings(diagnose(problems))
        yield from model.warnings
        if model.glb:
            yield from _absent_companions(model.glb, files.find(reference.path), files)
    else:
        yield from diagnose(p for p in problems if p.code not in _DRAWING_ONLY)
    if model.glb:
        yield from check_named_nodes(model.glb, model.placed, reference)


def _absent_companions(glb: Glb, path: str, files: PackageFiles) -> Iterator[Diagnostic]:
    """The external files that the model needs and the mod lacks, such as a kit's texture."""
    uris = {part.uri for part in (*glb.gltf.buffers, *glb.gltf.images) if part.uri}
    for uri in sorted(uri for uri in uris if not uri.startswith("data:")):
        name = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(uri)))
        if name not in files:
            message = f"the model needs {quote(name)}, which is not in the mod"
            help = "add that file, or export the model with everything embedded"
            yield codes.MODEL_NOT_EMBEDDED.at(Span(path), message, help, severity=Severity.WARNING)


def collider_refusal(files: PackageFiles, path: str, shape: ColliderShape) -> Refusal | None:
    """Why the game cannot make this shape from the model, if it cannot."""
    from ...game.models.colliders import mesh_hull, model_triangles
    from ...game.models.geometry import PackagedModel

    try:
        if shape.type == "objects":
            PackagedModel(files, path).load_images("GLB load")
        elif shape.type == "mesh":
            mesh_hull(PackagedModel(files, path), shape.object)
        else:
            model_triangles(PackagedModel(files, path), shape.object, shape.scale or (1, 1, 1))
    except Refusal as refusal:
        return Refusal(refusal.text, refusal.help)
    return None
