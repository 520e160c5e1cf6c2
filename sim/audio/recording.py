"""Recording a run's sound into a file, from inside the worker."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...base.errors import SkatemodError
from ...game.builds import TICKS_PER_SECOND
from ...project.atomic import explain_write_errors
from ...project.outputs import Output
from .wav_file import MAX_SAMPLES, SAMPLE_RATE, SOUND, wav_header

if TYPE_CHECKING:
    from ..run.session import Session


@dataclass(frozen=True)
class RecordedSound:
    path: Path
    seconds: float
    peak: float
    """Before clipping; 1 is full scale."""
    clipped_samples: int
    ships_in: tuple[str, ...]
    """The mods that would be packed with the file, because it lies in their folders."""


@dataclass
class AudioRecorder:
    """A `Recording` of what the first host hears. It keeps no samples in memory."""

    path: Path
    scratch: Path

    def attach(self, session: "Session") -> None:
        from .mixer import Mixer

        self._game = session.host
        with explain_write_errors(self.path):
            self._stream = self.scratch.open("xb")
        self._write(wav_header(0))
        self._mixer = Mixer(self._game, self._write)

    def trial_hook(self) -> None:
        """Trials have no sound."""

    def finish(self) -> RecordedSound:
        mixer = self._mixer
        mixer.fill_to(self._game.tick / TICKS_PER_SECOND)
        with explain_write_errors(self.path), self._stream:
            self._stream.seek(0)
            self._stream.write(wav_header(mixer.samples))
            self._stream.flush()
            os.fsync(self._stream.fileno())
        runs = self._game.mods.values()
        ships_in = tuple(run.id for run in runs if run.package.would_ship(self.path))
        seconds = mixer.samples / SAMPLE_RATE
        return RecordedSound(self.path, seconds, mixer.peak, mixer.clipped, ships_in)

    def _write(self, data: bytes) -> None:
        with explain_write_errors(self.path):
            self._stream.write(data)


@contextmanager
def recording_audio(
    path: Path | None, ticks: int, force: bool = False
) -> Iterator[tuple[AudioRecorder, ...]]:
    """A job's recordings. The sound becomes the file `path` only if the block finishes."""
    if path is None:
        yield ()
        return
    if ticks * SAMPLE_RATE > MAX_SAMPLES * TICKS_PER_SECOND:
        most = MAX_SAMPLES * TICKS_PER_SECOND // SAMPLE_RATE
        raise SkatemodError(f"a WAV file cannot hold {ticks:,} ticks", f"run at most {most:,}")
    with Output(path, SOUND, force).replacing() as scratch:
        yield (AudioRecorder(path, scratch),)
