"""The pages, replays and sound files that a run is asked for. Their writers load only then."""

import math
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..base.errors import SkatemodError
from ..project.outputs import Output
from ..sim.audio.recording import RecordedSound, recording_audio
from ..sim.inspection.profiler import Profile
from ..sim.run.job import Outcome, Recording
from ..sim.run.result import SimResult
from .profile import FLAME_GRAPH, speedscope_json
from .terminal import plain

_MAX_STEM_LENGTH = 80


class RunFiles:
    """The files that `sim`'s flags name. A bad path is refused before the run."""

    def __init__(
        self,
        report: Path | None,
        replay: Path | None,
        audio: Path | None,
        force: bool = False,
        flame: Path | None = None,
    ) -> None:
        self._report = self._replay = None
        self._audio, self._force = audio, force
        self._flame = flame and Output(flame, FLAME_GRAPH, force)
        if report:
            from .html.page import REPORT

            self._report = Output(report, REPORT, force)
        if replay:
            from .replay.glb import REPLAY

            self._replay = Output(replay, REPLAY, force)

    @contextmanager
    def recording(self, ticks: int) -> Iterator[tuple[Recording, ...]]:
        """What a job of `ticks` has to record for these files, while it runs in the block."""
        with recording_audio(self._audio, ticks, self._force) as recordings:
            if paths := [output.path for output in (self._report, self._replay) if output]:
                from ..sim.recording.recorder import ReplayRecorder

                recordings = (ReplayRecorder(paths), *recordings)
            yield recordings

    def write(self, result: SimResult, recorded: Sequence[object]) -> list[str]:
        """Write the files, and return lines for the terminal."""
        return [
            plain(line)
            for line in (
                *self._write_replays(result, recorded),
                *_sound_lines(recorded),
                *self._write_flame(recorded),
            )
        ]

    def _write_flame(self, recorded: Sequence[object]) -> Iterator[str]:
        if self._flame:
            profile = next((made for made in recorded if isinstance(made, Profile)), Profile())
            self._flame.write(speedscope_json(profile))
            yield f"Wrote {self._flame.path}; open it at https://www.speedscope.app"

    def _write_replays(self, result: SimResult, recorded: Sequence[object]) -> Iterator[str]:
        if not (self._report or self._replay):
            return
        from ..sim.recording.replay import Replay
        from .html.page import write_report
        from .replay.glb import write_replay

        replay = next((made for made in recorded if isinstance(made, Replay)), None)
        if self._report:
            write_report(self._report, result, replay)
            yield f"Wrote {self._report.path}"
        if self._replay and replay:
            notes = write_replay(self._replay, replay)
            yield f"Wrote {self._replay.path}"
            yield from (f"  note: {note}" for note in notes)
        elif self._replay:
            yield f"Did not write {self._replay.path}: the run never began"
        yield from (shipping_note(path, mod) for path, mod in (replay.shipped if replay else ()))


def shipping_note(path: Path, mod: str) -> str:
    return (
        f"note: {path.name} is now one of the files of {mod}, and counts towards its size; "
        "write it to dist/ or outside the mod"
    )


def _sounds(recorded: Iterable[object]) -> list[RecordedSound]:
    return [each for each in recorded if isinstance(each, RecordedSound)]


def sound_json(recorded: Iterable[object]) -> dict[str, object]:
    """The `audio` key, if there is a sound among a job's recordings."""
    for sound in _sounds(recorded):
        figures = {"seconds": sound.seconds, "peak": sound.peak, "clipped": sound.clipped_samples}
        return {"audio": figures}
    return {}


def _sound_lines(recorded: Iterable[object]) -> Iterator[str]:
    for sound in _sounds(recorded):
        level = f"peak {20 * math.log10(sound.peak):+.1f} dB" if sound.peak else "all silent"
        if sound.clipped_samples:
            level += f", {sound.clipped_samples:,} samples clipped"
        yield f"Wrote {sound.path}: {sound.seconds:.2f} s, {level}"
        for mod in sound.ships_in:
            yield shipping_note(sound.path, mod)


def recordings_for(folder: Path | None) -> tuple[Recording, ...]:
    """What to record so that failures can get pages in `folder`."""
    if folder is None:
        return ()
    if folder.suffix.lower() == ".html" or (folder.exists() and not folder.is_dir()):
        raise SkatemodError(f"{folder} is not a folder", "--report writes one page per failure")
    from ..sim.recording.recorder import ReplayRecorder

    return (ReplayRecorder(),)


def write_page(
    folder: Path, origin: str, title: str, message: str, outcome: Outcome, force: bool = False
) -> Path:
    """Write the page of a failed test or a finding. `origin` tells equal titles apart."""
    from ..sim.recording.replay import Replay
    from .html.content import Failure
    from .html.page import REPORT, write_report

    stem = re.sub(r"[\W_]+", "-", title.lower(), flags=re.ASCII).strip("-")[:_MAX_STEM_LENGTH]
    path = folder / f"{stem}-{zlib.crc32(ascii((origin, title)).encode()):08x}.html".lstrip("-")
    result, recorded = outcome
    replay = next((made for made in recorded if isinstance(made, Replay)), None)
    write_report(Output(path, REPORT, force), result, replay, Failure(title, message))
    return path
