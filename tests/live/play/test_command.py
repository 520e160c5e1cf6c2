"""What `skatemod play` refuses before it serves."""

import pytest

from support.mods import write_mod


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["--set", "speed"], "write --set KEY=VALUE"),
        (["--set", "speed=2"], "no setting is named 'speed'"),
        (["--map", "prak"], "park"),
        (["--peers", "11"], "--peers"),
        (["no-such-folder"], "no-such-folder"),
    ],
)
def test_a_bad_command_line_is_explained(cli, tmp_path, arguments, text):
    outcome = cli("play", write_mod(tmp_path / "mod"), "--no-open", *arguments)

    assert (outcome.code, outcome.out) == (2, "")
    assert text in outcome.err
