"""Mods of the same shape as the game's own kart and speedometer."""

import json
import shutil
from pathlib import Path

import pytest

from skatemod.testing.game.staging import Staging
from support.karts import RIDER_SLOTS, kart_files
from support.mods import write_mod
from support.sim import play_mods

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def buggy(tmp_path):
    write_mod(tmp_path, files=kart_files(animations=RIDER_SLOTS))
    return shutil.copytree(FIXTURES / "buggy", tmp_path, dirs_exist_ok=True)


def press(game, key, then=1):
    game.input.hold(key)
    game.step()
    game.input.release(key)
    game.run(then)


def state(game):
    (vehicle,) = game.describe("buggy")["vehicles"].values()
    return vehicle


def test_both_run_from_the_command_line_and_the_kart_drives(cli, buggy):
    presses = [f"--press={press}" for press in ("F10@5", "KeyE@90", "KeyW@200-600")]

    outcome = cli("sim", buggy, FIXTURES / "pace", "--ticks", 600, *presses, "--format", "json")

    report = json.loads(outcome.out)
    vehicle = report["mods"]["buggy"]["vehicles"]["buggy"]
    assert (outcome.code, report["errors"], report["warnings"]) == (0, [], [])
    assert vehicle["position"][2] > 100
    assert report["mods"]["buggy"]["text"] == {"dash": "driving, 25 m/s"}
    assert [trial["ok"] for trial in report["trials"]] == [True] * 8


def test_a_whole_drive(buggy):
    game = play_mods([buggy])
    press(game, "F10")
    press(game, "F10", then=60)
    press(game, "KeyE")
    assert state(game)["phase"] == "entering"

    game.set("top_speed", 6)
    game.input.hold("PadRT")
    game.run(120)
    press(game, "PadY", then=30)
    assert (state(game)["phase"], round(state(game)["speed"])) == ("driving", 6)

    game.input.release("PadRT")
    press(game, "PadR3", then=90)
    press(game, "PadY")
    assert state(game)["phase"] == "exiting"
    game.run(30)
    assert state(game)["phase"] == "parked"
    assert (game.journal.errors, game.journal.warnings) == ([], [])


def test_the_hud_follows_the_skater_and_its_settings():
    game = play_mods([FIXTURES / "pace"])
    Staging(game).follow([(0, 0, 100)], speed=5)
    game.run(30)
    assert game.describe("pace")["text"] == {"pace": "Pace 5 m per second"}

    game.set("per", "minute")
    game.set("caption", "Going")
    game.step()
    assert game.describe("pace")["text"] == {"pace": "Going 300 m per minute"}

    game.set("shown", False)
    game.step()
    assert game.describe("pace")["text"] == {}
