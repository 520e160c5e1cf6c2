"""Users' scripts rely on these commands and flags, so none may go away."""

import re

import pytest

from skatemod.cli.main import COMMANDS

FLAGS = {
    "new": "--template --source",
    "check": "--strict --fix --diff --watch --format --game",
    "explain": "",
    "import-kart": "--api --length --up --forward --force --format",
    "import-rider": "--clip --seated --reference --format",
    "import-prop": "--name --size --height --up --pick --force --format",
    "port": "--game --no-rider --no-trials",
    "tune": "--incline --write --format",
    "sim": "--ticks --press --click --set --map --peers --fps --seed --incline --no-trials "
    "--engine --report --replay --audio --scenario --change-map --reload --game --format",
    "play": "--map --peers --set --port --no-open --format",
    "test": "-k --junit --coverage --jobs --shard --watch --format",
    "explore": "--runs --seed --format",
    "debug": "--break --ticks --press --scenario --recording",
    "dap": "--pack-extension",
    "build": "",
    "pack": "-o --format",
    "install": "--to --watch",
    "link": "--remove --format",
    "doctor": "--format",
    "record": "-o --log --map --seconds --game --format",
    "fidelity": "--log --recording --engine --game --format",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_offers_its_flags(cli, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")

    outcome = cli(command, "--help")

    offered = set(
        re.findall(r"(?<![\w-])--?[a-z][\w-]*", re.sub(r"\x1b\[[\d;]*m", "", outcome.out))
    )
    assert outcome.code == 0
    assert set(FLAGS[command].split()) - offered == set()


def test_the_program_lists_its_commands_and_version(cli):
    listing = cli().out

    assert [command for command in FLAGS if command not in listing] == []
    assert re.fullmatch(r"skatemod \d+\.\d+\.\d+\n", cli("--version").out)


def test_an_unknown_command_exits_with_2(cli):
    outcome = cli("simm")

    assert (outcome.code, outcome.out) == (2, "")
    assert "simm" in outcome.err


def test_the_help_groups_the_commands_by_job(cli):
    shown = cli("--help").out

    assert shown.index("Check and test") < shown.index("explore") < shown.index("Import models")
