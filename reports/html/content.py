"""All that the page shows, as data."""

from typing import NamedTuple

from msgspec import Raw

from ...base.gltf.scene import Json
from ...game.builds import (
    BUILDS,
    COMMANDS_PER_CALLBACK,
    INSTRUCTIONS_PER_UNIT,
    TICKS_PER_SECOND,
    Build,
)
from ...sim.recording.replay import BudgetUse, Replay, SceneRecording, TrialRecording
from ...sim.run.result import SimResult
from ...sim.trials.result import TrialResult
from ..replay.scenery import Scenery
from ..terminal import count, plain
from ..text.sim import place_text
from ..text.trials import figures_text, verdict
from .geometry import Geometry, differences
from .lists import journal_lists, lines, trial_lists
from .trial_views import profiles

_TONES = {"FAIL": "bad", "warn": "warn", "pass": "good"}
_PROFILE_ROWS = 25


class Failure(NamedTuple):
    """A failed test or a finding, which the page is about."""

    title: str
    message: str


def title_of(result: SimResult, replay: Replay | None) -> str:
    names = replay.names.values() if replay else [error["mod"] for error in result.errors[:1]]
    return plain(" + ".join(names)) or "Mod"


def page_content(
    result: SimResult, replay: Replay | None, failure: Failure | None, geometry: Geometry
) -> Json:
    """The page's data. Its meshes go into `geometry`."""
    seconds = f"{result.ticks / TICKS_PER_SECOND:,.1f} s"
    facts = [result.game, result.engine, f"{count(result.ticks, 'tick')} · {seconds}"]
    facts.append(result.digest and f"digest {result.digest[:8]}")
    content: Json = {
        "title": title_of(result, replay),
        "ok": result.ok and failure is None,
        "facts": [fact for fact in facts if fact],
        "failure": failure and {"title": plain(failure.title), "message": lines(failure.message)},
        "ticksPerSecond": TICKS_PER_SECOND,
        "profile": _profile(result),
        "approximated": result.approximated,
    }
    if replay is None or result.game is None:
        content |= {"run": {"ticks": 0, "nodes": []}, "trials": [], "notes": []}
    else:
        content |= _recorded(result, replay, BUILDS[result.game], geometry)
    content["run"] |= {"lists": journal_lists(result), "traces": _traces(result)}
    return content


def _recorded(result: SimResult, replay: Replay, build: Build, geometry: Geometry) -> Json:
    scenery = Scenery(replay.files)

    def scene(recording: SceneRecording) -> Json:
        return {"ticks": recording.ticks, "nodes": geometry.nodes(scenery.build(recording))}

    run = scene(replay.run) | {"hud": _hud(replay), "budgets": _budgets(replay.budgets, build)}
    recordings = iter(replay.trials)
    trials = []
    for trial in result.trials:
        recording = next(
            t for t in recordings if (t.vehicle, t.name) == (trial.vehicle, trial.name)
        )
        trials.append(scene(recording.scene) | _trial(trial, recording))
    return {"run": run, "trials": trials, "notes": list(map(plain, replay.notes + scenery.notes))}


def _trial(trial: TrialResult, recording: TrialRecording) -> Json:
    word, figures = verdict(trial)[0], figures_text(trial.name, trial.figures)
    return {
        "vehicle": plain(trial.vehicle),
        "name": trial.name,
        "verdict": word.lower(),
        "tone": _TONES[word],
        "figures": figures,
        "lists": trial_lists(trial, recording, figures),
        "findings": [{"message": f.message, "help": f.help} for f in trial.findings],
        "profiles": profiles(recording),
    }


def _hud(replay: Replay) -> list[Json]:
    return [
        {"peer": peer, "kind": kind, "ticks": differences(track.ticks)}
        | {"values": list(map(Raw, track.values))}
        for (peer, kind, _, _), track in sorted(replay.hud.tracks.items(), key=lambda item: item[0])
    ]


def _budgets(budgets: dict[str, BudgetUse], build: Build) -> list[Json]:
    instructions = build.instruction_units * INSTRUCTIONS_PER_UNIT
    limits = (instructions, COMMANDS_PER_CALLBACK, build.memory_bytes)

    def series(use: BudgetUse) -> list[Json]:
        return [
            {"name": name, "limit": limit, "width": peaks.width, "values": peaks.values}
            for name, peaks, limit in zip(use._fields, use, limits, strict=True)
        ]

    return [{"mod": mod, "uses": series(use)} for mod, use in budgets.items()]


def _traces(result: SimResult) -> list[Json]:
    return [
        {
            "expression": plain(expression),
            "ticks": differences([change["tick"] for change in changes]),
            "values": [change["value"] for change in changes],
        }
        for expression, changes in getattr(result, "traces", {}).items()
    ]


def _profile(result: SimResult) -> Json | None:
    profile = getattr(result, "profile", None)
    if not profile:
        return None

    def placed(rows: list[Json]) -> list[Json]:
        def place(row: Json) -> str:
            mod = row.get("mod") if len(result.mods) > 1 else None
            return plain(" · ".join(filter(None, [row.get("name"), mod, place_text(row)])))

        return [row | {"place": place(row)} for row in rows[:_PROFILE_ROWS]]

    functions, worst = profile["functions"], profile["worst"]
    return {
        "functions": placed(functions),
        "left": max(len(functions) - _PROFILE_ROWS, 0),
        "worst": worst and worst | {"lines": placed(worst["lines"])},
    }
