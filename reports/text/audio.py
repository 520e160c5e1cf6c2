"""What `sim --audio` wrote."""

import math
from collections.abc import Iterable, Iterator

from ...sim.audio.recording import RecordedSound
from ..replay.destination import shipping_note
from ..terminal import plain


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
