"""The JSON of a glTF document as typed records. msgspec checks them and names any fault."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from ..geometry.vectors import Quat, Vec3

Index = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Size = Annotated[int, Meta(ge=0)]
TRIANGLES, STRIP, FAN = 4, 5, 6
UNSIGNED_SHORT, UNSIGNED_INT, FLOAT = 5123, 5125, 5126
COMPONENT_FORMATS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


class GltfProperty(Struct, rename="camel", kw_only=True):
    name: str | None = None
    extensions: dict[str, Any] | None = None
    extras: Any = None


class GltfAsset(Struct, rename="camel"):
    version: str
    min_version: str | None = None
    generator: str | None = None
    copyright: str | None = None
    extras: Any = None


class GltfBuffer(GltfProperty):
    byte_length: Size = 0
    uri: str | None = None


class BufferView(GltfProperty):
    buffer: Index
    byte_length: Size
    byte_offset: Size | None = None
    byte_stride: Index | None = None
    target: Literal[34962, 34963] | None = None


class SparseIndices(GltfProperty):
    buffer_view: Index
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Size = 0


class SparseValues(GltfProperty):
    buffer_view: Index
    byte_offset: Size = 0


class Sparse(GltfProperty):
    count: Size
    indices: SparseIndices
    values: SparseValues


class Accessor(GltfProperty):
    count: Size
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Index | None = None
    byte_offset: Size | None = None
    normalized: bool = False
    sparse: Sparse | None = None
    min: Any = None
    max: Any = None


class GltfPrimitive(GltfProperty):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = TRIANGLES
    targets: list[dict[str, Index]] | None = None


class GltfMesh(GltfProperty):
    primitives: list[GltfPrimitive]
    weights: list[float] | None = None


class GltfNode(GltfProperty):
    children: list[Index] | None = None
    mesh: Index | None = None
    camera: Index | None = None
    skin: Index | None = None
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: Vec3 | None = None
    rotation: Quat | None = None
    scale: Vec3 | None = None
    weights: list[float] | None = None


class GltfScene(GltfProperty):
    nodes: list[Index]


class GltfImage(GltfProperty):
    buffer_view: Index | None = None
    mime_type: str | None = None
    uri: str | None = None


class Sampler(GltfProperty):
    mag_filter: Literal[9728, 9729] | None = None
    min_filter: Literal[9728, 9729, 9984, 9985, 9986, 9987] | None = None
    wrap_s: Literal[33071, 33648, 10497] = 10497
    wrap_t: Literal[33071, 33648, 10497] = 10497


class GltfTexture(GltfProperty):
    source: Index | None = None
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


class WeightedTextureUse(TextureUse):
    """The use of a normal map, with its `scale`, or of an occlusion map, with its `strength`."""

    scale: float = 1
    strength: float = 1


class Pbr(GltfProperty):
    base_color_factor: tuple[float, float, float, float] = (1, 1, 1, 1)
    metallic_factor: float = 1
    roughness_factor: float = 1
    base_color_texture: TextureUse | None = None
    metallic_roughness_texture: TextureUse | None = None


class Transmission(Struct, rename="camel"):
    transmission_factor: float = 0
    transmission_texture: TextureUse | None = None


class GltfVolume(Struct, rename="camel"):
    thickness_factor: float = 0
    thickness_texture: TextureUse | None = None
    attenuation_distance: float = 0
    attenuation_color: Vec3 = (1, 1, 1)


class Ior(Struct):
    ior: float = 1.5


class EmissiveStrength(Struct, rename="camel"):
    emissive_strength: float = 1


class MaterialExtensions(Struct, rename=lambda name: f"KHR_materials_{name}"):
    unlit: dict[str, Any] | None = None
    transmission: Transmission | None = None
    volume: GltfVolume | None = None
    ior: Ior | None = None
    emissive_strength: EmissiveStrength | None = None


class GltfMaterial(Struct, rename="camel"):
    name: str | None = None
    extensions: MaterialExtensions | None = None
    pbr_metallic_roughness: Pbr = field(default_factory=Pbr)
    normal_texture: WeightedTextureUse | None = None
    occlusion_texture: WeightedTextureUse | None = None
    emissive_texture: TextureUse | None = None
    emissive_factor: Vec3 = (0, 0, 0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float | None = None
    double_sided: bool = False

    def textures(self) -> list[TextureUse]:
        pbr, extensions = self.pbr_metallic_roughness, self.extensions or MaterialExtensions()
        uses = (
            pbr.base_color_texture,
            pbr.metallic_roughness_texture,
            self.normal_texture,
            self.occlusion_texture,
            self.emissive_texture,
            (extensions.transmission or Transmission()).transmission_texture,
            (extensions.volume or GltfVolume()).thickness_texture,
        )
        return [use for use in uses if use]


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


class GltfCamera(GltfProperty):
    type: Literal["perspective", "orthographic"]
    perspective: Perspective | None = None
    orthographic: Orthographic | None = None

    def __post_init__(self) -> None:
        if not (self.perspective or self.orthographic):
            raise ValueError(f"Object missing required field `{self.type}`")


class GltfSkin(GltfProperty):
    joints: list[Index]
    inverse_bind_matrices: Index | None = None
    skeleton: Index | None = None


class AnimationTarget(GltfProperty):
    path: str
    node: Index | None = None


class AnimationChannel(GltfProperty):
    sampler: Index
    target: AnimationTarget


class AnimationSampler(GltfProperty):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class GltfAnimation(GltfProperty):
    channels: list[AnimationChannel]
    samplers: list[AnimationSampler]


class Spot(Struct, rename="camel"):
    inner_cone_angle: float = 0
    outer_cone_angle: float = 0


class GltfLight(GltfProperty):
    type: Literal["directional", "point", "spot"]
    color: Vec3 = (1, 1, 1)
    intensity: float = 1
    range: float | None = None
    spot: Spot | None = None

    def __post_init__(self) -> None:
        if self.type == "spot" and self.spot is None:
            raise ValueError("Object missing required field `spot`")


class Lights(Struct):
    lights: list[GltfLight]


class LightUse(Struct):
    light: Index


class Gltf(Struct, rename="camel"):
    asset: GltfAsset
    scene: Index | None = None
    scenes: list[GltfScene] = []
    nodes: list[GltfNode] = []
    meshes: list[GltfMesh] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[GltfBuffer] = []
    images: list[GltfImage] = []
    samplers: list[Sampler] = []
    textures: list[GltfTexture] = []
    materials: list[GltfMaterial] = []
    cameras: list[GltfCamera] = []
    skins: list[GltfSkin] = []
    animations: list[GltfAnimation] = []
    extensions_used: list[str] = []
    extensions_required: list[str] = []
    extensions: dict[str, Any] | None = None
