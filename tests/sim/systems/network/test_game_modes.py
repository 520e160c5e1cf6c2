"""Whole rounds of game modes that are built the way real ones are."""

from pathlib import Path

import pytest

from skatemod.sim.systems.api2.presentation.menus import Menus
from skatemod.sim.systems.skater.player import Player
from skatemod.testing.game.staging import Staging
from support.mods import write_mod
from support.sim import start_session


def load(tmp_path, name, **options):
    lua = (Path(__file__).with_name("mods") / name).read_bytes()
    return start_session([write_mod(tmp_path, lua)], **options)


def text(game, key):
    return game.describe("demo")["text"].get(key)


@pytest.mark.parametrize("delay", [0, 8])
def test_three_peers_play_a_round_of_turns(tmp_path, delay):
    session = load(tmp_path, "copycat.lua", peers=3, net_delay=delay)
    session.host.system(Menus).click(None, "game", "start")
    session.run(40)
    for peer, trick in zip("123", ["Kickflip", "Kickflip", "Heelflip"], strict=True):
        for game in session.games.values():
            waiting = game.peer != peer
            assert (text(game, "turn"), game.system(Player).suspended) == (peer, waiting)
            assert (game.describe("demo")["camera"] or {}).get("peer") == (
                peer if waiting else None
            )
        Staging(session.games[peer]).land(trick)
        session.run(120)
    assert [text(game, "result") for game in session.games.values()] == ["--S"] * 3
    assert not any(game.system(Player).suspended for game in session.games.values())


def test_a_silent_peer_aborts_the_round(tmp_path):
    session = load(tmp_path, "copycat.lua", peers=2)
    session.join_scripted()
    session.host.system(Menus).click(None, "game", "start")
    session.run(320)
    assert text(session.games["2"], "result") == "no answer"


@pytest.mark.parametrize(
    ("quality", "bails", "points"),
    [("clean", False, "1"), ("sketchy", False, "0"), ("clean", True, "0")],
)
def test_a_solo_round_reads_the_call_off_the_canvas(tmp_path, quality, bails, points):
    game = load(tmp_path, "call_out.lua", seed=3).host
    game.run(2)
    call = game.describe("demo")["canvases"]["card"]["items"]["call"]["text"]
    Staging(game).land(call, quality=quality)
    game.run(90)
    if bails:
        Staging(game).bail()
    game.run(120)
    assert text(game, "points") == points
