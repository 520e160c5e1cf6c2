"""Wheels given by `--wheel` and `--wheel-at`, and the error that explains those flags."""

import difflib
from typing import NoReturn

import numpy as np

from ....base.errors import SkatemodError
from ....base.geometry.transforms import Array
from ...models.surface import Surface, per_triangle
from ..choices import Choices, axis_name
from .discs import Disc, piece_discs
from .stance import Stance, frame_from, judge_stances
from .welded import sidewall_discs

_LISTED = 12
_HOW_TO_POINT = (
    "name each wheel's node with --wheel NODE, or give its place with "
    "--wheel-at X,Y,Z,RADIUS,WIDTH (with --up and --forward)"
)


def refuse_wheelless(surface: Surface, discs: list[Disc], advice: str) -> NoReturn:
    lines = ["no road wheels found: no round parts pair up and carry the model on one ground"]
    if discs:
        lines.append("round parts, largest first (in the model's own units):")
    for disc in discs[:_LISTED]:
        node = surface.owner(disc.triangles)
        centre = ",".join(f"{value:.4g}" for value in disc.centre.round(6) + 0.0)
        lines.append(
            f"  {node.label}: at {centre}, radius {disc.radius:.4g}, width {disc.width:.4g}, "
            f"axis near {axis_name(disc.axis)[1]}"
        )
    labels = list(dict.fromkeys(part.node.label for part in surface.parts))
    lines.append(
        f"nodes: {', '.join(labels[: 2 * _LISTED])}{', ...' * (len(labels) > 2 * _LISTED)}"
    )
    raise SkatemodError("\n".join(lines), "\n".join(filter(None, (advice, _HOW_TO_POINT))))


def given_stance(surface: Surface, choices: Choices) -> Stance:
    discs = [disc for name in choices.wheel_nodes for disc in _node_discs(surface, name)]
    discs = list({disc.centre.tobytes(): disc for disc in discs}.values())
    if choices.up is not None and choices.forward is not None:
        frame = frame_from(np.cross(choices.up, choices.forward), choices.up)
        discs += [_cut_disc(surface, numbers, frame[0]) for numbers in choices.wheel_cylinders]
    else:
        verdicts = judge_stances(surface, np.ones(len(surface), bool), discs)
        frame = next((v.stance.frame for v in verdicts if choices.allows(v.stance.frame)), None)
    if not 2 <= len(discs) <= 8:
        raise SkatemodError(
            f"a vehicle has 2 to 8 wheels, and the flags give {len(discs)}",
            "repeat --wheel or --wheel-at for each wheel",
        )
    if frame is None:
        raise SkatemodError("the given wheels do not line up as axles", "add --up and --forward")
    return Stance.in_rows(discs, frame)


def _node_discs(surface: Surface, name: str) -> list[Disc]:
    """The largest round things in a node, or the node as it is if nothing in it is round."""
    names = [
        {spelling for node in part.node.ancestors() for spelling in (node.name, f"#{node.index}")}
        for part in surface.parts
    ]
    within = np.array([name in spellings for spellings in names])[surface.part_of]
    if not within.any():
        labels = sorted({node.label for part in surface.parts for node in part.node.ancestors()})
        near = difflib.get_close_matches(name, labels, _LISTED, 0)
        raise SkatemodError(f"--wheel {name}: no such node has a mesh", f"it has {', '.join(near)}")
    triangles = np.flatnonzero(within)
    points = surface.points(triangles)
    extents = np.ptp(points, axis=0)
    discs = piece_discs(surface, within) or sidewall_discs(surface, within)
    large = [disc for disc in discs if disc.radius > 0.6 * discs[0].radius]
    if len(large) > 1 or (large and large[0].radius > 0.35 * np.median(extents)):
        return large
    centre, axis = points.min(axis=0) + extents / 2, np.eye(3)[extents.argmin()]
    return [Disc(centre, axis, float(extents.max() / 2), float(extents.min()), triangles)]


def _cut_disc(surface: Surface, numbers: Array, axis: Array) -> Disc:
    centre, (radius, width) = numbers[:3], numbers[3:].tolist()
    along, out = Disc(centre, axis, radius, width, np.zeros(0, int)).polar(surface.vertices)
    inside = (out < 1.04) & (np.abs(along) < 0.52 * width)
    triangles = np.flatnonzero(per_triangle(np.logical_and, inside, surface.triangles))
    if not len(triangles):
        raise SkatemodError(
            f"--wheel-at {','.join(f'{number:g}' for number in numbers)} holds none of the model",
            "the numbers are in the model's own axes and units",
        )
    return Disc(centre, axis, radius, width, triangles, welded=True)
