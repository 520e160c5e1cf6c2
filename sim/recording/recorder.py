"""Recording a session, with the budgets of its first host."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..lua.sandbox import Sandbox
from ..run.session import Session
from ..trials.run import TrialHook
from .capture import FrameCapture
from .replay import MAX_ACTORS, MAX_HUD_ELEMENTS, BudgetUse, HudRecording, Replay, SceneRecording
from .tracks import Peaks
from .trials import TrialRecorder

MAX_MOTION_BYTES = 16_000_000
_MAX_HUD_BYTES = 6_000_000


class ReplayRecorder:
    """Records a run's frames, budgets and trials as a `Replay`."""

    def __init__(self, outputs: Sequence[Path] = ()) -> None:
        self._outputs = outputs

    def attach(self, session: Session) -> None:
        game = self._game = session.host
        self._session = session
        self._capture = FrameCapture(session)
        self._scene = SceneRecording(MAX_MOTION_BYTES)
        self._hud = HudRecording(_MAX_HUD_BYTES)
        self._trials = TrialRecorder([run.package for run in game.mods.values()])
        self._budgets = {mod: BudgetUse(Peaks(), Peaks(), Peaks()) for mod in game.mods}
        for run in game.mods.values():
            run.meters.append(partial(self._meter, self._budgets[run.id]))
        game.staged.insert(0, partial(self._sample, 0))  # what loading left, as tick 1 begins
        session.observers.append(self._after_tick)

    def trial_hook(self) -> TrialHook:
        return self._trials.step

    def finish(self) -> Replay:
        game, tick, notes = self._game, self._session.tick, self._capture.ground_notes
        if Sandbox.active is None:  # otherwise a mod is stuck, and its thread has the game
            self._sample(tick)
        self._scene.ticks = tick
        if self._capture.showed_rider:
            notes.append("The rider is a figure on the clips' joints, not the game's own skater.")
        if self._scene.overflowed:
            notes.append(f"The replay shows only the first {MAX_ACTORS:,} things of the run.")
        if self._hud.overflowed:
            notes.append(f"The HUD shows only the first {MAX_HUD_ELEMENTS:,} texts and canvases.")
        for what, samples in (("Motion", self._scene.samples), ("The HUD", self._hud.samples)):
            if samples.stride > 1:
                notes.append(
                    f"{what} was sampled every {samples.stride} ticks, to keep the file small."
                )
        return Replay(
            self._scene,
            self._hud,
            self._budgets,
            {mod: run.package.manifest.name for mod, run in game.mods.items()},
            {mod: run.package.files for mod, run in game.mods.items()},
            self._trials.trials,
            notes,
            [
                (path, mod)
                for path in self._outputs
                for mod, run in game.mods.items()
                if run.package.would_ship(path)
            ],
        )

    def _meter(self, use: BudgetUse, instructions: int, commands: int) -> None:
        tick = self._game.tick
        use.instructions.note(tick, instructions)
        use.commands.note(tick, commands)

    def _after_tick(self) -> None:
        game, tick = self._game, self._session.tick
        for mod in game.running:
            self._budgets[mod].memory.note(game.tick, game.mods[mod].peak_memory)
        scene_due = tick % self._scene.samples.stride == 0
        hud_due = tick % self._hud.samples.stride == 0
        if scene_due or hud_due:
            self._sample(tick, scene_due, hud_due)

    def _sample(self, tick: int, scene: bool = True, hud: bool = True) -> None:
        frame = self._capture.frame(tick, actors=scene)
        if scene:
            self._scene.add(frame)
        if hud:
            self._hud.add(frame)
