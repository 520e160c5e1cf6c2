"""The arguments of the requests that the debug adapter serves. Unknown keys are ignored."""

from pathlib import Path

from msgspec import Struct

from ...sim.run.request import RunRequest


class Arguments(Struct, rename="camel"):
    """Those of a request that takes none."""


class Initialize(Arguments):
    lines_start_at1: bool = True
    columns_start_at1: bool = True


class Launch(Arguments):
    """A launch configuration. Most keys are the flags of `sim`."""

    mod: str
    ticks: int | None = None
    press: list[str] = []
    click: list[str] = []
    set: list[str] = []
    change_map: list[str] = []
    reload: list[int] = []
    scenario: str | None = None
    test: str | None = None
    recording: str | None = None
    map: str | None = None
    peers: int = 1
    fps: float = 60
    seed: int = 0
    game: str | None = None
    stop_on_entry: bool = False
    no_debug: bool = False

    def request(self) -> RunRequest:
        return RunRequest(
            ticks=self.ticks,
            press=self.press,
            click=self.click,
            settings=self.set,
            change_map=self.change_map,
            reload=self.reload,
            scenario=self._file(self.scenario),
            keyword=self.test or None,
            recording=self._file(self.recording),
            map=self.map,
            peers=self.peers,
            fps=self.fps,
            seed=self.seed,
            game=self.game,
        )

    def _file(self, name: str | None) -> Path | None:
        """A relative path counts from the mod's folder, if the file is there."""
        if not name:
            return None
        return Path(self.mod, name) if Path(self.mod, name).exists() else Path(name)


class SourceName(Arguments):
    path: str | None = None
    name: str = ""


class RequestedBreakpoint(Arguments):
    """A line's breakpoint has a `line`; a function's or a tick's has a `name`."""

    line: int = 0
    name: str = ""
    condition: str | None = None
    log_message: str | None = None


class SetBreakpoints(Arguments):
    source: SourceName | None = None
    breakpoints: list[RequestedBreakpoint] = []


class SetExceptionBreakpoints(Arguments):
    filters: list[str] = []


class StackTrace(Arguments):
    start_frame: int = 0
    levels: int = 0


class InFrame(Arguments):
    frame_id: int = 1
    expression: str = ""


class Variables(Arguments):
    variables_reference: int


class SourceText(Arguments):
    source_reference: int
