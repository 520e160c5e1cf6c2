"""The example of docs/debugging.md, run as it is written."""

import io
import re
import shlex

from skatemod.templates.scaffold import create_mod
from support.shared import REPOSITORY

PAGE = (REPOSITORY / "docs/debugging.md").read_text(encoding="utf-8")
SHARE = re.compile(r" *([\d.]+)%")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_the_tools_find_the_bug_and_the_costly_loop(cli, tmp_path, monkeypatch):
    create_mod(tmp_path / "coins")
    monkeypatch.chdir(tmp_path / "coins")
    faulty, mended_line, _ = blocks("lua")
    main = tmp_path / "coins/main.lua"
    main.write_text(faulty, encoding="utf-8")

    for command, *shown in map(str.splitlines, blocks("console")):
        typed = [line.removeprefix("(debug) ") for line in shown if line.startswith("(debug) ")]
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
        printed = iter(cli(*shlex.split(command)[2:]).out.splitlines())
        for line in shown:  # In this order, with sampled shares within a point.
            same = next(each for each in printed if SHARE.sub("", each) == SHARE.sub("", line))
            shares = zip(SHARE.findall(same), SHARE.findall(line), strict=True)
            assert all(abs(float(got) - float(said)) <= 1 for got, said in shares)

    lines = faulty.splitlines(keepends=True)
    main.write_text("".join([*lines[:13], mended_line, *lines[14:]]), encoding="utf-8")
    mod = cli("sim", "--ticks", 150, "--press", "KeyW@1-150", "--format", "json").json["mods"]
    assert mod["coins"]["text"]["score"] == "Coins: 3"
    assert mod["coins"]["peak"]["instructions"] < 5000
