import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skatemod.reports.replay.keys import ramps
from skatemod.sim.recording import recorder
from skatemod.sim.recording import replay as recordings
from skatemod.sim.recording.frame import MeshBuffer, ModelFile
from skatemod.sim.recording.tracks import Peaks, Samples, Track
from skatemod.sim.run.job import SimJob, run_job
from skatemod.sim.run.timeline import Timeline
from skatemod.sim.systems.skater.player import Player
from skatemod.templates.scaffold import create_mod
from support.karts import RIDER_SLOTS, write_kart_mod
from support.mods import write_mod
from support.replays import DRIVE, at_ticks, recording
from support.sim import start_session


@given(st.lists(st.integers(0, 2), min_size=1, max_size=200), st.integers(50, 2000))
def test_a_thinned_track_still_has_the_true_value_at_each_of_its_samples(values, max_bytes):
    samples = Samples(max_bytes)
    track = Track(samples)
    for tick, value in enumerate(values):
        if tick % samples.stride == 0:
            samples.tick = tick
            track.put((value,))
            samples.thin_if_full()

    keys = ramps(track, samples.stride)

    ticks = range(0, len(values), samples.stride)
    assert np.interp(ticks, keys.ticks, keys.values[:, 0]).tolist() == values[:: samples.stride]


def test_a_spike_of_one_tick_outlives_the_thinning_of_a_budget():
    peaks = Peaks()
    for tick in range(50_000):
        peaks.note(tick, 900 if tick == 1235 else 1)

    assert len(peaks.values) <= 4096
    assert [n for n, value in enumerate(peaks.values) if value > 1] == [1235 // peaks.width]


@pytest.mark.parametrize("api", [1, 2])
def test_recording_does_not_change_the_run(tmp_path, api):
    if api == 1:
        write_kart_mod(tmp_path, DRIVE, animations=RIDER_SLOTS)
    else:
        create_mod(tmp_path, "sandbox")
    plain, (watched, _) = start_session([tmp_path]), recording(tmp_path)

    plain.run(150)
    watched.run(150)

    assert watched.journal.digest == plain.journal.digest
    assert watched.journal.approximated == plain.journal.approximated
    assert not plain.journal.errors


def test_a_long_run_stays_within_its_size_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "MAX_MOTION_BYTES", 30_000)
    session, tape = recording(write_kart_mod(tmp_path, DRIVE))

    session.run(1001)
    replay = pickle.loads(pickle.dumps(tape.finish()))

    samples = replay.run.samples
    assert samples.used < 31_000
    assert replay.notes == [
        f"Motion was sampled every {samples.stride} ticks, to keep the file small."
    ]
    kart = next(actor for actor in replay.run.actors.values() if actor.name == "kart")
    keys = ramps(kart.tracks["pose"], samples.stride)
    assert keys.ticks[-1] == 1001
    end = session.host.describe("demo")["vehicles"]["kart"]["position"]
    assert keys.values[-1, :3] == pytest.approx(end)


def test_endless_new_keys_and_rewritten_buffers_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(recordings, "MAX_ACTORS", 700)
    lua = """
    local n = 0
    return { on_load = function() sdk.graphics.mesh_buffer("ribbon") end,
    on_fixed_update = function()
      n = n + 1
      sdk.graphics.mesh_buffer_write("ribbon", {
        positions = { { 0, 0, 0 }, { n, 0, 0 }, { 0, 1, 0 } }, indices = { 0, 1, 2 } })
      if n > 1000 then
        sdk.graphics.remove("shot" .. n - 1)
        sdk.graphics.mesh("shot" .. n)
      end
    end }"""
    session, tape = recording(write_mod(tmp_path, lua))

    session.run(1500)
    replay = tape.finish()

    assert not session.journal.errors
    assert len(replay.run.actors) == 700
    assert (
        300 < sum(isinstance(actor.look, MeshBuffer) for actor in replay.run.actors.values()) < 450
    )
    assert "shows only the first" in replay.notes[0]


def test_the_budget_is_kept_for_each_tick(tmp_path):
    lua = at_ticks(t7="for i = 1, 50000 do end for i = 1, 30 do sdk.log('x') end")
    session, tape = recording(write_mod(tmp_path, lua))

    session.run(10)
    use = tape.finish().budgets["demo"]

    assert use.commands.values == [0] * 7 + [30, 0, 0, 0]
    assert [tick for tick, spent in enumerate(use.instructions.values) if spent > 40_000] == [7]


def test_contact_points_are_where_a_resting_box_meets_the_ground(tmp_path):
    spawn = """sdk.physics.spawn("box", { position = { 5, 0.6, 0 }, body_type = "dynamic",
      shape = { type = "box", half_extents = { 1, 0.5, 2 } } })"""
    session, tape = recording(write_mod(tmp_path, at_ticks(t1=spawn)))

    session.run(60)
    box = next(actor for actor in tape.finish().run.actors.values() if actor.name == "box")

    first, *_, last = (np.frombuffer(v, "f4").reshape(-1, 3) for v in box.tracks["touches"].values)
    assert len(first) == 0
    assert len(last) >= 3
    assert last[:, 1] == pytest.approx(-0.5, abs=0.02)


def test_each_trial_shows_its_own_mods_model_with_turning_wheels(tmp_path):
    for name in ("a", "b"):
        create_mod(tmp_path / name, "kart")
    mods = (tmp_path / "a", tmp_path / "b")
    work = SimJob(mods, Timeline(1), inclines=(20,), recordings=(recorder.ReplayRecorder(),))

    result, (replay,) = run_job(work)

    assert [recording.name for recording in replay.trials] == [
        trial.name for trial in result.trials
    ]
    models = [
        a for t in replay.trials for a in t.scene.actors.values() if isinstance(a.look, ModelFile)
    ]
    assert [model.look.mod for model in models] == ["a"] * 6 + ["b"] * 6
    accelerate = replay.trials[1]
    travelled = ramps(accelerate.chassis.tracks["pose"], 1).values[-1, 2]
    assert travelled == pytest.approx(result.trials[1].figures["distance"], abs=0.3)
    wheel = accelerate.definition.wheels[0]
    spin = ramps(models[1].wheels[wheel.node], 1).values[-1, 2]
    assert spin * wheel.radius == pytest.approx(travelled, rel=0.05)


def test_a_guests_bail_is_recorded_and_its_impacts_are_contacts(tmp_path):
    session, tape = recording(write_mod(tmp_path, "return {}"), peers=2)
    session.games["2"].system(Player).eject((3.0, 2.0, 0.0), 0.0, (0.0, 0.0, 6.0), (0.0, 0.0, 0.0))

    session.run(60)

    limbs = [actor for actor in tape.finish().run.actors.values() if actor.name == "HIPS"]
    assert [limb.peer for limb in limbs] == ["2"]
    first = session.journal.contacts[0]
    assert (first.phase, first.a, first.peer) == ("begin", "ground", "2")
    assert first.b.startswith("player ")
    assert first.closing_speed == pytest.approx((2 * 9.81 * 2) ** 0.5, rel=0.1)
