"""Arrays of vectors, (x, y, z, w) quaternions and 4×4 transforms that act on column vectors.

Leading axes broadcast. SciPy is imported only where it is used, as it is slow to load.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .vectors import IDENTITY, Affine

Array = NDArray[Any]


def unit(vectors: Array) -> Array:
    """Each vector at length 1. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def assemble(linear: ArrayLike, translation: ArrayLike) -> Array:
    """Transforms from their 3×3 parts and their translations."""
    linear, translation = np.asarray(linear), np.asarray(translation)
    matrices = np.zeros((*np.broadcast_shapes(linear.shape[:-2], translation.shape[:-1]), 4, 4))
    matrices[..., :3, :3] = linear
    matrices[..., :3, 3] = translation
    matrices[..., 3, 3] = 1
    return matrices


def compose(translation: ArrayLike, quaternion: ArrayLike, scale: ArrayLike = (1, 1, 1)) -> Array:
    """Transforms that scale, then rotate, then translate."""
    return assemble(from_quaternions(quaternion) * np.asarray(scale)[..., None, :], translation)


def matrix_of(transform: Affine) -> Array:
    return assemble(np.transpose(transform[:3]), transform.origin)


def split(matrices: Array) -> tuple[Array, Array, Array]:
    """Translations, 3×3 rotations and scales."""
    scales = np.linalg.norm(matrices[..., :3, :3], axis=-2)
    return matrices[..., :3, 3], matrices[..., :3, :3] / scales[..., None, :], scales


def transposed(rotations: Array) -> Array:
    return rotations.swapaxes(-1, -2)


def from_vectors(vectors: ArrayLike) -> Array:
    """The rotations about each vector, by its length in radians."""
    from scipy.spatial.transform import Rotation

    vectors = np.array(vectors, float)
    return Rotation.from_rotvec(vectors.reshape(-1, 3)).as_matrix().reshape(*vectors.shape, 3)


def from_quaternions(quaternions: ArrayLike) -> Array:
    """The 3×3 rotations of quaternions of any length."""
    x, y, z, w = np.moveaxis(unit(np.asarray(quaternions, float)), -1, 0)
    zero = np.zeros_like(w)
    cross = np.stack([zero, -z, y, z, zero, -x, -y, x, zero], -1).reshape(*np.shape(w), 3, 3)
    return np.eye(3) + 2 * np.asarray(w)[..., None, None] * cross + 2 * cross @ cross


def continuous_quaternions(rotations: Array) -> Array:
    """Unit quaternions, with signs that make each the shorter arc from the one before."""
    rotations = unit(rotations)
    rotations[~rotations.any(axis=1)] = IDENTITY
    turned = np.einsum("ij,ij->i", rotations[1:], rotations[:-1]) < 0
    rotations[1:] *= np.cumprod(np.where(turned, -1, 1))[:, None]
    return rotations


def quaternion_product(a: Array, b: Array) -> Array:
    (u, s), (v, t) = ((q[..., :3], q[..., 3:]) for q in (a, b))
    return np.concatenate([s * v + t * u + np.cross(u, v), s * t - (u * v).sum(-1)[..., None]], -1)


def axis_quaternions(axis: int, angles_rad: Array) -> Array:
    """The rotations by each angle about the axis 0 (X), 1 (Y) or 2 (Z)."""
    """Quaternions that turn by each angle about the X, Y or Z axis."""
    rotations = np.zeros((len(angles_rad), 4))
    rotations[:, axis], rotations[:, 3] = np.sin(angles_rad / 2), np.cos(angles_rad / 2)
    return rotations


def slerp(start: Array, end: Array, weight: ArrayLike) -> Array:
    """Interpolate between 3×3 rotations, along the shorter arc."""
    from scipy.spatial.transform import Rotation

    between = transposed(start) @ end
    turn = Rotation.from_matrix(between.reshape(-1, 3, 3)).as_rotvec().reshape(between.shape[:-1])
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
