"""Wording that helps an author find a mistake."""

from collections.abc import Iterable

from .spelling import closest

_MAX_QUOTE_LENGTH = 60


def did_you_mean(word: str, candidates: Iterable[str], otherwise: str = "") -> str:
    match = closest(word, candidates)
    return f"did you mean `{match}`?" if match is not None else otherwise


def shorten(text: str) -> str:
    return text if len(text) <= _MAX_QUOTE_LENGTH else text[: _MAX_QUOTE_LENGTH - 3] + "..."


def quote(text: str) -> str:
    return f"`{shorten(text)}`"


def listing(names: Iterable[str], most: int = 12) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shorten, names[:most])) + more if names else "none"
