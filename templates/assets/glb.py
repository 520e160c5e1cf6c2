"""Writing painted shapes as a GLB that the game loads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray

from .shapes import Shape, Vector, join


@dataclass(frozen=True)
class Paint:
    name: str
    color: Vector
    """Linear RGB."""
    roughness: float = 0.5
    metallic: float = 0.0


@dataclass(frozen=True)
class Part:
    """One named node. Its shapes are relative to `position`, which is also its pivot."""

    name: str
    shapes: Mapping[Paint, Sequence[Shape]]
    position: Vector = (0, 0, 0)


def write_glb(parts: Sequence[Part]) -> bytes:
    paints = list(dict.fromkeys(paint for part in parts for paint in part.shapes))
    document = gltf.GLTF2(
        asset=gltf.Asset(generator="skatemod"),
        scene=0,
        scenes=[gltf.Scene(nodes=list(range(len(parts))))],
        materials=[_material(paint) for paint in paints],
    )
    blob = bytearray()

    def accessor(values: NDArray[Any]) -> int:
        vectors = values.ndim == 2
        stored = values.astype("<f4" if vectors else "<u4")
        target = gltf.ARRAY_BUFFER if vectors else gltf.ELEMENT_ARRAY_BUFFER
        document.bufferViews.append(
            gltf.BufferView(buffer=0, byteOffset=len(blob), byteLength=stored.nbytes, target=target)
        )
        blob.extend(stored.tobytes())
        document.accessors.append(
            gltf.Accessor(
                bufferView=len(document.bufferViews) - 1,
                componentType=gltf.FLOAT if vectors else gltf.UNSIGNED_INT,
                count=len(stored),
                type=gltf.VEC3 if vectors else gltf.SCALAR,
                min=np.atleast_1d(stored.min(axis=0)).tolist(),
                max=np.atleast_1d(stored.max(axis=0)).tolist(),
            )
        )
        return len(document.accessors) - 1

    def primitive(paint: Paint, shape: Shape) -> gltf.Primitive:
        # Rounded, because the last bits of sines differ between machines, and peers compare bytes.
        vertices, normals = (v.round(5) + 0.0 for v in (shape.vertices, shape.normals()))
        return gltf.Primitive(
            attributes=gltf.Attributes(POSITION=accessor(vertices), NORMAL=accessor(normals)),
            indices=accessor(shape.triangles.ravel()),
            material=paints.index(paint),
        )

    for index, part in enumerate(parts):
        primitives = [primitive(paint, join(shapes)) for paint, shapes in part.shapes.items()]
        document.meshes.append(gltf.Mesh(name=f"{part.name}_mesh", primitives=primitives))
        document.nodes.append(gltf.Node(name=part.name, mesh=index, translation=[*part.position]))
    document.buffers.append(gltf.Buffer(byteLength=len(blob)))
    document.set_binary_blob(bytes(blob))
    return b"".join(document.save_to_bytes())


def _material(paint: Paint) -> gltf.Material:
    return gltf.Material(
        name=paint.name,
        pbrMetallicRoughness=gltf.PbrMetallicRoughness(
            baseColorFactor=[*paint.color, 1.0],
            roughnessFactor=paint.roughness,
            metallicFactor=paint.metallic,
        ),
    )
