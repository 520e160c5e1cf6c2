import math

import pytest
from pytest import approx

from skatemod.base.geometry.vectors import from_heading
from skatemod.sim.physics.specs import BodyState
from skatemod.sim.systems.skater.player import Player, Seating
from skatemod.testing.game.staging import Staging
from support.engines import needs_engine
from support.scripted import errors
from support.sim import logged, play
from support.skater import player, root, scripted

LISTENER = """
return { on_event = function(e)
  local p = sdk.player.read()
  if e.name == "bail_changed" then
    assert(p.bailing == e.bailing)
    sdk.log("bailing " .. tostring(e.bailing))
  elseif e.name == "player_state_changed" then
    assert(p.state == e.state)
    sdk.log(e.previous .. " to " .. e.state)
  elseif e.name == "grind_changed" then
    assert(p.grind.active == e.grind.active)
    sdk.log("grind '" .. e.grind.name .. "' " .. e.grind.kind)
  end
end }
"""
TELEPORT = "sdk.player.teleport({5, 0, 6}, 1, false) "


def test_events_come_in_the_tick_in_which_the_snapshot_changes(tmp_path):
    game = play(tmp_path, LISTENER, api=1)
    staging = Staging(game)
    game.run(3)
    staging.set_velocity((0, 0, 6), keep=True)
    staging.grind("Rail", 1)
    game.run(30)
    assert player(game)["grind"]["distance"] == approx(3, abs=0.01)
    staging.bail()
    game.run(3)
    staging.place((0, 0, 0))
    game.run(3)

    assert logged(game) == [
        *("0 to 100", "100 to 400", "grind 'Rail' 1"),
        *("bailing true", "400 to 300", "grind '' 0"),
        *("bailing false", "300 to 100"),
    ]


def test_a_teleport_passes_through_state_702(tmp_path):
    game = scripted(tmp_path, {1: TELEPORT}, api=1)
    states = []
    for _ in range(3):
        game.step()
        states.append(player(game)["state"])

    assert states == [100, 702, 500]
    assert [player(game)[k] for k in ("position", "heading", "on_board")] == [[5, 0, 6], 1, False]


@pytest.mark.parametrize(
    ("steps", "refused"),
    [
        ({1: TELEPORT * 2}, True),
        ({1: TELEPORT, 2: TELEPORT}, True),
        ({1: TELEPORT, 3: TELEPORT}, False),
    ],
)
def test_a_teleport_is_refused_while_another_is_under_way(tmp_path, steps, refused):
    game = scripted(tmp_path, steps, api=1)
    game.run(4)

    assert ["under way" in error for error in errors(game)] == [True] * refused


def test_a_teleport_is_refused_in_a_replay(tmp_path):
    game = play(tmp_path, f"return {{ on_event = function() {TELEPORT} end }}", api=1)
    game.replay = True
    game.queue_event("vehicle_reset")
    game.step()

    assert "replay" in errors(game)[0]


def test_a_seated_player_is_shown_at_the_seat_and_cannot_teleport(tmp_path):
    game = scripted(tmp_path, {5: TELEPORT}, api=1)
    game.step()
    body = BodyState((3, 1, 4), from_heading(-math.pi / 2), (0, 0, 0), (0, 0, 0))
    game.system(Player).carry(lambda: Seating(body, (0, 0, 0)))
    game.input.hold("KeyW")
    game.run(5)

    assert (player(game)["position"], player(game)["heading"]) == ([3, 1, 4], approx(-math.pi / 2))
    assert (game.system(Player).position, root(game, "tick")) == ((0, 0, 0), 1)
    assert "vehicle" in errors(game)[0]


@pytest.mark.parametrize("engine", ["rapier", "bullet"])
def test_an_ejected_player_flies_on_and_gets_up_on_foot(tmp_path, engine):
    game = scripted(tmp_path, api=1, engine=needs_engine(engine))
    game.system(Player).eject((0, 1, 0), 0, (0, 2, 12), (1, 0, 0))
    game.run(30)
    assert player(game)["bailing"]
    assert player(game)["position"][2] == approx(6, abs=0.3)
    game.run(200)

    assert (player(game)["state"], player(game)["position"][1]) == (500, approx(0, abs=1e-3))
