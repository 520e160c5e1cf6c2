"""`play` without its clock and its browser: a tab that keeps the scene as the page would."""

import json
import struct
from itertools import count

from skatemod.live.play import hosted
from skatemod.live.play.loop import GameLoop, peer_ids
from skatemod.live.play.messages import Seen, read_message
from skatemod.live.play.saved_mods import SavedMods
from skatemod.live.play.views import in_session
from skatemod.sim.core.options import GameOptions

_tab_ids = count()


def unpacked(data):
    (length,) = struct.unpack_from("<I", data)
    return json.loads(data[4 : 4 + length]), data[4 + length :]


class FakeTab:
    def __init__(self, peer):
        self.id, self.peer = next(_tab_ids), peer
        self.nodes, self.hud, self.meshes, self.latest = {}, {}, {}, {}
        self.rows, self.sounds = [], []
        self.frames, self.keeps_up = 0, True

    def send(self, data):
        if isinstance(data, str):
            message = json.loads(data)
            self.latest[message["type"]] = message
            return
        self.frame, binary = unpacked(data)
        frame, self.frames = self.frame, self.frames + 1
        if frame.get("isFirst"):
            self.nodes, self.hud = {}, {}
        if frame.get("hasJumped"):
            self.rows = []
        self.panel = frame.get("panel") or self.panel
        self.meshes |= {mesh["id"]: mesh for mesh in frame["meshes"]}
        self.nodes |= {node["id"]: node | node["channels"] for node in frame["nodes"]}
        for id, channel, values in frame["changes"]:
            self.nodes[id][channel] = values
        self.hud |= {key[-1]: value for key, value in frame["hud"]}
        self.rows += [(name, cells[1]) for name, cells in frame["rows"]]
        if "sound" in frame:
            start, size = frame["sound"]
            self.sounds.append(binary[start : start + size])

    def is_shown(self, node):
        above = self.nodes.get(node["parent"])
        return node.get("shown") != [0] and (above is None or self.is_shown(above))

    def shown(self, name):
        return [
            node for node in self.nodes.values() if node["name"] == name and self.is_shown(node)
        ]

    def logged(self):
        return [text for name, text in self.rows if name == "log"]


class Play:
    """Unless `in_worker`, the session runs in this process, which is much quicker to start."""

    def __init__(self, mods, store, in_worker=False, **options):
        store.mkdir()
        self.saved = SavedMods(mods, None, store)
        self.loop = GameLoop(self.saved, None, GameOptions(**options))
        if not in_worker:
            hosted._hosted = hosted._Hosted()
            self.loop.simulation.call = in_session
        self.loop.start()
        self.tabs = [self.open(peer) for peer in peer_ids(self.loop.simulation.options)]
        self.tab = self.tabs[0]

    def open(self, peer):
        tab = FakeTab(peer)
        self.loop.handle((tab, "opened"))
        self.loop.send_status()
        return tab

    def send(self, type, tab=None, **fields):
        self.loop.handle((tab or self.tab, read_message(json.dumps({"type": type, **fields}))))
        self.loop.send_status()

    def run(self, ticks):
        for _ in range(ticks):
            self.loop.tick()
            for tab in (tab for tab in self.tabs if tab.keeps_up):
                self.loop.handle((tab, Seen(tab.frames)))
        self.loop.send_status()

    def press(self, name, ticks=1, tab=None):
        self.send("inputs", tab, changes={name: 1})
        self.run(ticks)
        self.send("inputs", tab, changes={name: 0})

    def get_in(self):
        self.press("F10")
        self.run(70)
        self.press("KeyE")
        self.run(20)

    def notice_saves(self):
        """What the watcher does once files have changed."""
        self.saved.read()
        self.saved.check()
        self.loop.follow_files()
        self.run(3)

    def digest(self):
        return self.loop.simulation.call("digest")

    def save_test(self, **fields):
        self.send("savetest", **fields)
        self.loop.saving.join()
        return self.tab.latest["notice"]["text"]
