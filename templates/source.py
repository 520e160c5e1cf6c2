"""Where a mod's CI installs skatemod from, as it is on no package index."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit

from ..base.errors import SkatemodError

UNKNOWN_SOURCE = "<URL of skatemod>"
"""Not a valid requirement, so pip cannot take it for the name of someone else's package."""
_SCP_STYLE = re.compile(r"([\w.-]+@[\w.-]+):(?!//)/?(.+)")
_DOWNLOADS = (".whl", ".zip", ".tar.gz")
EXAMPLE_SOURCE = "git+https://github.com/OWNER/skatemod@TAG"
_EXAMPLE = f"give a git URL, such as {EXAMPLE_SOURCE}"
_LOCAL = r"(?:\w+\+)?file:|[/\\~]|[A-Za-z]:[/\\]|\.\.[/\\]"
_UNUSABLE_IN = {
    ".github/workflows/mod.yml": re.compile(f'SKATEMOD_SOURCE: "(?:{UNKNOWN_SOURCE}|{_LOCAL})'),
    ".pre-commit-config.yaml": re.compile(UNKNOWN_SOURCE),
}


def given_source(text: str) -> str:
    """What the user typed or pasted, in the form that pip takes and without credentials."""
    text = text.strip()
    # The text is not echoed, as it may hold a password.
    if not text or not text.isprintable() or text.startswith("-") or "${{" in text:
        raise SkatemodError("--source is not something that pip can install", _EXAMPLE)
    if scp := _SCP_STYLE.fullmatch(text):
        text = f"ssh://{scp[1]}/{scp[2]}"
    if not (found := re.fullmatch(r"(.*?)([\w+]+://.*)", text)):
        return text
    try:
        requirement, url = found[1], _without_credentials(found[2])
        parts = urlsplit(url)
    except ValueError:
        raise SkatemodError("--source is not a valid URL", _EXAMPLE) from None
    is_repository = "+" not in parts.scheme and not parts.path.endswith(_DOWNLOADS)
    return requirement + (f"git+{url}" if is_repository else url)


def installed_source() -> str:
    """The repository and commit that this skatemod came from, as its installer recorded them."""
    from importlib.metadata import PackageNotFoundError, distribution

    try:
        origin = json.loads(distribution("skatemod").read_text("direct_url.json") or "{}")
        match origin:
            case {"url": str(url), "vcs_info": {"vcs": str(vcs), "commit_id": str(commit)}}:
                source = f"{vcs}+{_without_credentials(url)}@{commit}"
            case {"url": str(url), "archive_info": _} if url.startswith("https://"):
                source = url
            case _:
                return UNKNOWN_SOURCE
        inside = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
        return given_source(source + inside)
    except (PackageNotFoundError, ValueError, SkatemodError):
        return UNKNOWN_SOURCE


def lines_to_fill_in(folder: Path) -> Iterator[tuple[Path, int]]:
    """The files and lines of a new mod whose source is unknown, or on this computer only."""
    for name, unusable in _UNUSABLE_IN.items():
        lines = (folder / name).read_text(encoding="utf-8").split("\n")
        yield from ((folder / name, n) for n, line in enumerate(lines, 1) if unusable.search(line))


def _without_credentials(url: str) -> str:
    """The URL without its user, password and query, which may hold a token. SSH keeps its user."""
    parts = urlsplit(url)
    _ = parts.port  # raises if an unescaped `/`, `?` or `#` in a password has cut the host short
    login, _, host = parts.netloc.rpartition("@")
    if login and parts.scheme.endswith("ssh"):
        host = f"{login.partition(':')[0]}@{host}"
    rest = urlunsplit(("", "", parts.path, "", parts.fragment))
    return f"{parts.scheme}://{host}{rest}"
