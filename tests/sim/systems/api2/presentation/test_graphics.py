import pytest

from skatemod.sim.systems.api2.presentation.effects import Effects
from skatemod.sim.systems.api2.presentation.meshes import Meshes
from skatemod.templates.assets import sandbox
from support.scripted import errors, receipts, scripted
from support.sim import warning_codes

BOUND = """
box("crate")
sdk.graphics.mesh("skin", { body = "crate" })
sdk.graphics.mesh_buffer("trail", { body = "crate" })
sdk.graphics.light("lamp", { body = "crate" })
sdk.graphics.mesh("crate")
sdk.graphics.mesh_buffer("crate")
sdk.graphics.light("crate")
"""


def keys(game):
    return {kind: set(game.describe("demo")[kind]) for kind in ("meshes", "buffers", "lights")}


def test_removing_a_body_takes_what_is_bound_to_it_and_effects_of_its_key(tmp_path):
    game = scripted(tmp_path, BOUND, 'sdk.physics.remove("crate")')
    game.run(2)
    assert keys(game) == {"meshes": {"crate"}, "buffers": set(), "lights": set()}


def test_bound_effects_outlive_a_body_that_is_back_in_the_same_frame(tmp_path):
    game = scripted(tmp_path, BOUND, 'sdk.physics.remove("crate") box("crate")')
    game.run(2)
    assert keys(game) == {"meshes": {"crate"}, "buffers": {"trail"}, "lights": {"lamp"}}


def test_a_respawn_keeps_the_meshes(tmp_path):
    game = scripted(tmp_path, BOUND, 'box("crate")')
    game.run(2)
    assert game.describe("demo")["meshes"]["skin"]["visible"]


def test_remove_takes_the_mesh_buffer_and_light_of_one_key(tmp_path):
    game = scripted(tmp_path, BOUND, 'sdk.graphics.remove("crate")')
    game.run(2)
    assert keys(game) == {"meshes": {"skin"}, "buffers": {"trail"}, "lights": {"lamp"}}


def test_a_transform_replaces_only_the_given_parts_and_is_local_to_the_body(tmp_path):
    game = scripted(
        tmp_path,
        'box("b", {0, 5, 10}) sdk.graphics.mesh("m", { body = "b", scale = {2, 2, 2} })',
        'sdk.physics.set_pose("b", {0, 5, 10}, {0, 1, 0, 0})'
        'sdk.graphics.set_transform("m", { position = {1, 0, 0} })'
        'sdk.graphics.set_visible("m", false)',
    )
    game.run(2)
    mesh = game.describe("demo")["meshes"]["m"]
    assert (mesh["position"], mesh["scale"], mesh["visible"]) == ((1, 0, 0), (2, 2, 2), False)
    meshes = game.system(Meshes)
    assert meshes.pose("demo", meshes.meshes.of("demo")["m"])[0] == pytest.approx((-1, 5, 10))


@pytest.mark.parametrize(("later", "warnings"), [("", ["mesh-without-body"]), ('box("b")', [])])
def test_a_mesh_is_hidden_until_its_body_exists(tmp_path, later, warnings):
    game = scripted(tmp_path, 'sdk.graphics.mesh("m", { body = "b" })', later)
    game.run(62)
    assert game.describe("demo")["meshes"]["m"]["visible"] == bool(later)
    assert warning_codes(game) == warnings


def test_a_node_override_keeps_its_pose_and_forgets_its_velocity(tmp_path):
    game = scripted(
        tmp_path,
        'sdk.graphics.mesh("m", { path = "wheel.glb" })'
        'sdk.graphics.node_transform("m", "wheel", { position={0,1,0}, angular_velocity={3,0,0} })',
        'sdk.graphics.node_transform("m", "wheel", { relative = false })',
        'sdk.graphics.reset_node("m", "wheel")',
        files=sandbox.files(),
    )
    seen = []
    for _ in range(3):
        game.step()
        node = game.describe("demo")["meshes"]["m"]["nodes"].get("wheel")
        seen.append(node and (node["position"], node["angular_velocity"], node["relative"]))
    assert seen == [((0, 1, 0), (3, 0, 0), True), ((0, 1, 0), (0, 0, 0), False), None]
    assert warning_codes(game) == []


def test_a_misspelt_node_only_warns(tmp_path):
    game = scripted(
        tmp_path,
        'sdk.graphics.mesh("m", { path = "wheel.glb" }) sdk.graphics.node_transform("m", "whel")',
        files=sandbox.files(),
    )
    game.run(1)
    assert errors(game) == []
    assert warning_codes(game) == ["node-not-matched"]
    assert "did you mean `wheel`" in game.journal.warnings[0].message


def test_a_model_that_cannot_load_only_warns(tmp_path):
    game = scripted(tmp_path, 'sdk.graphics.mesh("m", { path = "x.glb" })', files={"x.glb": "no"})
    game.run(1)
    assert (errors(game), warning_codes(game)) == ([], ["model-not-loaded"])


def test_a_failed_mesh_keeps_the_old_one_but_a_failed_buffer_does_not(tmp_path):
    game = scripted(
        tmp_path,
        'sdk.graphics.mesh("k") sdk.graphics.mesh_buffer("k")',
        'ask("mesh", { kind = "graphics_mesh", key = "k", path = "gone.glb" })'
        'ask("buffer", { kind = "graphics_mesh_buffer", key = "k", options = { capture = "c" } })',
    )
    game.run(2)
    assert all(receipts(game).values())
    assert keys(game) == {"meshes": {"k"}, "buffers": set(), "lights": set()}


def test_write_replaces_append_adds_and_a_new_buffer_is_empty(tmp_path):
    data = "{ positions = {{0,0,0},{1,0,0},{0,1,0}}, indices = {0, 1, 2} }"
    game = scripted(
        tmp_path,
        f'sdk.graphics.mesh_buffer("b") sdk.graphics.mesh_buffer_write("b", {data})',
        f'sdk.graphics.mesh_buffer_append("b", {data})',
        f'sdk.graphics.mesh_buffer_write("b", {data})',
        'sdk.graphics.mesh_buffer("b")',
    )
    sizes = []
    for _ in range(4):
        game.step()
        sizes.append(game.describe("demo")["buffers"]["b"]["vertices"])
    assert sizes == [3, 6, 3, 0]


def test_vertices_without_colours_or_uvs_get_the_defaults(tmp_path):
    game = scripted(
        tmp_path,
        'sdk.graphics.mesh_buffer("b")'
        'sdk.graphics.mesh_buffer_append("b", { positions = {{0,0,0}}, uvs = {{2, 3}} })'
        'sdk.graphics.mesh_buffer_append("b", { positions = {{0,0,0}}, colors = {{0,0,0,0.5}} })',
    )
    game.step()
    buffer = game.system(Effects).buffers.of("demo")["b"]
    assert (buffer.colors, buffer.uvs) == ([1, 1, 1, 1, 0, 0, 0, 0.5], [2, 3, 0, 0])


def test_a_buffer_can_show_a_capture_that_is_asked_for_after_it(tmp_path):
    game = scripted(
        tmp_path,
        'sdk.graphics.mesh_buffer("screen", { capture = "eye" })'
        'sdk.camera.capture("eye", { position = {0, 0, 0}, look_at = {0, 0, 1} })',
        'sdk.camera.clear_capture("eye")',
    )
    game.run(1)
    assert game.describe("demo")["buffers"]["screen"]["capture"] == "eye"
    game.run(1)
    assert game.describe("demo")["captures"] == {}
