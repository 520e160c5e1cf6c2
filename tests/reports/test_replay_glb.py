import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from skatemod.base.geometry.shapes import Box, Capsule, Hull, Sphere, shape_bounds
from skatemod.game.rider.skeleton import BODY, STAND_IN
from skatemod.reports.replay.node import paint
from skatemod.reports.replay.solids import draw_solids
from skatemod.sim.physics.specs import ColliderSpec
from skatemod.sim.systems.api1.rider.playback import RiderPlayback
from skatemod.sim.systems.api1.vehicles.host import VehicleHost
from skatemod.sim.systems.skater.player import Player
from skatemod.templates.scaffold import create_mod, template_names
from skatemod.testing.game.staging import Staging
from support.karts import RIDER_SLOTS, kart_files, write_kart_mod
from support.khronos import validator_errors
from support.mods import write_mod
from support.replays import DRIVE, GREEN_PNG, Animation, at_ticks, green_sign, recording

QUARTER_TURN_Y = [0, 0.5**0.5, 0, 0.5**0.5]


def animate(folder, ticks, **options):
    session, tape = recording(folder, **options)
    session.run(ticks)
    assert session.journal.errors == []
    return Animation(folder / "run.glb", tape.finish()), session.host


def test_every_template_gives_a_glb_that_the_khronos_validator_accepts(tmp_path):
    paths = []
    for template in template_names():
        create_mod(tmp_path / template, template)
        session, tape = recording(tmp_path / template, map="park", peers=2)
        for key in ("F10", "F8"):
            session.host.input.hold(key)
        session.run(30)
        paths.append(Animation(tmp_path / f"{template}.glb", tape.finish()).path)

    assert validator_errors(*paths) == []


def test_the_chassis_and_its_wheels_are_where_the_game_draws_them(tmp_path):
    folder = write_kart_mod(tmp_path, DRIVE, model_scale=2, model_offset=[0, 0.1, 0])

    glb, game = animate(folder, 150)

    hosted = game.system(VehicleHost).vehicles["demo", "kart"]
    assert glb.position("kart", 150) == pytest.approx(hosted.pose[0], abs=1e-5)
    assert glb.local(glb.named("kart.glb")[0], 150)[1].tolist() == pytest.approx([0, 2, 0, 0.1])
    wheel, mount = hosted.vehicle.wheel_states()[2], hosted.vehicle.definition.wheels[2].position
    assert wheel.steering > 0.1
    assert wheel.spin > 1
    local = glb.local(glb.named("wheel_fl")[0], 150)
    assert local[1, 3] == pytest.approx(mount[1] - 0.25 + (0.25 - wheel.length) / 2, abs=1e-5)
    turn = Rotation.from_euler("YX", [wheel.steering, -wheel.spin]).as_matrix()
    assert local[:3, :3] == pytest.approx(turn, abs=1e-4)
    assert (glb.shows("kart", 0), glb.shows("kart", 1)) == (False, True)


def test_overrides_are_relative_then_absolute_then_gone_and_the_texture_is_kept(
    tmp_path, assert_valid_glb
):
    lua = at_ticks(
        t1='sdk.graphics.mesh("robot", { path = "arm.glb", position = { 0, 5, 0 } })',
        t5="""sdk.graphics.node_transform("robot", "arm",
          { position = { 0, 2, 0 }, rotation = { 1, 0, 0, 0 }, scale = { 3, 3, 3 } })""",
        t10='sdk.graphics.node_transform("robot", "arm", { relative = false })',
        t15='sdk.graphics.reset_node("robot", "arm")',
        t20='sdk.graphics.set_visible("robot", false)',
    )

    arm = green_sign(name="arm", translation=[1, 0, 0], rotation=QUARTER_TURN_Y)

    glb, _ = animate(write_mod(tmp_path, lua, files={"arm.glb": arm}), 25)

    places = [glb.position("arm", tick).tolist() for tick in (4, 5, 9, 10, 15)]
    assert places == [[1, 5, 0], [1, 7, 0], [1, 7, 0], [0, 7, 0], [1, 5, 0]]
    turn = Rotation.from_quat([1, 0, 0, 0]) * Rotation.from_quat(QUARTER_TURN_Y)
    assert glb.local(glb.named("arm")[0], 5)[:3, :3] == pytest.approx(
        3 * turn.as_matrix(), abs=1e-5
    )
    assert (glb.shows("arm", 19), glb.shows("arm", 20)) == (True, False)
    assert glb.file.images() == [GREEN_PNG]
    assert_valid_glb(glb.path)


