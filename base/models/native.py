"""Native decoders. Each runs in a worker process, as bad data can crash it or exhaust memory."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from ..gltf.limits import DECODER_SECONDS, CorruptModel
from ..worker.client import Worker, WorkerCrashed, WorkerSilent, WorkerTimeout

_Result = TypeVar("_Result")

MEMORY_LIMIT_BYTES = 4 << 30


def run_decoder(name: str, decode: Callable[..., _Result], *arguments: object) -> _Result:
    """Return `decode(*arguments)`. Any failure is a `CorruptModel` that names the decoder."""
    with Worker(setup=_confine) as worker:
        try:
            return worker.call(_attempt, name, decode, arguments, timeout=DECODER_SECONDS)
        except (WorkerTimeout, WorkerSilent) as error:
            raise CorruptModel(f"the {name} decoder ran for over {DECODER_SECONDS} s") from error
        except WorkerCrashed as error:
            raise CorruptModel(f"it crashed the {name} decoder") from error


def _confine() -> None:
    """Discard what the decoder prints and, where the system can, limit its memory."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(nowhere, descriptor)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))


def _attempt(name: str, decode: Callable[..., _Result], arguments: tuple[object, ...]) -> _Result:
    try:
        return decode(*arguments)
    except CorruptModel:
        raise
    except Exception as error:  # each binding has exception classes of its own
        reason = str(error)[:300] or type(error).__name__
        raise CorruptModel(f"the {name} decoder says: {reason}") from None


def decode_draco(jobs: list[tuple[bytes, dict[str, int]]]) -> list[tuple[Any, dict[str, Any]]]:
    """The faces and the wanted attributes of each compressed primitive."""
    import importlib

    decode = importlib.import_module("DracoPy").decode  # It ships no type information.
    results = []
    for data, ids in jobs:
        mesh = decode(data)
        found = {name: mesh.get_attribute_by_unique_id(number) for name, number in ids.items()}
        results.append((mesh.faces, {name: item["data"] for name, item in found.items() if item}))
    return results


def decode_with_assimp(folder: str, name: str) -> dict[str, Any]:
    """The file's nodes (parents first), triangle meshes and materials as plain data."""
    import assimp_py

    # Assimp cannot open every Unicode path on Windows, so it only sees short relative ones.
    os.chdir(folder)
    steps = (
        assimp_py.Process_Triangulate
        | assimp_py.Process_JoinIdenticalVertices
        | assimp_py.Process_FlipUVs
    )
    return _plain_scene(assimp_py.import_file(name, steps))


def _plain_scene(scene: Any) -> dict[str, Any]:
    pending = [(scene.root_node, -1)]
    for index, (node, _) in enumerate(pending):
        pending.extend((child, index) for child in node.children or ())
    nodes = [
        (n.name, parent, n.transformation, list(n.mesh_indices or ())) for n, parent in pending
    ]
    meshes = [
        {
            "indices": bytes(mesh.indices or b""),
            "material": mesh.material_index,
            "vertices": mesh.num_vertices,
            "POSITION": bytes(mesh.vertices or b""),
            "NORMAL": bytes(mesh.normals or b""),
            "TEXCOORD_0": bytes(mesh.texcoords[0]) if mesh.texcoords else b"",
            "COLOR_0": bytes(mesh.colors[0]) if mesh.colors else b"",
        }
        for mesh in scene.meshes
    ]
    return {"nodes": nodes, "meshes": meshes, "materials": scene.materials}
