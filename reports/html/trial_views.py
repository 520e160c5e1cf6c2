"""A trial seen from the side, and a steering trial from above too."""

from itertools import product

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from ...base.geometry.transforms import Array, continuous_quaternions
from ...base.gltf.scene import Json
from ...sim.recording.replay import TrialRecording
from ..replay.keys import steps

_MAX_POINTS = 160
_GHOSTS = 7
_SIDE, _ABOVE = [2, 1], [2, 0]
_LOWEST_Y = -1.0
"""A vehicle that flies off the ramp's end falls for ever, which would dwarf the climb."""


def profiles(trial: TrialRecording) -> list[Json]:
    ticks, poses = steps(trial.chassis.tracks["pose"])
    fallen = np.flatnonzero(poses[:, 1] < _LOWEST_Y)
    kept = max(fallen[0], 1) if len(fallen) else len(ticks)
    ticks, poses = ticks[:kept], poses[:kept]
    side = _view("Side profile", trial, ticks, poses, _SIDE) | {"ground": _section(trial)}
    if not trial.name.startswith("steer"):
        return [side]
    return [side, _view("From above, left is up", trial, ticks, poses, _ABOVE)]


def _view(title: str, trial: TrialRecording, ticks: Array, poses: Array, axes: list[int]) -> Json:
    every = np.unique(np.linspace(0, len(ticks) - 1, _MAX_POINTS).astype(int))
    travelled = np.cumsum(
        np.linalg.norm(np.diff(poses[:, axes], axis=0, prepend=poses[:1, axes]), axis=1)
    )
    gaps = min(_GHOSTS - 1, int(travelled[-1] / (3 * trial.definition.half_extents[2])))
    ghosts = np.searchsorted(travelled, np.linspace(travelled[-1], 0, gaps + 1))
    return {
        "title": title,
        "ticks": ticks[every].tolist(),
        "path": _rounded(poses[every][:, axes]),
        "ghosts": [_ghost(trial, pose, axes) for pose in poses[ghosts.clip(0, len(poses) - 1)]],
    }


def _ghost(trial: TrialRecording, pose: Array, axes: list[int]) -> list[list[float]]:
    """The outline of the collider's box."""
    definition = trial.definition
    corners = np.array(list(product((-1, 1), repeat=3)))
    local = corners * definition.half_extents + definition.collider_offset
    turned = Rotation.from_quat(continuous_quaternions(pose[None, 3:])[0]).apply(local)
    seen = turned[:, axes]
    return _rounded(seen[ConvexHull(seen, qhull_options="QJ").vertices] + pose[axes])


def _section(trial: TrialRecording) -> list[list[float]]:
    """The ground's cross-section. The trials' grounds do not change along x."""
    vertices = trial.ground.vertices
    row = vertices[vertices[:, 0] == vertices[np.abs(vertices[:, 0]).argmin(), 0]]
    return _rounded(row[row[:, 2].argsort()][:, _SIDE])


def _rounded(points: Array) -> list[list[float]]:
    return points.astype(float).round(3).tolist()
