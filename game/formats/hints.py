"""Wording that helps an author find a mistake."""

from collections.abc import Iterable

_LONGEST_QUOTE = 60
_LONGEST_COMPARED = 300


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a misspelling of."""
    from difflib import get_close_matches

    if len(word) > _LONGEST_COMPARED:
        return None
    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    matches = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7)
    return by_folded[matches[0]] if matches else None


def did_you_mean(word: str, candidates: Iterable[str], otherwise: str = "") -> str:
    match = closest(word, candidates)
    return f"did you mean `{match}`?" if match is not None else otherwise


def shorten(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def quote(text: str) -> str:
    return f"`{shorten(text)}`"


def listing(names: Iterable[str], most: int = 12) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shorten, names[:most])) + more if names else "none"
