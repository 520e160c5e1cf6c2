"""Making sure that an output replaces nothing but an earlier output."""

from pathlib import Path

from ...base.errors import SkatemodError
from ...project.atomic import explain_write_errors

_HEAD_BYTES = 512


def check_destination(path: Path, what: str, suffixes: tuple[str, ...], mark: str) -> None:
    """Refuse a path unless it is free or holds an earlier `what`, known by `mark`."""
    if path.suffix.lower() not in suffixes:
        raise SkatemodError(
            f"cannot write a {what} to {path}", f"give a file name that ends in {suffixes[0]}"
        )
    with explain_write_errors(path):
        if path.is_dir():
            raise SkatemodError(f"{path} is a folder", f"give a file name for the {what}")
        if not path.exists():
            return
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
    if head and mark.encode() not in head:
        raise SkatemodError(
            f"{path} exists and is not a {what} that skatemod wrote",
            "choose another name, or delete that file first",
        )


def shipping_note(path: Path, mod: str) -> str:
    return (
        f"note: {path.name} is now one of the files of {mod}, and counts towards its size; "
        "write it to dist/ or outside the mod"
    )
