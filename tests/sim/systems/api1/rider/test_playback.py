"""How the game plays a rider's clips."""

import json
import math

import numpy as np
import pytest

from skatemod.game.errors import Refusal
from skatemod.game.formats.rider import clips_of, read_clips
from skatemod.game.rider.bones import BONES
from skatemod.game.rider.skeleton import STAND_IN
from skatemod.importers.rider.run import import_rider
from skatemod.sim.systems.api1.rider.clips import Motion, base_clip
from skatemod.sim.systems.api1.rider.playback import RiderPlayback
from skatemod.sim.systems.api1.vehicles.host import VehicleHost
from support.characters import Character, bone_vectors, matrix, places, turn
from support.karts import RIDER_SLOTS, kart_definition, kart_files, write_kart_mod
from support.mods import write_mod
from support.sim import start_session

DRIVER = """
local tick = 0
return { on_fixed_update = function()
  tick = tick + 1
  if tick == 1 then sdk.vehicle.spawn("kart", "vehicle.json", { 2, 0.6, 0 }, 0) end
  if tick == 20 then sdk.vehicle.enter("kart") end
  local function down(key) return sdk.input.down(key) and 1 or 0 end
  if tick > 1 then
    sdk.vehicle.control("kart", { steering = down("KeyA") - down("KeyD"), brake = down("Space") })
  end
  if sdk.input.down("KeyX") then sdk.vehicle.exit("kart") end
end }
"""
HIPS = STAND_IN.index["HIPS"]
HEIGHTS = {"enter": 1.0, "drive": 0.0, "steer_left": 0.5, "steer_right": -0.25, "exit": 2.0}
EVERY_SLOT = {"file": "r.json"} | {
    s: s for s in ("enter", "exit", "drive", "idle", "reverse", "brake")
}


def one_bone(name="root", m0=1):
    frames = [[[m0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1]] for x in (0, 1)]
    file = {"version": 1, "bone_names": [name], "clips": {"move": {"fps": 1, "frames": frames}}}
    return clips_of(read_clips(json.dumps(file).encode(), "rider.json", ["root"]))["move"]


def test_the_games_own_playback_test():
    clip = one_bone()
    motion = Motion(clip.fps, clip.frames.reshape(2, 1, 4, 4).swapaxes(-1, -2))

    assert (clip.duration, motion.duration) == (2, 2)
    assert [motion.at(seconds, False)[0, 0, 3] for seconds in (0.5, 3)] == [0.5, 1]
    assert [motion.at(seconds, True)[0, 0, 3] for seconds in (2, 1.75)] == [0, 0.25]
    for fault in ({"name": "other"}, {"m0": 0}):
        with pytest.raises(Refusal):
            one_bone(**fault)


def test_a_slot_that_names_no_clip_stops_the_mod(tmp_path):
    session = start_session(
        [write_kart_mod(tmp_path, DRIVER, animations=RIDER_SLOTS | {"idle": "x"})]
    )

    session.run(2)

    assert not session.host.describe("demo")["running"]


def test_frames_blend_by_scale_rotation_and_translation():
    poses = np.array(
        [[matrix(turn("y", 0), (0, 0, 0), 0.9)], [matrix(turn("y", 90), (2, 0, 0), 1.1)]]
    )

    quarter = Motion(1, poses).at(0.25, False)[0]

    assert quarter == pytest.approx(matrix(turn("y", 22.5), (0.5, 0, 0), 0.95))


@pytest.mark.parametrize(
    ("phase", "brake", "speed", "slot"),
    [
        ("entering", 1, 0, "enter"),
        ("exiting", 1, 0, "exit"),
        ("driving", 0.21, -5, "brake"),
        ("driving", 0.2, -0.51, "reverse"),
        ("driving", 0, -0.5, "idle"),
        ("driving", 0, 0.5, "idle"),
        ("driving", 0, 0.51, "drive"),
    ],
)
def test_clip_choice_and_its_fallback(phase, brake, speed, slot):
    def choice(slots):
        return base_clip(kart_definition(animations=slots).animations, phase, brake, speed)

    assert choice(EVERY_SLOT) == slot
    assert choice({"file": "r.json", "drive": "drive"}) == "drive"
    assert choice({"file": "r.json"}) is None


