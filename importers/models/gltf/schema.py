"""The parts of a glTF document that we read. msgspec checks their types and names any fault."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Index = Annotated[int, Meta(ge=0, le=2**40)]
Vector = tuple[float, float, float]


class Item(Struct, rename="camel", kw_only=True):
    name: str | None = None


class Buffer(Item):
    uri: str | None = None


class Meshopt(Item):
    buffer: Index
    byte_length: Index
    byte_stride: Annotated[int, Meta(ge=1, le=256)]
    count: Index
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    byte_offset: Index = 0
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


class ViewExtensions(Struct):
    EXT_meshopt_compression: Meshopt | None = None
    KHR_meshopt_compression: Meshopt | None = None


class BufferView(Item):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Index = 0
    extensions: ViewExtensions | None = None


ComponentType = Literal[5120, 5121, 5122, 5123, 5125, 5126]


class SparseData(Item):
    buffer_view: Index
    byte_offset: Index = 0
    component_type: Literal[5121, 5123, 5125] = 5125


class Sparse(Item):
    count: Index
    indices: SparseData
    values: SparseData


class Accessor(Item):
    component_type: ComponentType
    count: Index
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Draco(Item):
    buffer_view: Index
    attributes: dict[str, Index]


class PrimitiveExtensions(Struct):
    KHR_draco_mesh_compression: Draco | None = None


class Primitive(Item):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Annotated[int, Meta(ge=0, le=6)] = 4
    targets: list[dict[str, Index]] = []
    extensions: PrimitiveExtensions | None = None


class Mesh(Item):
    primitives: list[Primitive] = []
    weights: list[float] = []


class Instancing(Item):
    attributes: dict[str, Index]


class NodeExtensions(Struct):
    EXT_mesh_gpu_instancing: Instancing | None = None


class Node(Item):
    children: list[Index] = []
    mesh: Index | None = None
    skin: Index | None = None
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: Vector = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: Vector = (1, 1, 1)
    extensions: NodeExtensions | None = None
    extras: Any = None


class Skin(Item):
    joints: Annotated[list[Index], Meta(min_length=1)]
    inverse_bind_matrices: Index | None = None


class Scene(Item):
    nodes: list[Index] = []


class Image(Item):
    uri: str | None = None
    buffer_view: Index | None = None


class TextureSource(Item):
    source: Index | None = None


class Texture(TextureSource):
    sampler: Index | None = None
    extensions: dict[str, TextureSource] = {}


class Asset(Item):
    version: str = "2.0"
    copyright: str | None = None
    extras: Any = None


class Gltf(Item):
    asset: Asset
    scene: Index = 0
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    skins: list[Skin] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
    materials: list[dict[str, Any]] = []
    textures: list[Texture] = []
    images: list[Image] = []
    samplers: list[dict[str, Any]] = []
