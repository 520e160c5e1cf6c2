"""Finding the model files in a download and reading them."""

import posixpath

import numpy as np

from ..errors import SkatemodError
from ..gltf.limits import CorruptModel
from ..gltf.reader import read_gltf
from ..gltf.scene import Scene
from .assimp import read_with_assimp
from .download import Download
from .gltf import LenientDocument

SUFFIXES = (".glb", ".gltf", ".fbx", ".obj")
"""The format that loses least comes first."""

_FORMATS = "skatemod reads GLB, glTF, FBX and OBJ"
_OTHER_SUFFIXES = (".blend", ".max", ".c4d", ".ma", ".mb", ".dae", ".3ds", ".stl", ".usdz", ".skp")
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz")


class UnreadableModel(SkatemodError):
    """A model file is damaged, or of a version that no decoder knows."""


def _suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def _help_for(names: list[str]) -> str:
    for name in names:
        if _suffix(name) in _OTHER_ARCHIVES:
            return f"unpack {name} and import the folder"
        if _suffix(name) in _OTHER_SUFFIXES:
            return f"{_FORMATS}; open {name} in Blender and export a GLB"
    return f"{_FORMATS}, alone or in a folder or ZIP"


def model_files(download: Download) -> list[list[str]]:
    """The download's model files by format, the best first. Sites often add several formats."""
    names = [download.path.name] if download.is_one_file else download.names
    by_format = ([name for name in names if _suffix(name) == suffix] for suffix in SUFFIXES)
    if found := list(filter(None, by_format)):
        return found
    verb = "is not a" if download.is_one_file else "holds no"
    raise SkatemodError(f"{download.path} {verb} model that can be read", _help_for(names))


def named_model_file(download: Download, wanted: str) -> str:
    name = download.find(wanted, "", SUFFIXES)
    if name is None or _suffix(name) not in SUFFIXES:
        raise SkatemodError(
            f"{download.path} holds no model called {wanted}",
            f"it has {', '.join(model_files(download)[0][:20])}",
        )
    return name


def read_scene(download: Download, name: str) -> Scene:
    """Read the model file `name`. Raises `UnreadableModel`, with advice, if it is damaged."""
    try:
        # Damaged numbers overflow on their way to the checks that drop them.
        with np.errstate(all="ignore"):
            if _suffix(name) in (".glb", ".gltf"):
                return read_gltf(LenientDocument(download, name))
            return read_with_assimp(download, name)
    except CorruptModel as fault:
        help_text = "download it again, or open it in Blender and export a GLB"
        if "old format version" in str(fault):
            # Blender does not open these either.
            help_text = (
                "it is from before 2011: update it with Autodesk's FBX Converter, or use an OBJ"
            )
        if download.read(name).startswith(b"version https://git-lfs"):
            help_text = (
                "it is only a Git LFS pointer: run `git lfs pull`, or download the file itself"
            )
        raise UnreadableModel(f"cannot read {name}: {fault}", help_text) from fault
