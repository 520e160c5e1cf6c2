"""Wording for messages: quoting, listing, and "did you mean"."""

from collections.abc import Iterable

_MAX_QUOTE = 60
_MAX_WORD = 80  # difflib is quadratic, and nothing longer is a typo of a name


def shorten(text: str) -> str:
    return text if len(text) <= _MAX_QUOTE else text[: _MAX_QUOTE - 3] + "..."


def quote(text: str) -> str:
    return f"`{shorten(text)}`"


def listing(names: Iterable[str], most: int = 12) -> str:
    """Join the first `most` names with commas, and count the rest."""
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shorten, names[:most])) + more if names else "none"


def closest(word: str, candidates: Iterable[str], cutoff: float = 0.72) -> str | None:
    """The candidate most like `word`, ignoring case and separators, if any is near enough."""
    from difflib import get_close_matches

    if len(word) > _MAX_WORD:
        return None
    by_plain = {_plain(candidate): candidate for candidate in sorted(candidates)}
    matches = get_close_matches(_plain(word), by_plain, n=1, cutoff=cutoff)
    # In a short word, two swapped letters are too large a share to count as near.
    letters = sorted(_plain(word))
    matches = matches or [each for each in by_plain if len(each) > 2 and sorted(each) == letters]
    return by_plain[matches[0]] if matches else None


def propose(meant: str | None, otherwise: str = "") -> str:
    """Ask whether the name `meant` was intended. Without one, return `otherwise`."""
    return otherwise if meant is None else f"did you mean `{meant}`?"


def did_you_mean(word: str, candidates: Iterable[str], otherwise: str | None = None) -> str:
    """Propose the candidate closest to `word`; else `otherwise`, by default a list of them all."""
    names = list(candidates)
    if otherwise is None:
        otherwise = f"use one of {', '.join(names)}" if names else "remove it"
    return propose(closest(word, names), otherwise)


def _plain(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "")
