"""`sdk.assets.objects`: the names inside a package's GLB."""

from collections.abc import Mapping

from ....game.errors import Refusal
from ....game.limits import GLB_BYTES
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import System


class Assets(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._names: dict[tuple[str, str], dict[str, list[str]]] = {}

    def handlers(self) -> Mapping[str, Handler]:
        return {"assets.objects": self._objects}

    def release(self, mod: str) -> None:
        self._names.clear()  # a reload may bring other files

    def _objects(self, command: Command) -> dict[str, list[str]]:
        from ....game.models.geometry import PackagedModel  # few mods need it, and it loads numpy

        path = command.fields["path"]
        if (command.mod, path) not in self._names:
            files = self.host.packages[command.mod].files
            if files.size(files.find(path)) > GLB_BYTES:
                raise Refusal("GLB exceeds 64 MiB", f"make {path} smaller")
            model = PackagedModel(files, path)
            model.load_images("GLB load")
            glb = model.glb
            self._names[command.mod, path] = {"nodes": glb.node_names(), "meshes": glb.mesh_names()}
        return self._names[command.mod, path]
