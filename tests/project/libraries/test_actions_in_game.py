import pytest

from skatemod.game.builds import API2, COMMANDS_PER_CALLBACK, INSTRUCTIONS_PER_UNIT
from skatemod.templates.scaffold import template_files
from support.libraries import play_sources, published

CUBE = '{ shape = { type = "box", half_extents = { 1, 1, 1 } }, body_type = "kinematic" }'


def play(tmp_path, setup, each_tick="", files=None, **options):
    """`setup` starts on line 3 of src/main.lua, and runs in on_load."""
    lua = f"""local actions, tick, handle, target = require("skatemod.actions"), 0
        local function on_load()
        {setup}
        end
        return {{
          on_load = on_load,
          on_event = actions.on_event,
          on_update = function(event)
            actions.update(event.dt)
            sdk.net.publish("state", handle and handle.state)
          end,
          on_fixed_update = function(event)
            actions.fixed_update(event.dt)
            tick = tick + 1
            {each_tick}
          end,
        }}"""
    return play_sources(tmp_path, lua, files, **options)


def test_a_sequence_ends_in_the_same_state_at_any_frame_rate(tmp_path):
    setup = """
        sdk.graphics.mesh("sign")
        local sign, seen = actions.mesh("sign", { position = { 0, 1, 0 } }), {}
        local gauge = { level = 0 }
        handle = actions.play(actions.sequence({
          actions.move({ target = sign, by = { 1, 0, 0 }, seconds = 0.21, ease = "out_bounce" }),
          actions.parallel({
            actions.tween({ target = gauge, property = "level", to = 7, seconds = 0.5 }),
            actions.shake({ target = sign, strength = 0.3, seconds = 0.33 }),
            actions.sequence({ actions.wait(0.107), actions.marker("look") }),
          }),
          actions.move({ target = sign, by = { 0, 0, 2 }, seconds = 0.013 }),
        }), { loops = 2 })
        handle.marked:connect(function()
          table.insert(seen, gauge.level)
          sdk.net.publish("seen", seen)
        end)"""
    states = []
    for fps in (30, 60, 240):
        game = play(tmp_path / str(fps), setup, fps=fps)
        game.run(84)
        assert published(game)["state"] == "playing"
        game.run(4)
        states.append((published(game), game.describe("demo")["meshes"]))

    assert states[0] == states[1] == states[2]
    assert states[0][0] == {"state": "finished", "seen": pytest.approx([7 * 0.107 / 0.5, 7])}
    assert list(states[0][1]["sign"]["position"]) == [2, 1, 4]


def crowd(meshes):
    return f"""for n = 1, {meshes} do
          sdk.graphics.mesh("m" .. n)
          actions.play(actions.tween({{
            target = actions.mesh("m" .. n), property = "rotation", seconds = 2,
            from = {{ 0, 0, 0, 1 }}, to = {{ 0, 1, 0, 0 }}, ease = "in_out_elastic",
          }}))
        end"""


def test_fifty_live_tweens_use_under_a_quarter_of_the_budget(tmp_path):
    game = play(tmp_path, crowd(50))
    game.run(66)

    mod = game.describe("demo")
    assert all(mesh["rotation"][1] > 0.7 for mesh in mod["meshes"].values())
    assert mod["peak"]["instructions"] < API2.instruction_units * INSTRUCTIONS_PER_UNIT / 4
    assert game.journal.errors == game.journal.warnings == []


def test_more_targets_than_commands_take_turns(tmp_path):
    setup = """for n = 1, 200 do
          actions.play(actions.tween({
            target = actions.voice("v" .. n), property = "volume", from = 1, to = 0, seconds = 0.1,
          }))
        end"""
    game = play(tmp_path, setup)
    last = {}
    game.before_command.append(
        lambda c: c.kind == "audio_update" and last.update({c.fields["key"]: c.fields["options"]})
    )
    game.run(12)

    assert [options["volume"] for options in last.values()] == [0] * 200
    assert game.describe("demo")["peak"]["commands"] < COMMANDS_PER_CALLBACK


def test_every_kind_of_target_moves_and_overshoot_stays_in_range(tmp_path):
    setup = f"""
        local lamp = {{ position = {{ 0, 3, 0 }}, intensity = 500, range = 7 }}
        sdk.physics.spawn("lift", {CUBE})
        sdk.graphics.mesh("sign")
        sdk.graphics.light("lamp", lamp)
        sdk.audio.play("hum", {{ path = "hum.wav", loop = true }})
        local function to(target, property, value)
          return actions.tween({{
            target = target, property = property, to = value, seconds = 0.5, ease = "out_elastic",
          }})
        end
        handle = actions.play(actions.parallel({{
          to(actions.body("lift"), "position", {{ 0, 5, 0 }}),
          to(actions.mesh("sign", {{ scale = {{ 1, 1, 1 }} }}), "scale", {{ 0, 2, 2 }}),
          to(actions.light("lamp", lamp), "intensity", 0),
          to(actions.voice("hum", {{ volume = 0 }}), "volume", 1),
          to(actions.camera({{ position = {{ 0, 2, 0 }} }}), "position", {{ 3, 2, 1 }}),
        }}))"""
    game = play(tmp_path, setup, files={"hum.wav": template_files("car", "car")["engine.wav"]})
    game.run(40)

    mod = game.describe("demo")
    assert published(game)["state"] == "finished"
    assert list(mod["bodies"]["lift"]["position"]) == [0, 5, 0]
    assert list(mod["meshes"]["sign"]["scale"]) == pytest.approx([0, 2, 2], abs=0.001)
    assert (mod["lights"]["lamp"]["intensity"], mod["lights"]["lamp"]["range"]) == (0, 7)
    assert mod["voices"]["hum"]["volume"] == 1
    assert list(mod["camera"]["position"]) == [3, 2, 1]
    assert all(receipt.ok for receipt in game.journal.receipts)


