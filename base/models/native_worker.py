"""The script behind `native.run_decoder`: pickled arguments in, a pickled result out."""

import os
import pickle
import sys
from contextlib import suppress
from typing import Any

MEMORY_LIMIT_BYTES = 4 << 30


def draco(jobs: list[tuple[bytes, dict[str, int]]]) -> list[tuple[Any, dict[str, Any]]]:
    """The faces and the wanted attributes of each compressed primitive."""
    import importlib

    decode = importlib.import_module("DracoPy").decode  # It ships no type information.
    results = []
    for data, ids in jobs:
        mesh = decode(data)
        found = {name: mesh.get_attribute_by_unique_id(number) for name, number in ids.items()}
        results.append((mesh.faces, {name: item["data"] for name, item in found.items() if item}))
    return results


def assimp(folder: str, name: str) -> dict[str, Any]:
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


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Whatever a decoder prints must not mix with the result.
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        decoder = {"Draco": draco, "Assimp": assimp}[sys.argv[1]]
        outcome = (True, decoder(*pickle.load(sys.stdin.buffer)))
    except Exception as error:
        outcome = (False, str(error)[:300] or type(error).__name__)
    pickle.dump(outcome, answer)
    answer.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
