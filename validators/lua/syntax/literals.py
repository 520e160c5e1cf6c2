"""The values of Lua's number and string literals."""

import re

_ESCAPE = re.compile(rb"\\(?:z\s*|x(..)|(\d{1,3})|u\{(\w+)\}|(\r\n?|\n\r?)|(.))", re.DOTALL)
_LETTERS = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_LINE_END = re.compile(rb"\r\n?|\n\r?")


def wrapped(integer: int) -> int:
    """`integer` as Lua's 64 bits hold it."""
    return (integer + 2**63) % 2**64 - 2**63


def number_value(text: str) -> int | float:
    if text[:2].lower() != "0x":
        small = text.isdigit() and len(text) < 20 and int(text) < 2**63
        return int(text) if small else float(text)
    if not re.search("[.pP]", text):
        return wrapped(int(text, 16))
    try:
        return float.fromhex(text)
    except OverflowError:
        return float("inf")


def string_value(text: bytes) -> str | None:
    """What a quoted or long string holds, or None if that is not UTF-8."""
    try:
        if text.startswith(b"["):
            level = text.index(b"[", 1) + 1
            return _LINE_END.sub(b"\n", text[level:-level]).removeprefix(b"\n").decode()
        return _ESCAPE.sub(_unescape, text[1:-1]).decode()
    except (ValueError, OverflowError):
        return None


def _unescape(match: re.Match[bytes]) -> bytes:
    hexadecimal, decimal, code_point, line_end, other = match.groups()
    if hexadecimal or decimal:
        return bytes([int(hexadecimal, 16) if hexadecimal else int(decimal)])
    if code_point:
        return chr(int(code_point, 16)).encode()
    if other:
        return bytes([_LETTERS.get(other[0], other[0])])
    return b"\n" if line_end else b""
