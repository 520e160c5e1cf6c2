import io

import pytest

from support.inspection import counting_mod


@pytest.fixture
def debug(cli, tmp_path, monkeypatch):
    def run(typed, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return cli("debug", counting_mod(tmp_path), *flags)

    return run


def test_a_session_at_the_prompt(debug):
    typed = "where\nlocals\nup\np ticks\nup\nn\n\nprnt 1\ndelete 1\nlog 9 {total}!\nb\nc\n"

    outcome = debug(typed, "--ticks", 3, "--break", "counter.lua:6 if before == 10")

    assert outcome.code == 0
    for part in (
        "Tick 2, in on_fixed_update, breakpoint 1\nsrc/counter.lua:6 in counter.add\n>    6 |",
        "> src/counter.lua:6 in counter.add\n  src/main.lua:8 in on_fixed_update\n",
        "amount = 10\nbefore = 10\ncounter = {add = function counter.add (src/counter.lua:4)",
        "(debug) p ticks\n2\n",
        "error: this is the outermost frame",
        ">    8 |   return counter.value",
        "did you mean `print`?",
        "(debug) b\nLog point 2 at src/main.lua:9\n",
        "[tick 2] 20!\n[tick 3] 30!\n3 ticks",
    ):
        assert part in outcome.out


def test_without_a_breakpoint_it_stops_at_the_first_line_and_an_error_is_exit_1(debug):
    outcome = debug("c\nc\n", "--press", "KeyE@2")

    assert outcome.out.startswith("Tick 0, while loading\nsrc/main.lua:1 in (top level)\n")
    assert outcome.code == 1


def test_a_wrong_breakpoint_is_exit_2(debug):
    outcome = debug("", "--break", "src/mian.lua:3")

    assert (outcome.code, "did you mean `src/main.lua`" in outcome.err) == (2, True)
