"""What `sim` and `check` print for each template, digest included, compared with a stored copy.

After a deliberate change, store the new output and review the diff:

    SKATEMOD_REPIN=1 python -m pytest tests/promises/test_pins.py
"""

import json
import os
import platform
import re
import shlex
from pathlib import Path

import pytest

from skatemod.templates.scaffold import create_mod, template_names

PINS = Path(__file__).parent / "pins"


def as_lines(value, path=""):
    """One line for each value, or for each entry of a list of records, so that diffs are short."""
    if isinstance(value, dict) and value:
        return [line for key, item in value.items() for line in as_lines(item, f"{path}.{key}")]
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [f"{path[1:]}[] = {json.dumps(entry)}" for entry in value]
    return [f"{path[1:]} = {json.dumps(value)}"]


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"),
    reason="the pins are from Linux on x86-64; the last bits of sines differ elsewhere",
)
@pytest.mark.parametrize("template", template_names())
def test_a_template_gives_its_pinned_output(cli, tmp_path, monkeypatch, template):
    create_mod(tmp_path / template, template)
    monkeypatch.chdir(tmp_path / template)
    command = re.search(r"^skatemod (sim .*)", Path("README.md").read_text("utf-8"), re.MULTILINE)

    sim = cli(*shlex.split(command[1]), "--format", "json").json
    for mod in sim["mods"].values():
        del mod["peak"]["memory"]  # It counts our own Lua runtime too.
    lines = as_lines({"sim": sim, "check": cli("check", "--format", "json").json})

    pin = PINS / f"{template}.txt"
    if os.environ.get("SKATEMOD_REPIN"):
        pin.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    assert lines == pin.read_text(encoding="utf-8").splitlines()
