"""Source files as text, whichever editor or checkout wrote them."""

import re

from ...base.source import Source
from ...game.problems import encoding_problems, raise_first

_LINE_END = re.compile(r"\r\n|\n\r|\r")  # all that Lua counts as one line end


def with_lf(text: str) -> str:
    return _LINE_END.sub("\n", text)


def decode(file: str, data: bytes) -> Source:
    """With LF line ends, so that every checkout builds the same bytes.

    The game never sees this file, so any Unicode form will do. A code page raises `FileRefusal`.
    """
    saved = Source.decode(file, data)
    if saved.first_guess is not None:
        raise_first(encoding_problems(saved))
    return Source(file, with_lf(saved.text))
