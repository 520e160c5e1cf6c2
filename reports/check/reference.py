"""The rules' own documentation. `python -m skatemod.reports.check.reference` writes its page."""

import sys
from itertools import groupby

from ...validators.catalog import all_rules
from ...validators.rules import Rule

_HEADER = """\
# Rules

<!-- Generated: python -m skatemod.reports.check.reference > docs/rules.md -->

Every code that [`skatemod check`](check.md) can report. `skatemod explain CODE` prints the same
text. An **error** is something that the game refuses, or that stops the mod when that line runs.
A **warning** loads, but is probably wrong. A **note** never fails a check.
"""


def explanation(rule: Rule) -> str:
    return f"{rule.code} ({rule.severity})\n\n{rule.doc}"


def rule_list() -> str:
    width = max(len(rule.code) for rule in all_rules())
    lines = []
    for group, rules in groupby(all_rules(), lambda rule: rule.group):
        lines += ["", group]
        lines += [f"  {rule.code:{width}}  {rule.severity:7}  {rule.summary}" for rule in rules]
    return "\n".join(lines[1:])


def reference_page() -> str:
    parts = [_HEADER]
    for group, rules in groupby(all_rules(), lambda rule: rule.group):
        parts.append(f"## {group}\n")
        parts += [f"### {rule.code}\n\n**{rule.severity.title()}.** {rule.doc}\n" for rule in rules]
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.buffer.write(reference_page().encode())
