"""Opening a file that has a skeleton."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ....base.errors import SkatemodError
from ....base.gltf.limits import CorruptModel
from ....base.models.download import Download
from ....base.models.gltf import LenientDocument
from .fbx import read_fbx_rig
from .gltf import read_gltf_rig
from .rig import SourceRig

_SUFFIXES = (".glb", ".gltf", ".fbx")


@contextmanager
def opened_rig(path: Path) -> Iterator[SourceRig]:
    """Open a file's rig. Damage found while the `with` block samples it is reported as well."""
    suffix = path.suffix.lower()
    if not path.is_file() or suffix not in _SUFFIXES:
        fault = "is not a GLB, glTF or FBX file" if path.exists() else "does not exist"
        raise SkatemodError(f"{path} {fault}", "give a .glb, .gltf or .fbx file with a skeleton")
    download = Download(path)
    try:
        # Damaged numbers overflow on their way to the checks that refuse them.
        with np.errstate(all="ignore"):
            if suffix == ".fbx":
                yield read_fbx_rig(path.name, download.read(path.name))
            else:
                yield read_gltf_rig(LenientDocument(download, path.name))
    except CorruptModel as fault:
        help_text = "download or export it again"
        if download.read(path.name).startswith(b"version https://git-lfs"):
            help_text = "it is only a Git LFS pointer: run `git lfs pull`"
        raise SkatemodError(f"cannot read {path.name}: {fault}", help_text) from fault
