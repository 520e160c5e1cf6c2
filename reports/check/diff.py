"""Repairs as a unified diff."""

import re
from collections.abc import Iterator
from difflib import unified_diff

from ...validators.fix import Repair
from ..terminal import plain

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def diff_lines(repair: Repair) -> Iterator[str]:
    name = plain(repair.path.as_posix())
    if repair.before.saved_as:
        yield f"{name}: to be saved as plain UTF-8, not {repair.before.saved_as}"
    before, after = _LINE.findall(repair.before.text), _LINE.findall(repair.after)
    for line in unified_diff(before, after, name, name):
        yield "\t".join(map(plain, line.rstrip("\r\n").split("\t")))
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
