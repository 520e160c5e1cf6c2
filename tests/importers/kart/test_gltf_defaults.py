"""What the reader fills in or keeps of glTF's optional values."""

import numpy as np
import pytest

from skatemod.importers.kart.source import read_source
from support.gltf_files import GltfFile, image_bytes

TRIANGLE = (np.eye(3), [(0, 1, 2)])


@pytest.fixture
def read(tmp_path):
    def primitive(file):
        (part,) = read_source(file.save(tmp_path / "m.glb"), None).surface.parts
        return part.primitive

    return primitive


def test_a_node_and_an_instance_that_give_only_a_scale_stay_in_place(read):
    file = GltfFile()
    instances = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": file.accessor([(2, 2, 2)])}}}
    file.node(mesh=file.mesh(TRIANGLE), scale=[3, 3, 3], extensions=instances)

    assert read(file).positions == pytest.approx(6 * np.eye(3))


def test_a_texture_transform_and_a_specular_colour_are_kept(read):
    file = GltfFile()
    transform = {"offset": [0.5, 0.25], "rotation": 1, "scale": [2, 3]}
    texture = file.texture(image_bytes()) | {"extensions": {"KHR_texture_transform": transform}}
    specular = {"KHR_materials_specular": {"specularColorFactor": [0.5, 0.25, 1]}}
    paint = file.add(
        "materials", pbrMetallicRoughness={"baseColorTexture": texture}, extensions=specular
    )
    file.node(mesh=file.mesh(TRIANGLE, paint, TEXCOORD_0=np.eye(3)[:, :2]))

    material = read(file).material

    assert [each.transform for each in material.textures.values()] == [transform]
    assert material.json["extensions"] == specular
