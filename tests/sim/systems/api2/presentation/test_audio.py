import pytest

from skatemod.sim.systems.api2.presentation.audio import Audio
from support.scripted import scripted, silence

FILES = {"a.wav": silence(8000)}  # one second


def play(options=""):
    return f'sdk.audio.play("v", {{ path = "a.wav", {options} }})'


def voice(game):
    return game.describe("demo")["voices"].get("v")


@pytest.mark.parametrize("fps", [30, 60, 240])
@pytest.mark.parametrize(("pitch", "ticks"), [(1, 60), (2, 30), (0.5, 120)])
def test_pitch_sets_how_long_a_voice_holds_its_slot(tmp_path, pitch, ticks, fps):
    game = scripted(tmp_path, play(f"pitch = {pitch}"), files=FILES, fps=fps)
    game.run(ticks - 2)
    assert voice(game)
    game.run(4)
    assert voice(game) is None


def test_a_loop_wraps_and_playing_again_restarts_it(tmp_path):
    game = scripted(tmp_path, play("loop = true"), *[""] * 89, play(), files=FILES)
    game.run(90)
    assert voice(game)["playhead"] == pytest.approx(0.5, abs=1e-3)
    game.step()
    assert voice(game)["playhead"] == pytest.approx(1 / 60)


def test_a_pause_of_the_voice_or_of_the_game_holds_its_place(tmp_path):
    resume = 'sdk.audio.update("v", { paused = false })'
    game = scripted(tmp_path, play("paused = true"), "", resume, files=FILES)
    game.run(2)
    assert voice(game)["playhead"] == 0
    game.run(6)
    game.paused = True
    game.run(100)
    assert voice(game)["playhead"] == pytest.approx(0.1)


def test_a_fade_in_is_linear(tmp_path):
    game = scripted(tmp_path, play("fade_in = 0.5, volume = 0.8"), files=FILES)
    game.run(15)
    assert voice(game)["gain"] == pytest.approx(0.4, abs=1e-3)


def test_a_fade_out_ignores_updates_and_a_second_fade(tmp_path):
    game = scripted(
        tmp_path,
        play("loop = true, fade_in = 0"),
        'sdk.audio.stop("v", 0.5)',
        'sdk.audio.stop("v", 2) sdk.audio.update("v", { volume = 0.1 })',
        files=FILES,
    )
    game.run(16)
    assert voice(game)["gain"] == pytest.approx(0.5, abs=1e-3)
    game.run(16)
    assert voice(game) is None


@pytest.mark.parametrize(
    "stop", ['sdk.audio.stop("v", 0)', "sdk.audio.stop_all()", 'sdk.physics.remove("b") box("b")']
)
def test_a_voice_ends_at_once_and_its_clip_stays(tmp_path, stop):
    game = scripted(tmp_path, 'box("b")' + play('body = "b"'), stop, files=FILES)
    game.run(2)
    assert (voice(game), game.describe("demo")["clips"]) == (None, ["a.wav"])


@pytest.mark.parametrize(("bound", "place"), [('body = "b",', (0, 6, 10)), ("", (7, 1, 0))])
def test_a_position_moves_only_a_voice_without_a_body(tmp_path, bound, place):
    game = scripted(
        tmp_path,
        'box("b", {0, 5, 10})' + play(bound + "offset = {0, 1, 0}"),
        'sdk.audio.update("v", { position = {7, 0, 0} })',
        files=FILES,
    )
    game.run(2)
    assert voice(game)["position"] == place


def test_a_listener_sees_every_frame_before_the_playhead_moves(tmp_path):
    game = scripted(tmp_path, "", play(), files=FILES)
    frames = []
    game.system(Audio).on_frame.append(
        lambda dt, voices: frames.append([v.playhead for v in voices])
    )
    game.run(3)
    assert frames == [[], [0], [pytest.approx(1 / 60)]]
