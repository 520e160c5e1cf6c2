"""A call that a mod repeats takes a compiled path, which must change nothing but the speed."""

import pytest

from skatemod.sim.mods import shortcuts
from skatemod.sim.mods.bridge import Bridge
from support.sim import play

SPAWN = """sdk.physics.spawn("b", { body_type = "dynamic", position = { 0, 2, 5 },
  shape = { type = "sphere", radius = 0.5 } }) sdk.graphics.mesh("m")"""
FORCE = "sdk.physics.force(%s)"
NODE = "sdk.graphics.node_transform('m', 'n', %s)"
RAY = "local hit = sdk.physics.raycast(%s) sdk.log(tostring(hit and hit.toi))"
USUAL = {
    FORCE: "'b', { tick, 0.1, -tick / 7 }",
    NODE: "{ position = { 0, tick / 9, 0 }, rotation = { 0, 0, 0, 1 }, relative = true }",
    RAY: "{ 0, tick / 3, 0 }, { 0, -1, 0 }, { max_distance = 50, filter = 'ground' }",
    "sdk.graphics.mesh('m', %s)": "{ opacity = tick / 100, color = { 1, 0, 0 }, visible = false }",
    "sdk.ui.text(%s)": "'row', 'tick ' .. tick",
}


def outcome(folder, call, odd):
    lua = f"""local tick = 0 {SPAWN}
    return {{ on_fixed_update = function()
      tick = tick + 1
      if tick == 30 then {call % odd} else {call % USUAL[call]} end
    end }}"""
    game = play(folder, lua)
    game.run(32)
    journal, peak = game.journal, game.describe("demo")["peak"]
    return journal.digest, journal.errors, journal.warnings, peak["instructions"]


@pytest.mark.parametrize(
    ("call", "odd"),
    [
        *USUAL.items(),
        *(
            (FORCE, odd)
            for odd in (
                "'B', { 1, 2, 3 }",
                "'\\xff', { 1, 2, 3 }",
                "5, { 1, 2, 3 }",
                "'b', { 1, '2', 3 }",
                "'b', { 1, 2 }",
                "'b', { 1, 2, 3, 4 }",
                "'b', { 1, 2, 0 / 0 }",
                "'b', { 1e39, 2, 3 }",
                "'b', { math.maxinteger, 2, 3 }",
                "'b', { 1, 2, 3, x = 4 }",
                "'b', { 1, 2, 3 }, { 0, 1, 0 }",
                "'b', { 1, 2, 3 }, false",
                "'b', setmetatable({ 1, nil, 3 }, { __index = function() return 2 end })",
            )
        ),
        (NODE, "{ position = { 0, 0, 0 }, rotation = { 0, 0, 0, 0 }, relative = true }"),
        (NODE, "{ position = { 0, 0, 0 }, rotation = { 10, -10, 10, 10 }, relative = true }"),
        (NODE, "{ position = { 0, 0, 0 }, rotation = { 0, -10.001, 0, 0 }, relative = true }"),
        (NODE, "{ position = { 0, 1e6, 0 }, rotation = { 0, 0, 0, 1 }, relative = true }"),
        (NODE, "{ position = { 0, 0, 0 }, rotation = { 0, 0, 0, 1 }, relatve = true }"),
        (NODE, "{ position = { 0, 0, 0 }, rotation = { 0, 0, 0, 1 }, relative = false }"),
        (RAY, "{ 0, 1, 0 }, { 0, 0, 0 }, { max_distance = 50, filter = 'ground' }"),
        (RAY, "{ 0, 1, 0 }, { 0, -1, 0 }, { max_distance = 0, filter = 'ground' }"),
        (RAY, "{ 0, 1, 0 }, { 0, -1, 0 }, { max_distance = 50, filter = 'map' }"),
        (RAY, "{ 0, 1, 0 }, { 0, -1, 0 }, { max_distance = 50, filter = 'all', max = 1 }"),
        ("sdk.graphics.mesh('m', %s)", "{ opacity = 1.01, color = { 1, 0, 0 }, visible = true }"),
        ("sdk.ui.text(%s)", "'row', ('x'):rep(1025)"),
    ],
)
def test_a_shortcut_gives_what_the_general_path_gives(tmp_path, monkeypatch, call, odd):
    taken = []
    for name in ("queue_quickly", "query_quickly"):
        quickly = getattr(Bridge, name)

        def noted(self, sent, quickly=quickly):
            taken.append(shortcuts.SHORTCUTS[sent[0]].kind)
            return quickly(self, sent)

        monkeypatch.setattr(Bridge, name, noted)
    with_shortcuts = outcome(tmp_path / "a", call, odd)
    assert set(taken) - {"log"}

    monkeypatch.setattr(Bridge, "shortcut", lambda *_: None)

    assert with_shortcuts == outcome(tmp_path / "b", call, odd)
