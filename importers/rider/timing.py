"""Choosing one of a file's animations, and the times at which to sample it."""

import math

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array
from ...base.hints import did_you_mean, listing, quote
from ...game.formats.rider import MAX_FRAMES
from .choices import ClipEdit
from .sources.rig import SourceAnimation, SourceRig

_ROUNDING_S = 0.005
"""Tolerance for times, so that a length that was printed to hundredths is accepted."""


def choose_animation(
    rig: SourceRig, wanted: str | None, slot: str | None, warnings: list[str]
) -> SourceAnimation:
    """The animation called `wanted`, or else the one named like the slot, or the first to move."""
    names = [take.name for take in rig.takes]
    if not names:
        raise rig.unusable("there is no animation in it", "export it with one, or use --seated")
    name = slot if wanted is None else wanted
    exact = [take for take in rig.takes if take.name == name]
    if like := exact or [take for take in rig.takes if short_name(take) == (name or "").lower()]:
        return like[0]
    if wanted is not None:
        help = did_you_mean(wanted, names, f"it has: {listing(names, 100)}")
        raise rig.unusable(f"no animation is called {quote(wanted)}", help)
    take = next((take for take in rig.takes if take.seconds > 0.1), rig.takes[0])
    if len(names) > 1:
        warnings.append(f"took {quote(take.name)}; --take chooses among: {listing(names, 12)}")
    return take


def short_name(take: SourceAnimation) -> str:
    """An animation's name in lower case, without the armature's name that Blender puts in front."""
    return take.name.rpartition("|")[2].lower()


def frame_times(take: SourceAnimation, edit: ClipEdit, fps: float) -> Array:
    """The sample times from start to end inclusive, in the nearest whole number of frames."""
    markers = {**take.markers, **edit.marker}
    start = _moment("--start", 0.0 if edit.start is None else edit.start, take, markers)
    end = _moment("--end", take.seconds if edit.end is None else edit.end, take, markers)
    if end < start:
        raise SkatemodError(f"--end, at {end:g} s, is before --start, at {start:g} s", "swap them")
    count = round((end - start) * fps) + 1
    if count > MAX_FRAMES:
        raise SkatemodError(
            f"{quote(take.name)} would have {count:,} frames, and the game allows {MAX_FRAMES:,}",
            "trim it with --start and --end, or lower --fps",
        )
    if edit.blend_in + edit.blend_out > end - start + _ROUNDING_S:
        raise SkatemodError(
            f"--blend-in and --blend-out are longer than the clip's {end - start:.2f} s",
            "shorten them",
        )
    return np.linspace(start, end, count)


def _moment(
    flag: str, given: str | float, take: SourceAnimation, markers: dict[str, float]
) -> float:
    try:
        seconds = markers[given] if isinstance(given, str) and given in markers else float(given)
    except ValueError:
        otherwise = f"give seconds, such as 1.5, or a marker; the markers are: {listing(markers)}"
        raise SkatemodError(
            f"{flag}: {quote(take.name)} has no marker {quote(str(given))}",
            did_you_mean(str(given), markers, otherwise),
        ) from None
    if not (math.isfinite(seconds) and -_ROUNDING_S <= seconds <= take.seconds + _ROUNDING_S):
        raise SkatemodError(
            f"{flag} is at {seconds:g} s, outside {quote(take.name)}",
            f"use 0 to {take.seconds:.2f}",
        )
    return min(max(seconds, 0.0), take.seconds)