def test_buffers_volumes_hulls_and_a_new_map_are_valid_too(tmp_path, assert_valid_glb):
    lua = at_ticks(
        t1="""
        sdk.physics.spawn("gem", { position = { 4, 2, 0 }, body_type = "dynamic", shape = {
          type = "convex", points = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } } })
        sdk.volumes.box("goal", { position = { 0, 1, 9 }, size = { 2, 2, 2 }, visible = true })
        sdk.graphics.mesh_buffer("trail", { body = "gem", texture = "skid.png" })
        sdk.graphics.mesh_buffer("stub")
        sdk.graphics.mesh_buffer_write("stub", { positions = { { 0, 0, 0 } }, indices = { 0 } })
        sdk.graphics.mesh_buffer_append("trail", {
          positions = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, indices = { 0, 1, 2, 0 } })"""
    )
    session, tape = recording(write_mod(tmp_path, lua, files={"skid.png": GREEN_PNG}))

    session.run(10)
    session.change_map("raised")
    session.run(10)
    glb = Animation(tmp_path / "run.glb", tape.finish())

    assert session.journal.errors == []
    for name in ("trail", "goal", "gem"):
        assert (glb.shows(name, 10), glb.shows(name, 11)) == (True, False)
    assert len(glb.named("map")) == 2
    assert glb.position("player", 20)[1] == pytest.approx(68, abs=0.1)
    assert_valid_glb(glb.path)


def test_a_model_that_the_game_cannot_load_is_left_out_with_a_note(tmp_path, assert_valid_glb):
    lua = at_ticks(t1='sdk.graphics.mesh("thing", { path = "broken.glb" })')

    glb, _ = animate(write_mod(tmp_path, lua, files={"broken.glb": b"not a model"}), 3)

    assert [note.partition(":")[0] for note in glb.notes] == ["broken.glb is not drawn"]
    assert_valid_glb(glb.path)


def test_a_bail_swaps_the_standing_skater_for_the_ragdoll(tmp_path):
    session, tape = recording(write_mod(tmp_path))
    session.run(5)

    Staging(session.host).bail(velocity=(0, 2, 4))
    session.run(30)
    glb = Animation(tmp_path / "run.glb", tape.finish())

    assert (glb.shows("skater", 5), glb.shows("skater", 35)) == (True, False)
    parts = session.host.system(Player).shapes()
    assert len(parts) > 10
    for part in parts:
        assert glb.position(part.name, 35) == pytest.approx(part.position, abs=1e-5)


def test_the_rider_follows_the_playback_through_entering_and_steering(tmp_path, assert_valid_glb):
    files = kart_files(animations=RIDER_SLOTS)
    clips = {}
    shifts = {"enter": 0.6, "exit": 0, "drive": 0, "steer_left": 0.3, "steer_right": -0.3}
    for name, shift in shifts.items():
        pose = STAND_IN.rest.copy()
        pose[:, 0, 3] += shift
        clips[name] = {"fps": 30, "frames": [pose.transpose(0, 2, 1).reshape(-1, 16).tolist()] * 9}
    files["rider.json"] = {"version": 1, "bone_names": list(STAND_IN.index), "clips": clips}
    session, tape = recording(write_mod(tmp_path, DRIVE, api=1, files=files))
    playback, expected = RiderPlayback(session.host), {}

    for tick in (45, 65, 85, 140):
        session.run(tick - session.tick)
        expected[tick] = playback.joints()[:, :3, 3]
    glb = Animation(tmp_path / "run.glb", tape.finish())

    assert "not the game's own skater" in glb.notes[0]
    assert (glb.shows("skater", 39), glb.shows("rider", 39)) == (True, False)
    assert (glb.shows("skater", 45), glb.shows("rider", 45)) == (False, True)
    for tick, joints in expected.items():
        for bone in ("LEFTHAND", "RIGHTFOOT", "HEAD"):
            start, end = joints[[STAND_IN.index[BODY[bone]], STAND_IN.index[bone]]]
            capsule = glb.world(glb.named(bone)[0], tick)
            assert capsule[:3, 3] == pytest.approx((start + end) / 2, abs=0.003)
            assert capsule[:3, 1] @ (end - start) > 0.99 * np.linalg.norm(end - start)
    assert_valid_glb(glb.path)


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        (Box((1, 2, 3)), 48),
        (Box((1, 2, 3), 0.1), 47.8),
        (Sphere(2), 32 / 3 * np.pi),
        (Capsule(1, 1), 10 / 3 * np.pi),
        (Hull(((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1))), 1 / 6),
    ],
)
def test_a_drawn_shape_has_the_colliders_size_and_faces_outward(shape, volume):
    surface, outline = draw_solids((ColliderSpec(shape),), paint((1, 1, 1, 1)))

    assert np.linalg.det(surface.positions[surface.triangles]).sum() / 6 == pytest.approx(
        volume, rel=0.05
    )
    for points in (surface.positions, outline):
        assert np.array([points.min(0), points.max(0)]) == pytest.approx(
            np.array(shape_bounds(shape))
        )
