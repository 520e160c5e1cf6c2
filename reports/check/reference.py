"""The reference of all codes. `python -m skatemod.reports.check.reference` writes its page."""

import sys
from itertools import groupby

from ...game.codes import Code
from ...validators.catalog import all_codes

_HEADER = """\
# Rules and warnings

<!-- Generated: python -m skatemod.reports.check.reference > docs/rules.md -->

Every code that [`check`](check.md), [`pack` and `install`](shipping.md), [`sim`](sim.md) and the
[vehicle trials](vehicles.md#trials) can report. `skatemod explain CODE` prints the same text. An
**error** is something that the game refuses, that stops the mod when that line runs, or that fails
a trial. A **warning** loads, but is probably wrong, and can be
[silenced](check.md#silencing-a-rule). A **note** never fails a check.
"""


def explanation(code: Code) -> str:
    return f"{code} ({code.severity})\n\n{code.doc}"


def code_list() -> str:
    width = max(len(code) for code in all_codes())
    lines = []
    for group, codes in groupby(all_codes(), lambda code: code.group):
        lines += ["", group]
        lines += [f"  {code:{width}}  {code.severity:7}  {code.summary}" for code in codes]
    return "\n".join(lines[1:])


def reference_page() -> str:
    parts = [_HEADER]
    for group, codes in groupby(all_codes(), lambda code: code.group):
        parts.append(f"## {group}\n")
        parts += [f"### {code}\n\n**{code.severity.title()}.** {code.doc}\n" for code in codes]
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.buffer.write(reference_page().encode())
