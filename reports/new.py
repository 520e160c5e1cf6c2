"""What `skatemod new` prints."""

import re
from pathlib import Path

from ..templates.scaffold import NewMod
from .terminal import plain


def as_argument(folder: Path) -> str:
    """`folder` as it is typed in both PowerShell and a POSIX shell."""
    text = folder.as_posix()
    if text.startswith("-"):
        text = f"./{text}"
    if re.fullmatch(r"[\w./:-]+", text):
        return text
    return f"'{text}'" if re.search(r'[$`"!]', text) else f'"{text}"'


def print_new_mod(mod: NewMod, folder: Path, template: str) -> None:
    print(plain(f"Created {folder} from the {template} template, with the id {mod.id}"))
    for path in mod.files:
        if not path.startswith("."):
            print(f"  {path}")
    print("\nIts README.md says how to play it. Next:")
    for command in ("check", "sim", "test"):
        print(plain(f"  skatemod {command} {as_argument(folder)}"))
