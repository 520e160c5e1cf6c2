"""Opening a GLB that a mod draws."""

from collections import Counter

from .....game.codes.sim import MODEL_NOT_LOADED
from .....game.errors import Refusal
from .....game.problems import raise_first
from ....core.commands import Command
from ....core.host import Host


def read_node_names(host: Host, command: Command, path: str) -> Counter[str]:
    """How many things each name matches in the model. Only a missing file is refused."""
    # Imported here, as most mods draw no model and glTF's types take a while to build.
    from .....game.models.glb import parse_glb
    from .....game.models.scene import scene_nodes, spawned_names
    from .....game.models.scene_load import load_problems

    files = host.packages[command.mod].files
    try:
        name = files.find(path)
    except Refusal as refusal:
        escapes = "escapes" in refusal.text
        text = "GLB escapes its package" if escapes else f"GLB {path}: {refusal.text}"
        raise Refusal(text, refusal.help) from refusal
    try:
        glb = parse_glb(files.read(name, files.size(name)), path)
        raise_first(load_problems(glb, path))
    except Refusal as refusal:
        message = f"the game accepts {path} but will draw nothing: {refusal}"
        host.reporter.warn(MODEL_NOT_LOADED, message, command)
        return Counter()
    names = spawned_names(glb.gltf, scene_nodes(glb.gltf))
    return Counter({name: len(matches) for name, matches in names.items()})
