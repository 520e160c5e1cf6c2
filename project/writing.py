"""Changing the files of a user's folder: all of them or none, and only if nobody else has.

The new contents, copies of the old ones and a list of the changes go into a scratch folder. Each
file is then replaced by one rename, so it is never absent. If the process is killed on the way,
the next command that opens the folder finds the list, and puts the old files back.
"""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from ..base.errors import SkatemodError
from .atomic import (
    UNDO_FILE,
    abandoned_scratch,
    creating,
    discard,
    explain_write_errors,
    move,
    scratch_folder,
    uninterrupted,
)

UNDO_VERSION = 1


class ChangedMeanwhile(SkatemodError):
    """A file is no longer as the command read it, so nothing was written."""


def read_files(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    """Read those of `names` that are files under `folder`, as the `seen` of a later write."""
    recover(folder)
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def write_files(
    folder: Path, files: Mapping[str, bytes | None], seen: Mapping[str, bytes] | None = None
) -> None:
    """Give `files` under `folder` their new contents, in order. None deletes a file.

    `seen` has the contents that the caller's work is based on, as `read_files` gave them before
    that work began. Only a file in it can be replaced. If one differs by now, or another is in
    the way, this raises `ChangedMeanwhile`.
    """
    seen = seen or {}
    with explain_write_errors(folder):
        root = folder.resolve()
        recover(root if root.is_dir() else root.parent)
        for name, content in seen.items():
            _require_unchanged(root / name, content)
        changes = {
            name: new for name, new in files.items() if name not in seen or new != seen[name]
        }
        if not changes:
            return
        with scratch_folder(root if root.is_dir() else root.parent) as scratch:
            if root.is_dir():
                _replace_each(root, scratch, changes, seen)
                return
            for name, content in changes.items():
                _save(scratch / "new" / name, content)
            move(scratch / "new", root)


def recover(folder: Path) -> None:
    """Undo what a killed command left half done in `folder`, and delete its scratch files."""
    finished = []
    for scratch in abandoned_scratch(folder):
        with explain_write_errors(folder):
            if undone := _undo(folder, scratch):
                names = ", ".join(map(ascii, undone))
                print(f"note: undid the changes of a killed command to {names}", file=sys.stderr)
        finished += [] if (scratch / UNDO_FILE).exists() else [scratch]
    for scratch in finished:  # Windows cannot delete it while it is locked
        discard(scratch)


def _replace_each(
    root: Path, scratch: Path, changes: Mapping[str, bytes | None], seen: Mapping[str, bytes]
) -> None:
    targets = [_target(root, name) for name in changes]
    for number, (name, target) in enumerate(zip(changes, targets, strict=True)):
        for stage, content in (("new", changes[name]), ("old", seen.get(name))):
            _save(scratch / f"{number}.{stage}", content, like=target if name in seen else None)
    absent = {p for t in targets for p in takewhile(lambda p: not p.is_dir(), t.parents)}
    undo = {
        "version": UNDO_VERSION,
        "inode": scratch.stat().st_ino,
        "files": [
            [target.relative_to(root).as_posix(), _digest(content)]
            for target, content in zip(targets, changes.values(), strict=True)
        ],
        "folders": [path.relative_to(root).as_posix() for path in sorted(absent, reverse=True)],
    }
    _save(scratch / "list", json.dumps(undo).encode())
    with uninterrupted():
        move(scratch / "list", scratch / UNDO_FILE)
        try:
            for number, (name, target) in enumerate(zip(changes, targets, strict=True)):
                _require_unchanged(target, seen.get(name))
                if changes[name] is None:
                    _delete(root, target)
                else:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    move(scratch / f"{number}.new", target)
            (scratch / UNDO_FILE).unlink()
        except (OSError, SkatemodError):
            _undo(root, scratch)
            raise


def _undo(root: Path, scratch: Path) -> list[str]:
    """Put back each file that is still as the write left it. Safe to repeat after a kill."""
    try:
        undo = json.loads((scratch / UNDO_FILE).read_bytes())
    except (OSError, ValueError, RecursionError):
        return []
    # A list that arrived in a download or a clone is not obeyed: it could name any file.
    if not isinstance(undo, dict) or undo.get("inode") != scratch.stat().st_ino:
        return []
    if undo["version"] > UNDO_VERSION:
        raise SkatemodError(f"{scratch} was left by a later skatemod", "upgrade skatemod")
    done = [
        (name, scratch / f"{number}.old")
        for number, (name, digest) in enumerate(undo["files"])
        if not (scratch / f"{number}.new").exists() and _digest(_content(root / name)) == digest
    ]
    for name, old in done:
        if not old.exists() and (root / name).is_file():
            (root / name).unlink()
    for name in undo["folders"]:
        with suppress(OSError):
            (root / name).rmdir()
    for name, old in done:
        if old.exists():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            move(old, root / name)
    (scratch / UNDO_FILE).unlink()
    return [name for name, _ in done]


def _target(root: Path, name: str) -> Path:
    """The file to replace. A link within the folder is followed, and stays a link."""
    path = root / name
    target = path.resolve() if path.is_symlink() else Path(os.path.normpath(path))
    if not target.is_relative_to(root):
        raise SkatemodError(
            f"{path} leads out of {root}; nothing was written", "put a file in its place"
        )
    return target


def _require_unchanged(path: Path, content: bytes | None) -> None:
    if path.is_dir():
        raise SkatemodError(f"{path} is a folder; nothing was written", "rename it")
    if _content(path) != content:
        raise ChangedMeanwhile(
            f"{path} was changed while skatemod was working; nothing was written",
            "run the command again",
        )


def _save(path: Path, content: bytes | None, like: Path | None = None) -> None:
    if content is not None:
        with creating(path) as stream:
            stream.write(content)
        if like:
            shutil.copymode(like, path)


def _delete(root: Path, path: Path) -> None:
    """Delete a file, and the folders that it leaves empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in takewhile(lambda parent: parent != root, path.parents):
            folder.rmdir()


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()