class Ride:
    """Each clip holds the hips at a height of its own."""

    def __init__(self, folder, **slots):
        clips = {}
        for name, height in HEIGHTS.items():
            pose = matrix(turn("x", 0), (0, height - 0.97, 0)) @ STAND_IN.rest
            clips[name] = {
                "fps": 2,
                "frames": STAND_IN.to_clip(np.array([pose] * 2), BONES).tolist(),
            }
        files = kart_files(animations=RIDER_SLOTS | slots)
        files["rider.json"] = {"version": 1, "bone_names": BONES, "clips": clips}
        self.session = start_session([write_mod(folder, DRIVER, api=1, files=files)])
        self.game = self.session.host
        self.playback = RiderPlayback(self.game)

    def height_after(self, ticks):
        self.session.run(ticks)
        seat = self.game.system(VehicleHost).seat.hosted.seating().pose[0]
        return self.playback.joints()[HIPS, 1, 3] - seat[1]

    def run_until(self, clip):
        for _ in range(200):
            self.session.run(1)
            if self.playback.clip == clip:
                return
        raise AssertionError(f"{clip} never played")


def test_a_new_phase_eases_in_over_four_tenths_of_a_second(tmp_path):
    ride = Ride(tmp_path)
    ride.run_until("drive")

    heights = [ride.height_after(1) for _ in range(25)]

    t = np.minimum(np.arange(2, 27) / 24, 1)
    assert heights == pytest.approx(1 - (3 * t**2 - 2 * t**3), abs=0.003)


@pytest.mark.parametrize(
    ("key", "slots", "full"),
    [("KeyA", {}, 0.5), ("KeyD", {}, -0.25), ("KeyA", {"steer_left": None}, 0)],
    ids=["left", "right", "unset"],
)
def test_steering_blends_in_smoothly(tmp_path, key, slots, full):
    ride = Ride(tmp_path, **slots)
    ride.session.run(120)

    ride.game.input.hold(key)
    heights = [ride.height_after(1) for _ in range(10)]

    expected = [full * (1 - math.exp(-12 * tick / 60)) for tick in range(1, 11)]
    assert heights == pytest.approx(expected, abs=0.002)


def test_a_change_of_base_clip_cuts(tmp_path):
    ride = Ride(tmp_path, brake="exit")
    assert ride.height_after(120) == pytest.approx(0, abs=0.002)

    ride.game.input.hold("Space")

    assert ride.height_after(1) == pytest.approx(2, abs=0.002)


def test_the_way_back_to_skating_takes_half_a_second(tmp_path):
    ride = Ride(tmp_path)
    ride.session.run(120)
    ride.game.input.hold("KeyX")
    ride.run_until("exit")
    ride.run_until(None)

    ride.session.run(27)
    assert ride.playback.joints()[HIPS, 1, 3] == pytest.approx(0.97, abs=0.2)
    ride.session.run(3)
    assert ride.playback.joints() is None


def test_after_an_ejection_the_blend_is_over_in_twelve_hundredths(tmp_path):
    lua = DRIVER.replace("{ steering", '{ throttle = 1 - down("Space"), steering')
    safety = {"enabled": True}
    session = start_session(
        [write_kart_mod(tmp_path, lua, animations=RIDER_SLOTS, rider_safety=safety)]
    )
    game, playback, shown = session.host, RiderPlayback(session.host), []
    session.run(230)

    game.input.hold("Space")  # which makes this kart somersault
    for _ in range(120):
        session.run(1)
        if any(event.name == "vehicle_bailed" for event in game.journal.events):
            shown.append(playback.joints() is not None)

    assert shown[:9] == [True] * 7 + [False] * 2


def test_with_no_clip_the_rider_is_hidden(tmp_path):
    session = start_session([write_kart_mod(tmp_path, DRIVER)])
    playback = RiderPlayback(session.host)

    session.run(25)

    assert session.host.describe("demo")["vehicles"]["kart"]["occupied"]
    assert playback.joints() is None


def test_a_blend_from_standing_keeps_its_shape_whatever_the_bones_axes(tmp_path):
    mod = write_kart_mod(tmp_path / "mod", DRIVER)
    skater = Character(str, axes=4)
    import_rider(None, mod, reference=skater.save(tmp_path / "skater.glb"))
    session = start_session([mod])
    playback = RiderPlayback(session.host)

    session.run(31)

    joints = dict(zip(BONES, playback.joints(), strict=True))
    found, rest = (np.linalg.norm(bone_vectors(j), axis=-1) for j in (joints, skater.world({})))
    assert found == pytest.approx(rest, abs=0.01)
    at = places(joints)
    assert at["HEAD"][1] - at["LEFTFOOT"][1] > 1.3
