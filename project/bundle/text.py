"""Source files as text, whichever editor or checkout wrote them."""

import codecs
import re

from .problems import BadSource, BundleProblem

_LINE_END = re.compile(r"\r\n|\n\r|\r")  # all that Lua counts as one line end


def with_lf(text: str) -> str:
    return _LINE_END.sub("\n", text)


def decode(file: str, data: bytes) -> str:
    """The text with LF line ends, so that every checkout builds the same bytes."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_utf16 else "utf-8-sig"
    try:
        return with_lf(data.decode(encoding))
    except UnicodeDecodeError as error:
        before = with_lf(error.object[: error.start].decode(encoding, "replace")).split("\n")
        problem = BundleProblem(
            "require-unreadable",
            file,
            len(before),
            len(before[-1]) + 1,
            f"the byte 0x{error.object[error.start]:02X} is not UTF-8 text",
            "save the file as UTF-8",
        )
        raise BadSource(problem) from error
