"""What `skatemod new` prints."""

import re
from pathlib import Path

from ...templates.scaffold import NewMod
from ...templates.source import EXAMPLE_SOURCE, lines_to_fill_in
from ..terminal import plain


def as_argument(folder: Path) -> str:
    """`folder` as it is typed in both PowerShell and a POSIX shell."""
    text = folder.as_posix()
    if text.startswith("-"):
        text = f"./{text}"
    if re.fullmatch(r"[\w./:-]+", text):
        return text
    return f"'{text}'" if re.search(r'[$`"!]', text) else f'"{text}"'


def source_notes(folder: Path) -> list[str]:
    """Lines that tell what the author of a new mod has to fill in before its CI can run."""
    places = [f"  {file}, line {line}" for file, line in lines_to_fill_in(folder)]
    request = f"For CI, fill in a URL to install skatemod from, such as {EXAMPLE_SOURCE}:"
    return [plain(line) for line in (request, *places)] if places else []


def print_new_mod(mod: NewMod, folder: Path, template: str) -> None:
    print(plain(f"Created {folder} from the {template} template, with the id {mod.id}"))
    for path in mod.files:
        if not path.startswith("."):
            print(f"  {path}")
    if notes := source_notes(folder):
        print("", *notes, sep="\n")
    print("\nIts README.md says how to play it. Next:")
    for command in ("check", "sim", "test"):
        print(plain(f"  skatemod {command} {as_argument(folder)}"))
