"""The pages, replays and sound files that a run is asked for. Their writers load only then."""

import math
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..base.errors import SkatemodError
from ..sim.audio.recording import RecordedSound
from ..sim.run.job import Outcome, Recording
from ..sim.run.result import SimResult
from .replay.destination import shipping_note
from .terminal import plain

_MAX_STEM_LENGTH = 80


class ReplayOutputs:
    """The files of `--report` and `--replay`. A bad path is refused before the run starts."""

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

    def write(self, result: SimResult, recorded: Sequence[object]) -> list[str]:
        """Write the files, and return lines for the terminal."""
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


def _sounds(recorded: Iterable[object]) -> list[RecordedSound]:
    return [each for each in recorded if isinstance(each, RecordedSound)]


def sound_json(recorded: Iterable[object]) -> dict[str, object]:
    """The `audio` key, if there is a sound among a job's recordings."""
    for sound in _sounds(recorded):
        figures = {"seconds": sound.seconds, "peak": sound.peak, "clipped": sound.clipped_samples}
        return {"audio": figures}
    return {}


def sound_lines(recorded: Iterable[object]) -> Iterator[str]:
    for sound in _sounds(recorded):
        level = f"peak {20 * math.log10(sound.peak):+.1f} dB" if sound.peak else "all silent"
        if sound.clipped_samples:
            level += f", {sound.clipped_samples:,} samples clipped"
        yield plain(f"Wrote {sound.path}: {sound.seconds:.2f} s, {level}")
        for mod in sound.ships_in:
            yield plain(shipping_note(sound.path, mod))


def recordings_for(folder: Path | None) -> tuple[Recording, ...]:
    """What to record so that failures can get pages in `folder`."""
    if folder is None:
        return ()
    if folder.suffix.lower() == ".html" or (folder.exists() and not folder.is_dir()):
        raise SkatemodError(f"{folder} is not a folder", "--report writes one page per failure")
    from ..sim.recording.recorder import ReplayRecorder

    return (ReplayRecorder(),)


def write_page(folder: Path, origin: str, title: str, message: str, outcome: Outcome) -> Path:
    """Write the page of a failed test or a finding. `origin` tells equal titles apart."""
    from .html.content import Failure
    from .html.page import write_report

    stem = re.sub(r"[\W_]+", "-", title.lower(), flags=re.ASCII).strip("-")[:_MAX_STEM_LENGTH]
    path = folder / f"{stem}-{zlib.crc32(ascii((origin, title)).encode()):08x}.html".lstrip("-")
    result, recorded = outcome
    write_report(path, result, next(iter(recorded), None), Failure(title, message))
    return path
