"""Staging the game's own audio, music, popups, teleporters and challenges, in tests and explore."""

import pytest

from skatemod.testing import explore
from skatemod.validators import check_mod
from support.lua_tests import assert_passes, mod_with_tests, outcomes
from support.mods import write_mod

LATE = {"skatemod.toml": 'game = "api2-late"\n'}
MOD = """
local started
return {
  on_update = function()
    if not started then
      started = true
      sdk.audio.subscribe({ tags = { "footstep", "body_impact" } })
      sdk.menus.popup("ask", { options = { "Yes", "No" }, cancelable = true })
      sdk.triggers.box("pad", { center = { 20, 1, 0 }, half_extents = { 2, 2, 2 } })
      sdk.triggers.teleporter("lift", { volume = "pad", exits = {
        { position = { 0, 0, 50 } }, { position = { 0, 0, -50 } } } })
    end
    for _, row in ipairs(sdk.audio.events()) do on_row(row) end
    if sdk.input.down("KeyC") then sdk.career.add_money(1) end
  end,
  on_event = function(event) on_event(event) end,
}
"""
LOGGING = """
function on_row(row) sdk.log(row.tag .. " " .. row.id .. " " .. tostring(row.impact)) end
function on_event(e)
  local detail = e.choice or e.exit or e.completion or e.title or e.event
  if detail then sdk.log(e.name .. " " .. detail) end
end
"""


def test_each_thing_can_be_staged(tmp_path):
    tests = {
        "audio": """
            game:audio_event("footstep", {id = 3})
            game:audio_event("horn")
            game:audio_event("body_impact", {impact = 9})
            assert.same({"footstep 3 nil", "body_impact 0 9"}, game:log())
            assert.same({"footstep", "body_impact"}, game:held("audio_subscription").tags)""",
        "answer": """
            game:answer_popup("ask", 1)
            assert.same({"menu_popup 1"}, game:log())
            assert.same({}, game:held("popups"))""",
        "cancel": 'game:answer_popup("ask") assert.same({"menu_popup 255"}, game:log())',
        "teleporter": """
            game:place({20, 0, 0})
            game:use_teleporter("lift", 2)
            assert.same({"teleporter_used 2"}, game:log())
            assert.near({0, 0, -50}, game:player().position, 0.1)""",
        "music": 'game:end_track() assert.same({"music_track_started soundtrack 1"}, game:log())',
        "challenge": """
            for _, points in ipairs({999, 1000, 4999, 5000}) do
              game:start_challenge("spot")
              game:finish_challenge(points)
            end
            local results = {}
            for n, event in ipairs(game:events("challenge_ended")) do
              results[n] = event.completion
            end
            assert.same({"abandoned", "owned", "owned", "killed"}, results)
            assert.equal(4, #game:events("challenge_personal_best"))""",
        "opt-in": """
            game:allow_challenges(false)
            game:expect_stop("no career (the Challenges opt-in is off")
            game:press("KeyC")""",
        "living world": """
            game:send_event("living_world", {event = "ped_hit", id = 4})
            assert.same({"living_world ped_hit"}, game:log())""",
    }
    tests = {name: f"game:run(2) {body}" for name, body in tests.items()}
    assert_passes(mod_with_tests(tmp_path, tests, LOGGING + MOD, LATE))


def test_a_step_that_cannot_happen_says_why(tmp_path):
    reasons = {
        "game:audio_event('popp')": "did you mean `pop`",
        "game:held('prop')": "did you mean `props`",
        "game:answer_popup('other')": "showing: ask",
        "game:answer_popup('ask', 2)": "use one of 0, 1, nil",
        "game:use_teleporter('lift')": "place the player in its volume first",
        "game:place({20, 0, 0}) game:use_teleporter('lift', 3)": "it has 2",
        "game:finish_challenge(1)": "no challenge is running",
        "game:start_challenge('a') game:start_challenge('b')": "another is running",
    }
    tests = {step: f"game:run(2) {step}" for step in reasons}
    results = outcomes(mod_with_tests(tmp_path, tests, LOGGING + MOD, LATE))
    assert {s: why for s, why in reasons.items() if why not in (results[s].message or "")} == {}


def test_a_build_without_the_family_is_named(tmp_path):
    result = outcomes(mod_with_tests(tmp_path, {"music": "game:end_track()"}))["music"]
    assert 'set game = "api2-late"' in result.message


def test_explore_takes_these_steps(tmp_path):
    faults = """
        function on_row(row) if row.tag == "body_impact" then error("impact") end end
        function on_event(e)
          if e.choice == 255 then error("cancelled") end
          if e.name == "challenge_ended" then error("ended") end
        end"""
    findings = explore(write_mod(tmp_path, faults + MOD, files=LATE), runs=6).findings
    last_steps = {step.partition("(")[0] for finding in findings for step in finding.steps}
    assert {"game:audio_event", "game:answer_popup", "game:allow_challenges"} <= last_steps


@pytest.mark.parametrize(
    ("call", "codes"),
    [
        ("sdk.music.play_playlist('list.json')", []),
        ("sdk.music.play_playlist('gone.json')", ["file-missing"]),
        (
            "sdk.audio.rule('a', {match = {id = 1}, action = 'layer', play = {path = 'x.wav'}})",
            ["file-missing"],
        ),
        ("sdk.world.set_tuning('ghost', {hold_alpha = 2})", ["argument-value"]),
        ("sdk.world.set_tuning('ghost', {hold_alpha = sdk.time.elapsed})", []),
        ("sdk.world_audio.spawn('a', 'ped', {engine = 'x'})", ["unknown-option"]),
        ("sdk.world_audio.spawn('a', 'emitter')", ["missing-option"]),
        ("sdk.audio.tuning('a', 'bus', 'a b')", ["argument-value"]),
        ("sdk.audio.set_mixmap_input('global', 0, 0, 0, 0.5)", ["argument-value"]),
        ("sdk.log(sdk.music.state().ownr)", ["unknown-snapshot-field"]),
    ],
)
def test_check_knows_these_functions(tmp_path, call, codes):
    lua = f"return {{ on_update = function() {call} end }}"
    report = check_mod(write_mod(tmp_path, lua, files={**LATE, "list.json": "{}"}))
    assert [found.code for found in report.diagnostics] == codes