RISE = "handle = actions.play(actions.move({ target = target, to = { 0, 9, 0 }, seconds = 9 }))"
BODY = f'sdk.physics.spawn("it", {CUBE}) target = actions.body("it") '
MESH = 'sdk.graphics.mesh("it") target = actions.mesh("it", { position = { 0, 0, 0 } }) '
LIGHT = 'target = actions.light("it", { position = { 0, 0, 0 } }) '
OWNED = "handle = actions.play(actions.wait(9), { owner = target })"


@pytest.mark.parametrize(
    ("setup", "removal"),
    [
        (BODY + RISE, 'sdk.physics.remove("it")'),
        (BODY + RISE, "target:remove()"),
        (BODY + OWNED, 'sdk.physics.remove("it")'),
        (MESH + RISE, 'sdk.graphics.remove("it")'),
        (f"{crowd(40)} {MESH} {RISE} {crowd(20)}", 'sdk.graphics.remove("it")'),
        (LIGHT + RISE, "target:remove()"),
    ],
    ids=["body", "body target", "owner", "mesh", "mesh in a crowd", "light"],
)
def test_an_action_ends_with_its_target_and_the_mod_goes_on(tmp_path, setup, removal):
    game = play(tmp_path, setup, f"if tick == 5 then {removal} end")
    game.run(4)
    assert published(game)["state"] == "playing"
    game.run(14)

    assert published(game)["state"] == "cancelled"
    assert all("it" not in game.describe("demo")[kind] for kind in ("bodies", "meshes", "lights"))


def test_a_new_mesh_under_an_old_key_keeps_its_new_action(tmp_path):
    each_tick = f"""if tick == 5 then sdk.graphics.remove("it") end
        if tick == 6 then sdk.graphics.mesh("it") {RISE} end"""
    game = play(tmp_path, MESH + RISE, each_tick)
    game.run(12)

    assert published(game)["state"] == "playing"


@pytest.mark.parametrize("wiring", ["", "actions.on_event = function() end "])
def test_a_world_change_ends_every_action(tmp_path, wiring):
    lua = f"""local actions = require("skatemod.actions") {wiring}
        local handle, target
        {MESH} {RISE}
        return {{ on_event = actions.on_event, on_update = function(event)
          actions.update(event.dt)
          sdk.net.publish("state", handle.state)
        end }}"""
    game = play_sources(tmp_path, lua)
    game.run(3)
    game.change_map("raised")
    game.run(1)

    assert published(game)["state"] == "cancelled"
    assert all(receipt.ok for receipt in game.journal.receipts)


def test_a_body_action_without_ticks_says_what_is_missing(tmp_path):
    lua = f"""local actions = require("skatemod.actions") local handle, target {BODY} {RISE}
        return {{ on_update = function(event) actions.update(event.dt) end }}"""
    game = play_sources(tmp_path, lua)
    game.run(70)

    assert "also call actions.fixed_update" in game.journal.errors[0].message


def test_an_action_without_frames_says_what_is_missing(tmp_path):
    lua = """local actions = require("skatemod.actions") actions.play(actions.wait(0.1))
        return { on_fixed_update = function(event) actions.fixed_update(event.dt) end }"""
    game = play_sources(tmp_path, lua)
    game.run(70)

    assert "also call actions.update" in game.journal.errors[0].message


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("actions.tween({ target = sdk.log, to = 1, duration = 1 })", "no option duration"),
        ('actions.tween({ target = sdk.log, to = 1, seconds = 1, ease = "quad" })', "ease must be"),
        ("actions.tween({ target = sdk.log, seconds = 1 })", "either `to` or `by`"),
        ("actions.tween({ target = sdk.log, to = 0/0, seconds = 1 })", "to must be a number"),
        ("actions.tween({ target = {}, to = 1, seconds = 1 })", "must name a field"),
        ('actions.move({ target = actions.mesh("a"), to = 1, seconds = 1 })', "takes 3 numbers"),
        ('actions.shake({ target = actions.voice("a"), property="x", strength=1, seconds=1 })',
         'a voice has no property "x"'),
        ("actions.sequence(actions.wait(1), actions.wait(1))", "a list of actions"),
        ("actions.parallel({ actions.wait(1), actions.wait })", "item 2 must be an action"),
        ("actions.wait(-1)", "from 0 to 86400"),
        ("actions.play(actions.wait(0), { loops = math.huge })", "at least 0.01 s"),
        ('actions.path({ curve = "bezier", points = { {0,0,0}, {1,1,1} } })', "control points"),
        ("actions.keyframes({ target = sdk.log, keys = { {at=1, value=1}, {at=1, value=2} } })",
         "key 2: times must increase"),
        ('actions.body("Crate")', "a-z 0-9"),
        ("actions.fixed_update(0.1)", "call it from on_fixed_update"),
    ],
)  # fmt: skip
def test_a_mistake_is_reported_at_the_authors_line(tmp_path, mistake, message):
    (error,) = play(tmp_path, mistake).journal.errors

    assert message in error.message
    assert (error.file, error.line) == ("src/main.lua", 3)
