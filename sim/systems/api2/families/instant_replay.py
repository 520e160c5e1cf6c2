"""The instant replay: opening it, its markers and its limits."""

from collections import deque
from collections.abc import Mapping
from typing import Any, ClassVar

from .....game.builds import TICK_SECONDS
from .....game.errors import Refusal
from ....core.commands import Command, Handler
from ....core.host import Host
from ....core.system import SnapshotFields
from .kept import Kept, KeptState

MAX_MARKERS = 50
DEFAULT_MAX_FRAMES = 5400
_BYTE_BUDGET = 256 * 2**20
_FRAME_BYTES = 4096
_STAND_IN = "replay_state: one frame is recorded in each tick, and its byte counts are our own"


class InstantReplay(KeptState):
    family = "instant_replay"
    KEPT: ClassVar = {
        "replay_set_limits": Kept("replay", "limits"),
        "replay_set_camera": Kept("replay", "camera"),
    }

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._recorded = 0
        self._markers: deque[dict[str, Any]] = deque(maxlen=MAX_MARKERS)
        host.reads.on_first("replay_state", lambda: self.reporter.approximate(_STAND_IN))

    def handlers(self) -> Mapping[str, Handler]:
        return {**super().handlers(), "replay_open": self._open, "replay_marker": self._mark}

    def keep(self, command: Command) -> None:
        for mod in self.host.packages:  # the last mod to set them wins
            self.sections["replay"].remove(mod, self.KEPT[command.kind].key)
        super().keep(command)

    def _open(self, command: Command) -> None:
        if self.host.options.peers > 1:
            raise Refusal(
                "the replay is not available in multiplayer", "test sdk.net.info().active"
            )
        if not self._recorded:
            raise Refusal("nothing has been recorded yet", "wait until the player has played")
        self.host.replay = True

    def _mark(self, command: Command) -> None:
        time = self._recorded * TICK_SECONDS
        self._markers.append({"time": time, "label": command.fields["label"], "owner": command.mod})

    def before_mods(self, dt: float) -> None:
        self._recorded += 1

    def snapshot(self, fields: SnapshotFields) -> None:
        limits = next((v for _, key, v in self.sections["replay"] if key == "limits"), {})
        max_frames = limits.get("max_frames", DEFAULT_MAX_FRAMES)
        frames, end = min(self._recorded, max_frames), self._recorded * TICK_SECONDS
        fields["replay_state"] = {
            "active": self.host.replay,
            "start": end - frames * TICK_SECONDS,
            "cursor": end,
            "end": end,
            "frames": frames,
            "bytes": frames * _FRAME_BYTES,
            "max_frames": max_frames,
            "byte_budget": limits.get("byte_budget", _BYTE_BUDGET),
            "markers": tuple(self._markers),
        }

    def release(self, mod: str) -> None:
        super().release(mod)
        others = [marker for marker in self._markers if marker["owner"] != mod]
        self._markers = deque(others, MAX_MARKERS)

    def change_world(self) -> None:
        self._recorded = 0
        self._markers.clear()

    def describe(self, mod: str) -> dict[str, Any]:
        held = dict(self.sections["replay"].of(mod))
        if markers := [marker for marker in self._markers if marker["owner"] == mod]:
            held["markers"] = markers
        return {"replay": held} if held else {}
