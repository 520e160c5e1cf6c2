"""Recording a mod in the stand-in game, and playing the log back, both in this process."""

from skatemod.project.mod import open_mod
from skatemod.sim.playback.recorder import write_recorder
from skatemod.sim.run.job import summarise
from skatemod.sim.run.opening import open_session
from skatemod.sim.run.request import RunRequest
from support.stand_in_game import game_output


def recording_copy(mod):
    copy = mod.with_name(f"{mod.name}-recording")
    write_recorder(open_mod(mod), copy)
    return copy


def record(mod, **flags):
    """The path of the log."""
    log = mod.with_name(f"{mod.name}.log")
    log.write_text(game_output(recording_copy(mod), **flags)[0], encoding="utf-8")
    return log


def play(mod, log, **flags):
    job = RunRequest(recording=log, **flags).job([mod])
    session = open_session(job.mods, job.game, job.options)
    session.start()
    job.director(session)
    return summarise(session)


def logged(result):
    return [entry["text"] for entry in result.log]
