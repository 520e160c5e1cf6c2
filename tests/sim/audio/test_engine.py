import math

import numpy as np
import pytest

from skatemod.sim.audio.engine import EngineSynth
from support.karts import REFERENCE_KART, kart_files
from support.sim import play
from support.sound import Listening, pitch_hz

DRIVER = """
local ticks = 0
return { on_fixed_update = function()
  ticks = ticks + 1
  if ticks == 1 then sdk.vehicle.spawn("kart", "vehicle.json", {2, 0.7, 0}, 0) end
  if ticks == 30 then sdk.vehicle.enter("kart") end
  if ticks > 1 then sdk.vehicle.control("kart", {throttle = ticks > 60 and %s or 0, brake = %s}) end
  if sdk.input.down("KeyX") then sdk.vehicle.exit("kart") end
end }
"""
SOUND = {"enabled": True, "volume": 0.5, "idle_pitch": 0.8, "max_pitch": 2.8}


def drive(folder, throttle, fps=60, brake=0, **fields):
    files = kart_files(**{"engine_audio": SOUND, **fields})
    game = play(folder, DRIVER % (throttle, brake), api=1, files=files, fps=fps)
    return game, Listening(game)


def test_first_samples_and_bounds():
    samples = EngineSynth().play(48_000)
    assert samples[:4] == pytest.approx([0.003799, 0.024682, 0.034226, 0.039354], abs=5e-7)
    assert np.abs(samples).max() < 0.8
    assert np.abs(np.diff(samples)).max() < 0.1
    assert np.square(samples).sum() > 100


def test_the_spectrum_is_four_harmonics_over_low_passed_noise():
    """Measured from the sound alone. A second holds 80 whole periods, so bins are hertz."""
    spectrum = np.fft.rfft(EngineSynth().play(48_000))

    harmonics = 2 * np.abs(spectrum[80:481:80]) / 48_000
    assert harmonics / 0.65 == pytest.approx([0.48, 0.24, 0.12, 0, 0.06, 0], abs=0.003)
    spectrum[80:481:80] = 0
    # Uniform noise has the variance 1/3, and a one-pole filter passes a / (2 - a) of that.
    noise = 0.65 * 0.18 * math.sqrt(0.12 / (2 - 0.12) / 3)
    assert np.fft.irfft(spectrum).std() == pytest.approx(noise, rel=0.03)


def test_blocks_equal_the_recurrence_sample_by_sample():
    """This repeats the formula on purpose: it tests the vectorising, not the sound."""
    state, smoothed, expected = 17, 0.0, []
    for n in range(1, 12_001):
        state = (1664525 * state + 1013904223) % 2**32
        smoothed += 0.12 * (2 * state / (2**32 - 1) - 1 - smoothed)
        p = math.tau * n / 600
        tone = sum(a * math.sin(k * p) for k, a in ((1, 0.48), (2, 0.24), (3, 0.12), (5, 0.06)))
        expected.append(0.65 * (tone + 0.18 * smoothed))
    synth = EngineSynth()
    assert np.concatenate([synth.play(800) for _ in range(15)]) == pytest.approx(expected, abs=1e-9)


def test_resampling_has_no_seam_between_frames():
    synth = EngineSynth()
    pieces = np.concatenate([synth.play(333, 1.37) for _ in range(30)])
    assert pieces == pytest.approx(EngineSynth().play(9990, 1.37), abs=1e-9)


def pace_at_rest(game):
    """A kart that has fallen asleep reports a false speed, in the game too, and that is heard."""
    pace = abs(game.describe("demo")["vehicles"]["kart"]["speed"]) / REFERENCE_KART["max_speed"]
    assert pace < 0.03
    return pace


@pytest.mark.parametrize(
    ("throttle", "hz", "gain"),
    [(0, 64, 0.11), (0.5, 92, 0.2725), (1, 120, 0.435), (-1, 120, 0.435)],
)
def test_pitch_and_loudness_follow_the_throttle(tmp_path, throttle, hz, gain):
    """The figures are for a standing kart. Top speed would add 104 Hz and a gain of 0.065."""
    game, listening = drive(tmp_path, throttle, brake=1, engine_force=0)
    game.run(200)
    heard, pace = listening.samples()[-48_000:, 0], pace_at_rest(game)
    assert pitch_hz(heard) == pytest.approx(hz + 104 * pace, rel=0.003)
    level = heard.std() / EngineSynth().play(48_000).std()
    assert level == pytest.approx(gain + 0.065 * pace, rel=0.02)


def test_pitch_follows_the_speed(tmp_path):
    game, listening = drive(tmp_path, 1, max_speed=6)
    game.run(400)
    pace = min(game.describe("demo")["vehicles"]["kart"]["speed"] / 6, 1)
    assert pace > 0.95
    expected = 80 * (0.8 + 2 * (0.65 * pace + 0.35))
    assert pitch_hz(listening.samples()[-48_000:, 0]) == pytest.approx(expected, rel=0.01)


def test_it_sounds_only_while_the_player_is_aboard_and_not_paused(tmp_path):
    game, listening = drive(tmp_path, 0)

    def level_after(ticks):
        game.run(ticks)
        return np.abs(listening.samples()[-800:]).max()

    assert level_after(29) == 0
    assert level_after(40) > 0.03
    game.paused = True
    assert level_after(50) < 1e-4
    game.paused = False
    assert level_after(30) > 0.03
    game.input.hold("KeyX")
    assert 0 < level_after(8) < 0.03
    assert level_after(30) == 0


def test_a_disabled_engine_is_silent(tmp_path):
    game, listening = drive(tmp_path, 1, engine_audio={"enabled": False})
    game.run(90)
    assert not listening.samples().any()


@pytest.mark.parametrize("fps", [24, 144])
def test_the_frame_rate_changes_neither_length_nor_pitch(tmp_path, fps):
    game, listening = drive(tmp_path, 1, fps, brake=1, engine_force=0)
    game.run(180)
    assert len(listening.samples()) == 3 * 48_000
    expected = 80 * (0.8 + 2 * (0.65 * pace_at_rest(game) + 0.35))
    assert pitch_hz(listening.samples()[-48_000:, 0]) == pytest.approx(expected, rel=0.003)
