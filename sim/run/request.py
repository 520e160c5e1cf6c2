"""A run's input and game options, as `sim`, `debug` and the debug adapter are given them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...base.errors import SkatemodError
from ..core.options import DEFAULT_TICKS, GameOptions
from .job import SimJob
from .timeline import Timeline, split_settings


@dataclass(frozen=True, kw_only=True)
class RunRequest:
    """The values of `sim`'s flags, in the flags' own forms."""

    ticks: int | None = None
    press: Sequence[str] = ()
    click: Sequence[str] = ()
    settings: Sequence[str] = ()
    change_map: Sequence[str] = ()
    reload: Sequence[int] = ()
    scenario: Path | None = None
    keyword: str | None = None
    recording: Path | None = None
    map: str | None = None
    """By default the recording's, or else `flat`."""
    peers: int = 1
    fps: float = 60
    seed: int = 0
    engine: str = "rapier"
    game: str | None = None

    @property
    def length(self) -> int:
        """How many ticks of staged input there are."""
        if self.recording and self.ticks is None:
            from ..playback.log import read_log

            return read_log(self.recording).playing_ticks
        return DEFAULT_TICKS if self.ticks is None else self.ticks

    def job(self, mods: Sequence[Path]) -> SimJob:
        """The job, without trials or recordings. With a scenario, its timeline is not used."""
        saved, live = split_settings(self.settings)
        staged = self.press or self.click or live or self.change_map or self.reload
        if self.scenario and (self.ticks is not None or staged):
            raise SkatemodError(
                "a scenario stages its own input and decides how long the run is",
                "leave out --ticks, --press, --click, --change-map, --reload and --set with @TICK",
            )
        own_input = (
            self.scenario or staged or saved or (self.peers, self.fps, self.seed) != (1, 60, 0)
        )
        if self.recording and own_input:
            raise SkatemodError(
                "a recording brings its own input, settings, frames and random numbers",
                "leave out --press, --click, --set, --change-map, --reload, --scenario, --peers, "
                "--fps and --seed",
            )
        if self.keyword is not None and not self.scenario:
            raise SkatemodError("-k chooses among a scenario's tests", "add --scenario FILE")
        timeline = Timeline(
            self.length,
            press=self.press,
            click=self.click,
            change_setting=live,
            change_map=self.change_map,
            reload=self.reload,
        )
        options = GameOptions(
            map="flat" if self.map is None else self.map,
            fps=self.fps,
            seed=self.seed,
            peers=self.peers,
            engine=self.engine,
            settings=saved,
        )
        if self.recording:
            options = replace(options, recording=str(self.recording), map=self.map or "")
        return SimJob(tuple(mods), timeline, self.game, options, trials=False)
