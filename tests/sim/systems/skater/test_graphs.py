import pytest

from skatemod.testing.game.staging import Staging
from support.scripted import errors
from support.sim import logged
from support.skater import player, root, scripted


def shut(graph, target, name):
    """Steps that find an element in the catalog by its name, and shut its gate."""
    find = f"""
        local graph = sdk.commands.result("catalog").value.{graph}
        local named = {"graph.operations" if target == "behavior" else "graph.states"}
        for _, entry in ipairs(named) do if entry.name == "{name}" then index = entry.id end end
        if "{target}" == "transition" then
          local state = index
          for _, t in ipairs(graph.transitions) do if t.target == state then index = t.id end end
        end
        sdk.graphs.set_enabled("{graph}", "{target}", index, false)
    """
    return {1: 'sdk.engine.inspect("catalog", "graphs")', 2: find}


def hold(name):
    return lambda game: game.input.hold(name)


@pytest.mark.parametrize(
    ("gate", "attempt", "field"),
    [
        (("motion", "state", "Air"), hold("Space"), "state"),
        (("motion", "transition", "Air"), hold("Space"), "state"),
        (("motion", "state", "OnFoot"), hold("PadY"), "on_board"),
        (("motion", "state", "Root"), hold("KeyW"), "speed"),
        (("motion", "behavior", "Push"), hold("KeyW"), "speed"),
        (("motion", "behavior", "Steer"), hold("KeyA"), "heading"),
        (("motion", "state", "Wipeout"), lambda game: Staging(game).bail(), "bailing"),
        (("motion", "transition", "Grind"), lambda game: Staging(game).grind("Rail"), "mode"),
        (("action", "state", "Trick"), lambda game: Staging(game).announce("Ollie"), "trick_seq"),
        (("action", "behavior", "Score"), lambda game: Staging(game).announce("Ollie"), "score"),
    ],
)
@pytest.mark.parametrize("gated", [True, False])
def test_a_shut_gate_takes_a_move_away(tmp_path, gate, attempt, field, gated):
    game = scripted(tmp_path, shut(*gate) if gated else {})
    game.run(3)
    before = player(game)[field]
    attempt(game)
    game.run(3)

    assert (errors(game), player(game)[field] == before) == ([], gated)


def test_the_catalog_shows_a_gate_beside_the_authored_value(tmp_path):
    look = """
        local air = sdk.commands.result("catalog").value.motion.states[3]
        sdk.log(air.name .. " " .. tostring(air.authored_enabled) .. " " .. tostring(air.enabled))
    """
    steps = shut("motion", "state", "Air") | {3: 'sdk.engine.inspect("catalog", "graphs")', 4: look}
    game = scripted(tmp_path, steps)
    game.run(4)

    assert logged(game) == ["Air true false"]
    assert any(text.startswith("graphs and scoring") for text in game.journal.approximated)


def test_the_scoring_catalog_holds_the_points_that_a_trick_earns(tmp_path):
    game = scripted(tmp_path, {1: 'sdk.engine.inspect("catalog", "scoring")'})
    Staging(game).announce("Heelflip")
    game.step()
    (entry,) = [e for e in game.journal.receipts[0].value if e["identifier"] == "heelflip"]

    assert entry["points"] == player(game)["score"]
    assert set(entry) == {
        "id",
        "identifier",
        "label",
        "points",
        "type",
        "class",
        "score_type",
        "variant",
    }


def test_the_graphs_follow_the_skater(tmp_path):
    game = scripted(tmp_path)
    Staging(game).announce("Ollie")
    game.run(7)
    graphs = root(game, "engine")["graphs"]

    assert (graphs["tick"], graphs["action"]["name"]) == (7, "Trick")
    assert [graphs["motion"][field] for field in ("name", "current", "previous")] == ["Air", 2, 1]
    assert graphs["motion"]["state_times"][2] == pytest.approx(0.1, abs=1e-4)


@pytest.mark.parametrize(("index", "known"), [(5, True), (6, False)])
def test_a_gate_needs_an_element(tmp_path, index, known):
    game = scripted(tmp_path, {1: f'sdk.graphs.set_enabled("motion", "state", {index}, false)'})
    game.step()

    assert errors(game) == ([] if known else ["unknown graph element"])
