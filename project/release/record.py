"""What `install` put into a mods folder, so that it can tell its own files from the user's.

The record lies outside the installed mod, where it would change an API 1 fingerprint.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ...base.errors import SkatemodError

RECORD_VERSION = 1


@dataclass(frozen=True)
class InstallRecord:
    """One installed copy: its id, where it came from and its files."""

    id: str
    source: str
    files: dict[str, list[str]]
    """The SHA-256 of each file. Where there are several, the file may have any of them."""

    def to_json(self) -> bytes:
        return (json.dumps({"version": RECORD_VERSION, **asdict(self)}, indent=2) + "\n").encode()


def read_record(path: Path) -> InstallRecord | None:
    """Read a record. None if it is absent or damaged: then every file counts as the user's."""
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    match document:
        case {"version": int(version)} if version > RECORD_VERSION:
            raise SkatemodError(f"{path} was written by a later skatemod", "upgrade skatemod")
        case {"id": str(mod_id), "source": str(source), "files": dict(files)}:
            if all(isinstance(hashes, list) for hashes in files.values()):
                return InstallRecord(mod_id, source, files)
    return None
