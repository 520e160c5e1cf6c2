"""The fidelity page's evidence is still there."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_test_that_the_page_names_exists():
    page = (ROOT / "docs" / "fidelity.md").read_text(encoding="utf-8")

    named = re.findall(r"`(tests/[^`]+)`", page)

    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []
