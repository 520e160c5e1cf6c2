import numpy as np
import pytest

from support.sim import play, warning_codes
from support.sound import Listening, pitch_hz, tone

SECOND = 48_000


def hear(folder, script, ticks=60, clip=None):
    """`script` holds the Lua to run at each tick."""
    steps = "\n".join(f"if tick == {tick} then {lua} end" for tick, lua in script.items())
    lua = f"local tick = 0 return {{ on_fixed_update = function() tick = tick + 1 {steps} end }}"
    game = play(folder, lua, files={"tone.wav": clip or tone()})
    listening = Listening(game)
    game.run(ticks)
    assert not game.journal.errors
    return game, listening.samples()


def start(options="", key="a", spatial="false"):
    return f'sdk.audio.play("{key}", {{path="tone.wav", fade_in=0, spatial={spatial}, {options}}}) '


def level(samples, start_s, end_s):
    return np.abs(samples[round(start_s * SECOND) : round(end_s * SECOND)]).max()


def test_a_clip_plays_once_from_its_tick_without_a_seam(tmp_path):
    _, heard = hear(tmp_path, {7: start()}, clip=tone(rate=SECOND))
    expected = np.zeros(SECOND)
    expected[4800:28800] = 0.5 * np.sin(2 * np.pi * 400 * np.arange(24_000) / SECOND)
    assert np.abs(heard - expected[:, None]).max() < 2e-4


def test_pitch_changes_the_note_and_the_length(tmp_path):
    _, heard = hear(tmp_path, {1: start("pitch=2, volume=0.5")})
    assert pitch_hz(heard[:12_000, 0]) == pytest.approx(800, abs=1)
    assert level(heard, 0.24, 0.25) == pytest.approx(0.25, abs=0.005)
    assert level(heard, 0.251, 1) == 0


def test_a_loop_wraps_without_a_click(tmp_path):
    _, heard = hear(tmp_path, {1: start("loop=true")}, clip=tone(seconds=0.11, rate=SECOND))
    expected = 0.5 * np.sin(2 * np.pi * 400 * np.arange(SECOND) / SECOND)
    assert np.abs(heard[:, 0] - expected).max() < 3e-4


def test_an_update_changes_a_playing_voice(tmp_path):
    update = 'sdk.audio.update("a", {volume=0.2, pitch=1.5})'
    _, heard = hear(tmp_path, {1: start("loop=true"), 20: update})
    assert pitch_hz(heard[-20_000:, 0]) == pytest.approx(600, abs=1)
    assert level(heard, 0.6, 1) == pytest.approx(0.1, abs=0.002)


def test_a_paused_voice_goes_on_where_it_stopped(tmp_path):
    pause = 'sdk.audio.update("a", {paused=%s})'
    _, heard = hear(tmp_path, {1: start(), 13: pause % "true", 31: pause % "false"})
    assert level(heard, 0.2, 0.5) == 0
    assert level(heard, 0.79, 0.8) > 0.4
    assert level(heard, 0.801, 1) == 0


def test_fades(tmp_path):
    script = {1: start("loop=true, fade_in=0.4"), 31: 'sdk.audio.stop("a", 0.4)'}
    _, heard = hear(tmp_path, script)
    levels = [level(heard, at - 0.01, at) for at in (0.1, 0.2, 0.45, 0.7, 0.8, 0.95)]
    assert levels == pytest.approx([0.125, 0.25, 0.5, 0.25, 0.125, 0], abs=0.003)


def test_a_stereo_clip_keeps_its_channels(tmp_path):
    game, heard = hear(tmp_path, {1: start()}, clip=tone(channels=(1, 0.2)))
    assert np.abs(heard).max(axis=0) == pytest.approx([0.5, 0.1], abs=0.002)
    assert not any("spatial" in text for text in game.journal.approximated)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("position={5,0,0}, native=false", [0.5, 0.25]),
        ("position={-5,0,0}, native=false", [0.25, 0.5]),
        ("position={0,0,20}, native=false", [0.09375, 0.09375]),
        # The game's own mixer leaves the square of what remains of 40 m.
        ("position={5,0,0}", [0.5 * (35 / 40) ** 2, 0.25 * (35 / 40) ** 2]),
    ],
)
def test_a_spatial_voice_is_panned_and_fades_with_distance(tmp_path, options, expected):
    camera = "sdk.camera.set({0,0,0}, {0,0,1}) "
    game, heard = hear(tmp_path, {1: camera + start(options, spatial="true")})
    assert np.abs(heard).max(axis=0) == pytest.approx(expected, abs=0.002)
    assert any("spatial sound" in text for text in game.journal.approximated)


@pytest.mark.parametrize(("volume", "warnings"), [(0.55, []), (0.6, ["audio-clipping"])])
def test_clipping_warns_once_and_names_the_voices(tmp_path, volume, warnings):
    both = start(f"volume={volume}", "horn") + start(f"volume={volume}", "siren")
    game, heard = hear(tmp_path, {10: both}, clip=tone(level=0.9))
    assert warning_codes(game) == warnings
    assert heard.max() > 0.98
    for warning in game.journal.warnings:
        assert (warning.tick, warning.mod) == (10, "demo")
        assert "horn, siren add up to 1.08" in warning.message
