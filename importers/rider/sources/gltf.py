"""Reads the nodes, skins and animations of a glTF file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from ....base.geometry.transforms import Array, compose, unit
from ....base.geometry.vectors import IDENTITY, ZERO
from ....base.gltf.document import GltfDocument, item, member
from ....base.gltf.limits import CorruptModel
from ....base.gltf.reader import read_gltf
from ....base.gltf.schema import AnimationSampler, Gltf, GltfAnimation, GltfSkin
from ....base.hints import quote
from .rig import SourceAnimation, SourceRig

Interpolation = Literal["STEP", "LINEAR", "CUBICSPLINE"]
_KEY_ROUNDING = 1e-6
"""Key times are binary32, so a key meant for a frame's time can lie just after it."""
_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}


@dataclass(frozen=True, eq=False)
class AnimationTrack:
    times: Array
    values: Array
    """A row for each key; for a cubic spline three: in-tangent, value and out-tangent."""
    interpolation: Interpolation

    def at(self, times: Array) -> Array:
        """Before the first key and after the last, the track holds. Rows of 4 are quaternions."""
        keys, cubic = self.times, self.interpolation == "CUBICSPLINE"
        values = self.values[1::3] if cubic else self.values
        slack = _KEY_ROUNDING * np.maximum(times, 1)
        early = (np.searchsorted(keys, times + slack, "right") - 1).clip(0)
        if self.interpolation == "STEP":
            return values[early]
        late = np.minimum(early + 1, len(keys) - 1)
        span = (keys[late] - keys[early])[:, None]
        t = ((times - keys[early])[:, None] / np.where(span > 0, span, np.inf)).clip(0, 1)
        start, end = values[early], values[late]
        if cubic:
            leaving, arriving = self.values[3 * early + 2] * span, self.values[3 * late] * span
            ease = t * t * (3 - 2 * t)
            return start + ease * (end - start) + t * (1 - t) * ((1 - t) * leaving - t * arriving)
        return _arc(unit(start), unit(end), t) if start.shape[1] == 4 else start + t * (end - start)


def _arc(start: Array, end: Array, t: Array) -> Array:
    cosine = np.sum(start * end, axis=1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-9)
    return unit(np.sin((1 - t) * angle) * start + np.copysign(np.sin(t * angle), cosine) * end)


def read_gltf_rig(document: GltfDocument) -> SourceRig:
    gltf = document.gltf
    # Reading the scene checks the hierarchy, and the joints that the meshes name.
    shown = {node.index: node for node in reversed(read_gltf(document).nodes())}
    names, parents = [""] * len(gltf.nodes), [-1] * len(gltf.nodes)
    local = np.tile(np.eye(4), (len(names), 1, 1))
    for index, node in shown.items():
        names[index], local[index] = node.name, node.matrix
        parents[index] = node.parent.index if node.parent else -1
    animations = member(document.json, "animations", list[GltfAnimation]) or []
    skins = [_binds(document, number, skin) for number, skin in enumerate(gltf.skins)]
    takes = [_take(document, local, each, number) for number, each in enumerate(animations, 1)]
    return SourceRig(
        document.name, names, parents, local, [s for s in skins if s], [t for t in takes if t]
    )


def _binds(document: GltfDocument, number: int, skin: GltfSkin) -> dict[int, Array]:
    if len(set(skin.joints)) < len(skin.joints):
        raise CorruptModel(f"skin {number} lists a joint twice")
    if skin.inverse_bind_matrices is None:
        return {}
    rows = document.floats(skin.inverse_bind_matrices, 16).astype(float)
    binds = {}
    for joint, matrix in zip(skin.joints, rows.reshape(-1, 4, 4).swapaxes(1, 2), strict=False):
        affine = np.isfinite(matrix).all() and np.allclose(matrix[3], (0, 0, 0, 1), atol=1e-3)
        if not affine or np.linalg.matrix_rank(matrix[:3, :3]) < 3:
            fault = "cannot be inverted" if affine else "is not a column-major transform"
            name = quote(document.gltf.nodes[joint].name or f"#{joint}")
            raise CorruptModel(f"the inverse bind matrix of {name} in skin {number} {fault}")
        binds[joint] = np.linalg.inv(matrix)
    return binds


def _take(
    document: GltfDocument, local: Array, animation: GltfAnimation, number: int
) -> SourceAnimation | None:
    name = animation.name or f"animation {number}"
    tracks: dict[tuple[int, str], AnimationTrack] = {}
    for channel in animation.channels:
        node, path = channel.target.node, channel.target.path
        if node is not None and path in _WIDTHS:
            label = quote(item(document.gltf.nodes, node, "node").name or f"#{node}")
            sampler = item(animation.samplers, channel.sampler, "animation sampler")
            place = f"the {path} of {label} in {quote(name)}"
            tracks[node, path] = _track(document, sampler, _WIDTHS[path], place)
    if not tracks:
        return None
    start = min(float(track.times[0]) for track in tracks.values())
    end = max(float(track.times[-1]) for track in tracks.values())
    markers = {marker: time - start for marker, time in _markers(animation.extras).items()}
    return SourceAnimation(
        name, end - start, partial(_sample, document.gltf, local, tracks, start), markers
    )


def _track(
    document: GltfDocument, sampler: AnimationSampler, width: int, place: str
) -> AnimationTrack:
    times = document.floats(sampler.input, 1)[:, 0].astype(float)
    values = document.floats(sampler.output, width).astype(float)
    rows_per_key = 3 if sampler.interpolation == "CUBICSPLINE" else 1
    if not len(times) or len(values) != len(times) * rows_per_key:
        raise CorruptModel(f"{place} has {len(values)} values for {len(times)} key times")
    if not (np.isfinite(times).all() and np.isfinite(values).all()):
        raise CorruptModel(f"{place} has a key that is not a number")
    if (np.diff(times) < 0).any():
        raise CorruptModel(f"{place} has key times that run backwards")
    return AnimationTrack(times, values, sampler.interpolation)


def _markers(extras: Any) -> dict[str, float]:
    """glTF has none of its own. `extras.markers` is {name: seconds} or [{name, time}]."""
    markers = extras.get("markers") if isinstance(extras, dict) else None
    if isinstance(markers, list):
        markers = {str(m.get("name")): m.get("time") for m in markers if isinstance(m, dict)}
    pairs = markers.items() if isinstance(markers, dict) else ()
    return {
        name: time
        for name, time in pairs
        if isinstance(time, int | float) and not isinstance(time, bool) and abs(time) < 1e9
    }


def _sample(
    gltf: Gltf,
    local: Array,
    tracks: dict[tuple[int, str], AnimationTrack],
    start: float,
    nodes: Sequence[int],
    times: Array,
) -> Array:
    sampled = np.tile(local[list(nodes)], (len(times), 1, 1, 1))
    for column, node in enumerate(nodes):
        moved = {
            path: tracks[node, path].at(start + times) for path in _WIDTHS if (node, path) in tracks
        }
        if not moved:
            continue
        still = gltf.nodes[node]
        rest = (still.translation or ZERO, still.rotation or IDENTITY, still.scale or (1, 1, 1))
        translation, rotation, scale = map(moved.get, _WIDTHS, rest)
        if still.matrix or not (np.linalg.norm(rotation, axis=-1) > 1e-6).all():
            fault = "is given as a matrix" if still.matrix else "has a rotation of all zeros"
            raise CorruptModel(f"the animated node {quote(still.name or f'#{node}')} {fault}")
        sampled[:, column] = compose(translation, rotation, scale)
    return sampled
