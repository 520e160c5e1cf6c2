"""The strict policy for reading a model's data: as the game reads a GLB in a mod."""

import base64
import posixpath
from urllib.parse import unquote

import numpy as np

from ...base.geometry.transforms import Array, matrix_of
from ...base.geometry.vectors import Affine
from ...base.gltf.document import GltfDocument
from ...base.gltf.limits import CorruptModel
from ...base.gltf.pictures import UnusableImage
from ...base.gltf.schema import COMPONENT_COUNTS, GltfPrimitive
from ..errors import Refusal
from ..limits import GLB_BYTES
from ..package.files import PackageFiles
from .glb import parse_glb
from .gltf_structure import REEXPORT
from .png import image_damage

_NEEDS_IMAGES = (
    "the game decodes every image of this model, even if it needs only the shape; "
    "embed them as PNG or JPEG, or export the model without materials"
)


def _image_kind(uri: str | None, mime_type: str | None) -> str | None:
    """The format in which the game decodes an image: by its media type, or else its extension."""
    if uri and uri.startswith("data:image/"):
        mime_type = uri.removeprefix("data:").partition(";")[0]
    if mime_type:
        return {"image/png": "PNG", "image/jpeg": "JPEG"}.get(mime_type)
    return {"png": "PNG", "jpeg": "JPEG", "jpg": "JPEG"}.get((uri or "").rpartition(".")[2])


class PackagedModel(GltfDocument):
    """A GLB in a mod. Opening it, `positions` and `indices` raise `Refusal` for any fault."""

    def __init__(self, files: PackageFiles, path: str) -> None:
        self.glb = parse_glb(files.read(path, GLB_BYTES), path)
        super().__init__(path, self.glb.json, self.glb.gltf, self.glb.binary)
        self._files = files

    def read_buffer(self, uri: str) -> bytes:
        if not uri.startswith("data:"):
            beside = posixpath.join(posixpath.dirname(self.name), unquote(uri))
            return self._files.read(posixpath.normpath(beside), GLB_BYTES)
        try:
            return base64.b64decode(uri.rpartition(",")[2], validate=True)
        except ValueError:
            raise self._damaged("a data: URI is not base64") from None

    def read_image(self, uri: str) -> bytes:
        try:
            return self.read_buffer(uri)
        except Refusal as refusal:
            raise UnusableImage(f"cannot be read: {refusal}") from refusal

    def load_images(self, error_prefix: str) -> None:
        """Decode every image, as the game does for a `mesh` shape and for `sdk.assets.objects`."""
        sources = {(i.buffer_view, i.uri, i.mime_type): n for n, i in enumerate(self.gltf.images)}
        for (view, uri, mime_type), n in sources.items():
            try:
                data = self.read_image(uri or "") if view is None else self.view(view)
                kind = _image_kind(uri, mime_type)
                fault = image_damage(data, kind, pixels=True) if kind else "is not PNG or JPEG"
            except (UnusableImage, CorruptModel) as unusable:
                fault = str(unusable)
            if fault:
                raise Refusal(f"{error_prefix}: images[{n}] {fault}", _NEEDS_IMAGES)

    def positions(self, primitive: GltfPrimitive, transform: Affine) -> Array:
        """The primitive's vertices moved by `transform`, in 32 bits."""
        index = primitive.attributes["POSITION"]
        points, matrix = self._checked_values(index), matrix_of(transform)
        if points.shape[1] != 3 or points.dtype != np.float32:
            raise self._damaged(f"accessors[{index}] is not a list of points")
        with np.errstate(all="ignore"):
            return (points @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32)

    def indices(self, primitive: GltfPrimitive) -> Array:
        if primitive.indices is None:
            return np.arange(self.gltf.accessors[primitive.attributes["POSITION"]].count)
        indices = self._checked_values(primitive.indices)
        if indices.shape[1] != 1 or indices.dtype.kind != "u":
            raise self._damaged(f"accessors[{primitive.indices}] is not a list of indices")
        return indices.ravel().astype(np.int64)

    def _checked_values(self, index: int) -> Array:
        accessor = self.gltf.accessors[index]
        # A sparse accessor can claim any count without having the bytes.
        if accessor.count * COMPONENT_COUNTS[accessor.type] > GLB_BYTES:
            raise self._damaged(f"accessors[{index}] has more elements than a model can hold")
        try:
            return self.values(index)
        except CorruptModel as fault:
            raise self._damaged(str(fault)) from None

    def _damaged(self, what: str) -> Refusal:
        return Refusal(f"GLB load {self.name}: {what}", REEXPORT)
