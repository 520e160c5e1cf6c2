"""The snapshot's frame times, which are those of a game that never drops a frame."""

import math
from functools import partial
from typing import Any

from .....game.builds import TICKS_PER_SECOND
from .....game.sdk.api2.families.frame_stats import WINDOW_SECONDS
from ....core.host import Host
from ....core.system import System

_STAND_IN = "frame times: every frame takes exactly 1/fps, and none of it is work"
_TIMES = ("ms", "mean_ms", "median_ms", "low_1_ms", "low_01_ms", "worst_ms")


class FrameStats(System):
    family = "frame_stats"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._staged: dict[str, Any] = {}
        self._frames = 0
        host.standing["frame"] = partial(self._figures, 0, self._staged)
        host.reads.on_first("frame", lambda: self.reporter.approximate(_STAND_IN))

    def stage(self, figures: dict[str, Any]) -> None:
        """Show `figures` in place of the steady ones."""
        self._staged = figures
        self.host.standing["frame"] = partial(self._figures, self._frames, figures)

    def end_frame(self, dt: float) -> None:
        self._frames += 1
        self.host.standing["frame"] = partial(self._figures, self._frames, self._staged)

    def _figures(self, frame: int, staged: dict[str, Any]) -> dict[str, Any]:
        fps = float(self.host.options.fps)
        before, after = (math.floor(n * TICKS_PER_SECOND / fps + 1e-9) for n in (frame - 1, frame))
        return {
            **dict.fromkeys(_TIMES, 1000 / fps),
            "frame": frame,
            "main_ms": 0.0,
            "fixed_ms": 0.0,
            "fixed_steps": after - max(before, 0),
            "hitch": False,
            "window_s": WINDOW_SECONDS,
            "frames": min(frame, round(WINDOW_SECONDS * fps)),
            "hitches": 0,
            "fps": fps,
            **staged,
        }
