"""The fields of glTF that the game's loader insists on, with the types that it accepts."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

Index = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Size = Annotated[int, Meta(ge=0)]
Vector = tuple[float, float, float]
COMPONENT_FORMATS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


class Part(Struct, rename="camel", kw_only=True):
    name: str | None = None
    extensions: dict[str, Any] | None = None


class Asset(Struct, rename="camel"):
    version: str
    min_version: str | None = None
    generator: str | None = None
    copyright: str | None = None


class Buffer(Part):
    byte_length: Size = 0
    uri: str | None = None


class BufferView(Part):
    buffer: Index
    byte_length: Size
    byte_offset: Size | None = None
    byte_stride: Annotated[int, Meta(ge=4, le=252)] | None = None
    target: Literal[34962, 34963] | None = None


class SparseIndices(Part):
    buffer_view: Index
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Size = 0


class SparseValues(Part):
    buffer_view: Index
    byte_offset: Size = 0


class Sparse(Part):
    count: Size
    indices: SparseIndices
    values: SparseValues


class Accessor(Part):
    count: Size
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Index | None = None
    byte_offset: Size | None = None
    normalized: bool = False
    sparse: Sparse | None = None
    min: Any = None
    max: Any = None


class Primitive(Part):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4
    targets: list[dict[str, Index]] | None = None


class Mesh(Part):
    primitives: list[Primitive]
    weights: list[float] | None = None


class Node(Part):
    children: list[Index] | None = None
    mesh: Index | None = None
    camera: Index | None = None
    skin: Index | None = None
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: Vector | None = None
    rotation: tuple[float, float, float, float] | None = None
    scale: Vector | None = None
    weights: list[float] | None = None


class Scene(Part):
    nodes: list[Index]


class Image(Part):
    buffer_view: Index | None = None
    mime_type: str | None = None
    uri: str | None = None


class Sampler(Part):
    mag_filter: Literal[9728, 9729] | None = None
    min_filter: Literal[9728, 9729, 9984, 9985, 9986, 9987] | None = None
    wrap_s: Literal[33071, 33648, 10497] = 10497
    wrap_t: Literal[33071, 33648, 10497] = 10497


class Texture(Part):
    source: Index
    sampler: Index | None = None


class TextureTransform(Struct, rename="camel"):
    offset: tuple[float, float] = (0, 0)
    rotation: float = 0
    scale: tuple[float, float] = (1, 1)
    tex_coord: Index | None = None


class TextureExtensions(Struct):
    transform: TextureTransform | None = field(default=None, name="KHR_texture_transform")


class TextureUse(Struct, rename="camel"):
    index: Index
    tex_coord: Index = 0
    extensions: TextureExtensions | None = None


class WeightedTextureUse(Struct, rename="camel"):
    """A normal map has a `scale`, and an occlusion map a `strength`."""

    index: Index
    tex_coord: Index = 0
    scale: float = 1
    strength: float = 1


class Pbr(Part):
    base_color_factor: tuple[float, float, float, float] = (1, 1, 1, 1)
    metallic_factor: float = 1
    roughness_factor: float = 1
    base_color_texture: TextureUse | None = None
    metallic_roughness_texture: TextureUse | None = None


class Transmission(Struct, rename="camel"):
    transmission_factor: float = 0
    transmission_texture: TextureUse | None = None


class Volume(Struct, rename="camel"):
    thickness_factor: float = 0
    thickness_texture: TextureUse | None = None
    attenuation_distance: float = 0
    attenuation_color: Vector = (1, 1, 1)


class Ior(Struct):
    ior: float = 1.5


class EmissiveStrength(Struct, rename="camel"):
    emissive_strength: float = 1


class MaterialExtensions(Struct, rename=lambda name: f"KHR_materials_{name}"):
    unlit: dict[str, Any] | None = None
    transmission: Transmission | None = None
    volume: Volume | None = None
    ior: Ior | None = None
    emissive_strength: EmissiveStrength | None = None


class Material(Struct, rename="camel"):
    name: str | None = None
    extensions: MaterialExtensions | None = None
    pbr_metallic_roughness: Pbr = field(default_factory=Pbr)
    normal_texture: WeightedTextureUse | None = None
    occlusion_texture: WeightedTextureUse | None = None
    emissive_texture: TextureUse | None = None
    emissive_factor: Vector = (0, 0, 0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float | None = None
    double_sided: bool = False

    def textures(self) -> list[int]:
        pbr, extensions = self.pbr_metallic_roughness, self.extensions or MaterialExtensions()
        uses = (
            pbr.base_color_texture,
            pbr.metallic_roughness_texture,
            self.normal_texture,
            self.occlusion_texture,
            self.emissive_texture,
            (extensions.transmission or Transmission()).transmission_texture,
            (extensions.volume or Volume()).thickness_texture,
        )
        return [use.index for use in uses if use]


class Perspective(Struct, rename="camel"):
    yfov: float
    znear: float
    zfar: float | None = None
    aspect_ratio: float | None = None


class Orthographic(Struct):
    xmag: float
    ymag: float
    znear: float
    zfar: float


class Camera(Part):
    type: Literal["perspective", "orthographic"]
    perspective: Perspective | None = None
    orthographic: Orthographic | None = None

    def __post_init__(self) -> None:
        if not (self.perspective or self.orthographic):
            raise ValueError(f"Object missing required field `{self.type}`")


class Skin(Part):
    joints: list[Index]
    inverse_bind_matrices: Index | None = None
    skeleton: Index | None = None


class AnimationTarget(Part):
    node: Index
    path: Literal["translation", "rotation", "scale", "weights"]


class AnimationChannel(Part):
    sampler: Index
    target: AnimationTarget


class AnimationSampler(Part):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Part):
    channels: list[AnimationChannel]
    samplers: list[AnimationSampler]


class Spot(Struct, rename="camel"):
    inner_cone_angle: float = 0
    outer_cone_angle: float = 0


class Light(Part):
    type: Literal["directional", "point", "spot"]
    color: Vector = (1, 1, 1)
    intensity: float = 1
    range: float | None = None
    spot: Spot | None = None

    def __post_init__(self) -> None:
        if self.type == "spot" and self.spot is None:
            raise ValueError("Object missing required field `spot`")


class Lights(Struct):
    lights: list[Light]


class LightUse(Struct):
    light: Index


class Gltf(Struct, rename="camel"):
    asset: Asset
    scene: Index | None = None
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
    images: list[Image] = []
    samplers: list[Sampler] = []
    textures: list[Texture] = []
    materials: list[Material] = []
    cameras: list[Camera] = []
    skins: list[Skin] = []
    animations: list[Animation] = []
    extensions_used: list[str] = []
    extensions_required: list[str] = []
    extensions: dict[str, Any] | None = None
