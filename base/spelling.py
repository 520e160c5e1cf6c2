"""Finds the name that a misspelt word was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches

_MAX_WORD_LENGTH = 80  # difflib is quadratic, and nothing longer is a typo of a name


def _plain(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "")


def closest(word: str, candidates: Iterable[str], cutoff: float = 0.72) -> str | None:
    """The candidate most like `word`, ignoring case and separators, if any is near enough."""
    if len(word) > _MAX_WORD_LENGTH:
        return None
    by_plain = {_plain(candidate): candidate for candidate in sorted(candidates)}
    matches = get_close_matches(_plain(word), by_plain, n=1, cutoff=cutoff)
    # In a short word, two swapped letters are too large a share to count as near.
    letters = sorted(_plain(word))
    matches = matches or [each for each in by_plain if len(each) > 2 and sorted(each) == letters]
    return by_plain[matches[0]] if matches else None


def suggestion(word: str, candidates: Iterable[str]) -> str:
    """Help for a misspelt `word`: the candidate that was probably meant, or else all of them."""
    names = list(candidates)
    if meant := closest(word, names):
        return f"did you mean `{meant}`?"
    return f"use one of {', '.join(names)}" if names else "remove it"
