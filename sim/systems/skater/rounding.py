"""Values as the game reports them."""

from array import array
from collections.abc import Iterable


def f32s(values: Iterable[float]) -> list[float]:
    return array("f", values).tolist()


def clipped(text: str, limit_bytes: int) -> str:
    """As much of `text` as fits, in whole characters."""
    return text.encode()[:limit_bytes].decode(errors="ignore")
