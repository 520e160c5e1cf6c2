"""Finds the licence that came with a model, as opposed to one that merely lies beside it."""

import posixpath
import re

from ...base.models.download import IMAGE_SUFFIXES, Download
from ...base.models.load import SUFFIXES
from ...base.text import decode_text

_NAMES = ("license", "licence", "credits", "attribution", "copying")
_TEXT_SUFFIXES = ("", ".txt", ".md")
_ASSET_SUFFIXES = (
    *(*SUFFIXES, *IMAGE_SUFFIXES, *_TEXT_SUFFIXES),
    *(".bin", ".mtl", ".blend", ".dae", ".stl", ".url", ".pdf", ".html"),
)
_MAX_CHARACTERS = 20_000
_ENTRY = re.compile(r"\n\s*\n|\n(?=[ \t]*[|*-] )")
"""What parts a list of credits: an empty line, a bullet or a table's row."""


def find_licence(download: Download, model: str, warnings: list[str]) -> str:
    """All of a licence that belongs to the model, or else the entries of one that name it."""
    for name in download.names:
        folder, file = posixpath.split(name)
        stem, suffix = posixpath.splitext(file.lower())
        above = not folder or model.startswith(f"{folder}/")
        if not (above and stem in _NAMES and suffix in _TEXT_SUFFIXES):
            continue
        text = decode_text(download.read(name)).text
        if not _is_one_download(download, folder):
            text = _entries_about(posixpath.basename(model), text)
        if text:
            return text[:_MAX_CHARACTERS]
        warnings.append(
            f"{name} lies beside the model but does not name it, so it is not embedded; "
            "credit the author yourself"
        )
    return ""


def _is_one_download(download: Download, folder: str) -> bool:
    """Whether a folder holds nothing but this model, or the pack that the user named."""
    names = [name.lower() for name in download.names if name.startswith(folder)]
    stems = {posixpath.splitext(posixpath.basename(n))[0] for n in names if n.endswith(SUFFIXES)}
    only_assets = all(posixpath.splitext(name)[1] in _ASSET_SUFFIXES for name in names)
    return only_assets and (len(stems) == 1 or not download.is_one_file)


def _entries_about(file: str, text: str) -> str:
    mention = re.compile(rf"(?<![\w-]){re.escape(file)}\b", re.IGNORECASE)
    entries = [entry.strip() for entry in _ENTRY.split(text.replace("\r\n", "\n"))]
    under_its_heading = [False, *(e.startswith("#") and bool(mention.search(e)) for e in entries)]
    kept = zip(entries, under_its_heading, strict=False)
    return "\n".join(entry for entry, follows in kept if follows or mention.search(entry))
