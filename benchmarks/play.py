"""`skatemod play` with the car template, seen through its socket as a page sees it. Linux only."""

import json
import math
import os
import signal
import statistics
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from . import inputs
from .measure import Comparison, Unavailable

_TICKS_PER_HOUR = 216_000


class _Page:
    """Sends what a page would, and reads its frames."""

    def __init__(self, socket: ClientConnection, server: int) -> None:
        self._socket, self._server = socket, server
        self.node_ids: dict[str, int] = {}
        self.tick = self._frames = 0

    def send(self, kind: str, **fields: object) -> None:
        self._socket.send(json.dumps({"type": kind, **fields}))

    def next_frame(self, timeout: float = 120) -> dict[str, Any]:
        while isinstance(data := self._socket.recv(timeout), str):
            pass
        frame = json.loads(data[4 : 4 + struct.unpack_from("<I", data)[0]])
        self.node_ids |= {node["name"]: node["id"] for node in frame["nodes"]}
        self.tick, self._frames = frame["tick"], self._frames + 1
        if self._frames % 10 == 0:
            self.send("seen", frames=self._frames)
        return frame

    def wait(self, ticks: int) -> None:
        last = self.tick + ticks
        while self.tick < last:
            self.next_frame()

    def hold(self, name: str, ticks: int) -> None:
        self.send("inputs", changes={name: 1})
        self.wait(ticks)
        self.send("inputs", changes={name: 0})

    def read_proc(self, name: str) -> list[str]:
        """A file of /proc for the server, and for its worker."""
        tasks = Path(f"/proc/{self._server}/task").glob("*/children")
        ids = [self._server, *(child for task in tasks for child in task.read_text().split())]
        return [Path(f"/proc/{id}/{name}").read_text(encoding="utf-8") for id in ids]

    def processor_seconds(self) -> float:
        fields = (text.rpartition(")")[2].split() for text in self.read_proc("stat"))
        return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


@contextmanager
def _in_the_car(scratch: Path) -> Iterator[_Page]:
    if sys.platform != "linux":
        raise Unavailable("it reads /proc")
    mod = inputs.template(scratch / "car", "car")
    command = [
        Path(sys.executable).with_name("skatemod"),
        "play",
        mod,
        "--no-open",
        "--format=json",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            url = json.loads(server.stdout.readline())["url"]
            origin, address = url.rpartition("/")[0], url.replace("http", "ws", 1)
            with connect(address, origin=origin, proxy=None, max_size=None) as socket:
                page = _Page(socket, server.pid)
                page.hold("F10", 90)
                page.hold("KeyE", 30)
                yield page
        finally:
            server.send_signal(signal.SIGINT)


def key_latency(scratch: Path) -> Comparison:
    """From the last frame before a steering key to the first with a turned wheel: the median."""
    delays = []
    with _in_the_car(scratch) as page:
        for _ in range(15):
            page.wait(60)
            pressed = page.tick
            page.send("inputs", changes={"KeyA": 1})
            while not _turns(page.next_frame(), page.node_ids["wheel_fl"]):
                pass
            delays.append(page.tick - pressed)
            page.send("inputs", changes={"KeyA": 0})
    return Comparison(statistics.median(delays), 1, "ticks")


def _turns(frame: dict[str, Any], wheel: int) -> bool:
    """A rolling wheel turns about X, and a steered one also about Y or Z."""
    changes = frame["changes"]
    rotations = (values for id, name, values in changes if (id, name) == (wheel, "rotation"))
    return any(math.hypot(*rotation[1:3]) > 1e-3 for rotation in rotations)


def processor_share(scratch: Path) -> Comparison:
    """The server and its worker together, while the car circles for 20 s with its sound on."""
    with _in_the_car(scratch) as page:
        page.send("inputs", changes={"KeyW": 1, "KeyA": 1})
        page.wait(120)
        before, ticks = page.processor_seconds(), 1200
        page.wait(ticks)
        return Comparison((page.processor_seconds() - before) / ticks * 1000, 1000 / 60, "ms")


def memory_in_an_hour(scratch: Path) -> Comparison:
    """Both processes' peaks. The hour runs as fast as it can, with a pad that never rests."""
    with _in_the_car(scratch) as page:
        page.send("run", running=False)
        for step in range(_TICKS_PER_HOUR // 6):
            stick, trigger = 0.8 + 0.2 * math.sin(step), 0.6 + 0.3 * math.cos(step)
            page.send("inputs", changes={"PadLeftX": stick, "PadRT": trigger})
            page.send("advance", ticks=6)
            page.wait(6)
        lines = (line.split() for text in page.read_proc("status") for line in text.splitlines())
        peak = sum(int(line[1]) for line in lines if line[0] == "VmHWM:") * 1024 / 1e6
        return Comparison(peak, 300, "MB")
