"""A replay page for each failed test or finding."""

import re
import zlib
from pathlib import Path

from ...base.errors import SkatemodError
from ...sim.run.job import Outcome, Recording

_MAX_STEM_LENGTH = 80


def recordings_for(folder: Path | None) -> tuple[Recording, ...]:
    if folder is None:
        return ()
    if folder.suffix.lower() == ".html" or (folder.exists() and not folder.is_dir()):
        raise SkatemodError(f"{folder} is not a folder", "--report writes one page per failure")
    from ...sim.recording.recorder import ReplayRecorder

    return (ReplayRecorder(),)


def write_page(folder: Path, origin: str, title: str, message: str, outcome: Outcome) -> Path:
    """`origin` tells apart failures of one title."""
    from .page import Failure, write_report

    stem = re.sub(r"[\W_]+", "-", title.lower(), flags=re.ASCII).strip("-")[:_MAX_STEM_LENGTH]
    path = folder / f"{stem}-{zlib.crc32(ascii((origin, title)).encode()):08x}.html".lstrip("-")
    result, recorded = outcome
    write_report(path, result, next(iter(recorded), None), Failure(title, message))
    return path
