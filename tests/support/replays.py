"""Recorded runs, and reading their GLB back."""

import numpy as np

from skatemod.base.geometry.transforms import compose
from skatemod.base.geometry.vectors import IDENTITY, ZERO
from skatemod.project.mod import open_mod
from skatemod.project.outputs import Output
from skatemod.reports.replay.glb import REPLAY, write_replay
from skatemod.sim.core.options import GameOptions
from skatemod.sim.recording.recorder import ReplayRecorder
from skatemod.sim.run.session import Session
from support.gltf_files import GltfFile, image_bytes

DRIVE = """
local tick = 0
return { on_fixed_update = function()
  tick = tick + 1
  if tick == 1 then sdk.vehicle.spawn("kart", "vehicle.json", { 2, 1, 0 }, 0) end
  if tick == 40 then sdk.vehicle.enter("kart") end
  if tick > 80 then sdk.vehicle.control("kart", { throttle = 0.5, steering = 0.4 }) end
end }
"""


def at_ticks(**steps):
    """Lua that runs each statement in its tick: `at_ticks(t5="sdk.log('x')")`."""
    cases = "\n".join(f"if tick == {name[1:]} then {code} end" for name, code in steps.items())
    return (
        f"local tick = 0\nreturn {{ on_fixed_update = function() tick = tick + 1\n{cases}\nend }}"
    )


GREEN_PNG = image_bytes(colour=(0, 255, 0))


def green_sign(**node):
    """A GLB of one triangle that is green only through its texture."""
    file = GltfFile()
    pbr = {"baseColorTexture": file.texture(GREEN_PNG), "metallicFactor": 0}
    file.json["images"][0]["mimeType"] = "image/png"
    material = file.add("materials", name="face", pbrMetallicRoughness=pbr, doubleSided=True)
    triangle = ([(-1, 0, 0), (1, 0, 0), (0, 2, 0)], [(0, 1, 2)])
    file.node(mesh=file.mesh(triangle, material, TEXCOORD_0=[(0, 0), (1, 0), (0, 1)]), **node)
    file.json["accessors"][0] |= {"min": [-1, 0, 0], "max": [1, 2, 0]}
    return file.glb()


def recording(folder, **options):
    """A started session and its recorder."""
    session, recorder = Session([open_mod(folder)], GameOptions(**options)), ReplayRecorder()
    recorder.attach(session)
    session.start()
    return session, recorder


class Animation:
    """A replay GLB, evaluated as a glTF viewer would."""

    def __init__(self, path, replay):
        self.path = path
        self.notes = write_replay(Output(path, REPLAY), replay)
        self.file = GltfFile.parse(path.read_bytes())
        self.nodes = self.file.json["nodes"]
        self.parents = {c: n for n, node in enumerate(self.nodes) for c in node.get("children", ())}
        self.samplers = {
            (channel["target"]["node"], channel["target"]["path"]): run["samplers"][
                channel["sampler"]
            ]
            for run in self.file.json.get("animations", ())
            for channel in run["channels"]
        }

    def named(self, name):
        return [index for index, node in enumerate(self.nodes) if node["name"] == name]

    def local(self, node, tick):
        rest = {"translation": ZERO, "rotation": IDENTITY, "scale": (1, 1, 1)}
        return compose(*(self._value(node, path, tick, rest[path]) for path in rest))

    def world(self, node, tick):
        above = self.world(self.parents[node], tick) if node in self.parents else np.eye(4)
        return above @ self.local(node, tick)

    def position(self, name, tick):
        return self.world(self.named(name)[-1], tick)[:3, 3]

    def shows(self, name, tick):
        return any(self.world(node, tick)[:3, :3].any() for node in self.named(name))

    def _value(self, node, path, tick, rest):
        sampler = self.samplers.get((node, path))
        if sampler is None:
            return np.array(self.nodes[node].get(path, rest), float)
        ticks = np.rint(self.file.rows(sampler["input"]).ravel() * 60)
        values = self.file.rows(sampler["output"])
        if sampler["interpolation"] == "STEP":
            return values[np.searchsorted(ticks, tick, "right") - 1]
        return np.array([np.interp(tick, ticks, column) for column in values.T])
