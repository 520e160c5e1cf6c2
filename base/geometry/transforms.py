"""Arrays of 4×4 transforms that act on column vectors. Leading axes broadcast."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.transform import Rotation

Array = NDArray[Any]


def assemble(linear: ArrayLike, translation: ArrayLike) -> Array:
    linear, translation = np.asarray(linear), np.asarray(translation)
    matrices = np.zeros((*np.broadcast_shapes(linear.shape[:-2], translation.shape[:-1]), 4, 4))
    matrices[..., :3, :3] = linear
    matrices[..., :3, 3] = translation
    matrices[..., 3, 3] = 1
    return matrices


def split(matrices: Array) -> tuple[Array, Array, Array]:
    """Translations, 3×3 rotations and scales."""
    scales = np.linalg.norm(matrices[..., :3, :3], axis=-2)
    return matrices[..., :3, 3], matrices[..., :3, :3] / scales[..., None, :], scales


def transposed(rotations: Array) -> Array:
    return rotations.swapaxes(-1, -2)


def from_vectors(vectors: ArrayLike) -> Array:
    """The rotations about each vector, by its length in radians."""
    vectors = np.array(vectors, float)
    return Rotation.from_rotvec(vectors.reshape(-1, 3)).as_matrix().reshape(*vectors.shape, 3)


def to_vectors(rotations: Array) -> Array:
    return (
        Rotation.from_matrix(rotations.reshape(-1, 3, 3)).as_rotvec().reshape(rotations.shape[:-1])
    )


def from_quaternions(quaternions: ArrayLike) -> Array:
    quaternions = np.array(quaternions, float)
    matrices = Rotation.from_quat(quaternions.reshape(-1, 4)).as_matrix()
    return matrices.reshape(*quaternions.shape[:-1], 3, 3)


def slerp(start: Array, end: Array, weight: ArrayLike) -> Array:
    """Between 3×3 rotations, along the shorter arc."""
    turn = to_vectors(transposed(start) @ end)
    return start @ from_vectors(turn * np.asarray(weight)[..., None])


def mix(start: Array, end: Array, weight: ArrayLike) -> Array:
    """Blend translation, rotation and scale each by itself, as the game does."""
    (at, turned, scale), (end_at, end_turned, end_scale) = split(start), split(end)
    share = np.asarray(weight)[..., None]
    scale = scale + share * (end_scale - scale)
    rotation = slerp(turned, end_turned, weight)
    return assemble(rotation * scale[..., None, :], at + share * (end_at - at))


def smoothstep(progress: ArrayLike) -> Array:
    t = np.clip(progress, 0.0, 1.0)
    return t * t * (3 - 2 * t)
