"""Records a session as its first host sees it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...project.release.names import would_ship
from ..lua.sandbox import Sandbox
from .bodies import Api2Scene
from .cast import MAX_ACTORS, Cast
from .hud import MAX_ELEMENTS, Hud
from .replay import BudgetUse, Replay
from .skaters import Skaters
from .tracks import Peaks
from .trials import TrialFilmer
from .vehicles import Api1Scene

if TYPE_CHECKING:
    from ..core.game import Game
    from ..run.session import Session

MAX_MOTION_BYTES = 16_000_000


class ReplayRecorder:
    """A `sim.job.Recording`. It only reads the game, so the run's digest stays the same."""

    def __init__(self, outputs: Sequence[Path] = ()) -> None:
        self._outputs = outputs

    def attach(self, session: "Session") -> None:
        game = self._game = session.host
        cast = self._cast = Cast(MAX_MOTION_BYTES)
        scene = (Api1Scene if game.build.api == 1 else Api2Scene)(game, cast)
        self._skaters = Skaters(game, cast)
        self._scenes = (scene, self._skaters)
        self._hud = Hud(game)
        self._trials = TrialFilmer([run.package for run in game.mods.values()])
        self._budgets = {mod: BudgetUse(Peaks(), Peaks(), Peaks()) for mod in game.mods}
        for run in game.mods.values():
            run.meters.append(partial(self._meter, self._budgets[run.id]))
        game.staged.insert(0, partial(self._sample, 0))  # what loading left, as tick 1 begins
        game.observers.append(self._after_tick)

    def trial_step(self, *step: Any) -> None:
        self._trials.step(*step)

    def finish(self) -> Replay:
        game, notes = self._game, []
        if Sandbox.active is None:  # otherwise a mod is stuck, and its thread has the game
            self._sample(game.tick)
        self._cast.take.ticks = game.tick
        if self._skaters.showed_rider:
            notes.append("The rider is a figure on the clips' joints, not the game's own skater.")
        if self._cast.overflowed:
            notes.append(f"The replay shows only the first {MAX_ACTORS:,} things of the run.")
        if self._hud.overflowed:
            notes.append(f"The HUD shows only the first {MAX_ELEMENTS:,} texts and canvases.")
        for what, reel in (("Motion", self._cast.take.reel), ("The HUD", self._hud.reel)):
            if reel.stride > 1:
                notes.append(
                    f"{what} was sampled every {reel.stride} ticks, to keep the file small."
                )
        return Replay(
            self._cast.take,
            self._hud.tracks,
            self._budgets,
            {mod: run.package.manifest.name for mod, run in game.mods.items()},
            {mod: run.package.files for mod, run in game.mods.items()},
            self._trials.takes,
            notes,
            [
                (path, mod)
                for path in self._outputs
                for mod, run in game.mods.items()
                if would_ship(run.package, path)
            ],
        )

    def _meter(self, use: BudgetUse, instructions: int, commands: int) -> None:
        tick = self._game.tick
        use.instructions.note(tick, instructions)
        use.commands.note(tick, commands)

    def _after_tick(self, game: "Game") -> None:
        for mod in game.running:
            self._budgets[mod].memory.note(game.tick, game.mods[mod].peak_memory)
        if game.tick % self._cast.take.reel.stride == 0:
            self._sample_scene(game.tick)
        if game.tick % self._hud.reel.stride == 0:
            self._hud.sample(game.tick)

    def _sample(self, tick: int) -> None:
        self._sample_scene(tick)
        self._hud.sample(tick)

    def _sample_scene(self, tick: int) -> None:
        cast, ground = self._cast, self._game.map
        cast.begin(tick)
        cast.show("map", ground.name, lambda: ground)
        for scene in self._scenes:
            scene.sample()
        cast.end()
