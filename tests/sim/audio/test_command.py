import wave

import pytest

from skatemod.sim.audio.recording import recording_audio
from support.mods import write_mod
from support.sound import tone

HUM = """return { on_load = function()
  sdk.audio.play("a", {path="tone.wav", loop=true, native=false})
end }"""


@pytest.fixture
def mod(tmp_path):
    return write_mod(tmp_path / "mod", HUM, files={"tone.wav": tone()})


def test_the_file_is_as_long_as_the_run_and_replaces_an_earlier_recording(cli, mod, tmp_path):
    path = tmp_path / "sounds é" / "run.wav"
    assert f"Wrote {path}: 0.50 s, peak" in cli("sim", mod, "--ticks", 30, "--audio", path).out
    arguments = ("sim", mod, "--ticks", 61, "--fps", 25, "--format", "json")
    report = cli(*arguments, "--audio", path).json
    with wave.open(str(path)) as sound:
        assert sound.getparams()[:4] == (2, 2, 48_000, 61 * 800)
        assert len(sound.readframes(10**6)) == 61 * 800 * 4
    assert report["audio"] == {
        "seconds": 61 / 60,
        "peak": pytest.approx(0.375, abs=0.01),
        "clipped": 0,
    }
    assert report["digest"] == cli(*arguments).json["digest"]
    assert [each.name for each in path.parent.iterdir()] == ["run.wav"]


def test_a_recording_inside_the_mod_gets_a_note(cli, mod):
    assert "one of the files of demo" in cli("sim", mod, "--ticks", 2, "--audio", mod / "a.wav").out


@pytest.mark.parametrize(
    ("name", "ticks", "complaint"),
    [
        ("tone.wav", 1, "is not a sound recording"),
        ("main.lua", 1, "ends in .wav"),
        ("main.lua/run.wav", 1, "cannot write"),
        ("run.wav", 2_000_000, "cannot hold 2,000,000 ticks"),
    ],
)
def test_a_bad_request_changes_nothing(cli, mod, name, ticks, complaint):
    before = {path: path.read_bytes() for path in mod.iterdir()}
    outcome = cli("sim", mod, "--ticks", ticks, "--audio", mod / name)
    assert (outcome.code, complaint in outcome.err) == (2, True)
    assert {path: path.read_bytes() for path in mod.iterdir()} == before


def test_an_interrupted_run_leaves_no_file(tmp_path):
    with pytest.raises(KeyboardInterrupt), recording_audio(tmp_path / "a.wav", 1) as (recorder,):
        recorder.scratch.write_bytes(b"half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())
