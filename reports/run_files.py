"""The files that `sim --report` and `--replay` ask for. Without them, nothing heavy is loaded."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .replay.destination import shipping_note
from .terminal import plain

if TYPE_CHECKING:
    from ..sim.run.job import Recording
    from ..sim.run.result import SimResult


class ReplayOutputs:
    """Refuses a path at once, so that a long run is not wasted."""

    def __init__(self, report: Path | None, replay: Path | None) -> None:
        self._report = report
        self._replay = replay
        self.recordings: tuple[Recording, ...] = ()
        if not (report or replay):
            return
        from ..sim.recording.recorder import ReplayRecorder
        from .html.page import check_report_path
        from .replay.glb import check_replay_path

        if report:
            check_report_path(report)
        if replay:
            check_replay_path(replay)
        self.recordings = (ReplayRecorder([path for path in (report, replay) if path]),)

    def write(self, result: "SimResult", recorded: Sequence[object]) -> list[str]:
        """Returns lines for the terminal."""
        if not self.recordings:
            return []
        from ..sim.recording.replay import Replay
        from .html.page import write_report
        from .replay.glb import write_replay

        replay = next((made for made in recorded if isinstance(made, Replay)), None)
        lines = []
        if self._report:
            write_report(self._report, result, replay)
            lines.append(f"Wrote {self._report}")
        if self._replay and replay:
            notes = write_replay(self._replay, replay)
            lines += [f"Wrote {self._replay}", *(f"  note: {note}" for note in notes)]
        elif self._replay:
            lines.append(f"Did not write {self._replay}: the run never began")
        lines += [shipping_note(path, mod) for path, mod in (replay.shipped if replay else ())]
        return list(map(plain, lines))
