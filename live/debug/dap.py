"""The debugger behind the Debug Adapter Protocol, for an editor."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_type_hints

import msgspec

from ...base.errors import SkatemodError
from ...game.formats.manifest import MANIFEST_FILE
from ...reports.text.comparison import comparison_rows
from ...sim.run.result import SimResult
from . import dap_arguments as given
from .dap_stream import ClientLeft, DapStream, Message
from .debugger import Debugger, RunLost
from .messages import Breakpoint, Breakpoints, ListVariables, Motion, Stop
from .sources import DebuggedMod

if TYPE_CHECKING:
    from ...sim.mods.inspector import Variable

_THREAD = 1
_ERRORS = "errors"
_CAPABILITIES = {
    "supportsConfigurationDoneRequest": True,
    "supportsConditionalBreakpoints": True,
    "supportsEvaluateForHovers": True,
    "supportsExceptionInfoRequest": True,
    "supportsFunctionBreakpoints": True,
    "supportsLogPoints": True,
    "supportsStepBack": True,
    "exceptionBreakpointFilters": [
        {"filter": _ERRORS, "label": "Errors that stop the mod", "default": True}
    ],
}
_MOTIONS = {
    "continue": Motion.CONTINUE,
    "next": Motion.STEP_OVER,
    "stepIn": Motion.STEP_IN,
    "stepOut": Motion.STEP_OUT,
    "stepBack": Motion.STEP_BACK,
    "reverseContinue": Motion.REVERSE,
    # These two are our own. The VS Code extension has a button for each.
    "nextTick": Motion.NEXT_TICK,
    "previousTick": Motion.BACK_A_TICK,
}


class Adapter:
    """Serves one debugging session. Each `_on_*` method answers the request of that name."""

    def __init__(self, stream: DapStream) -> None:
        self._stream = stream
        self._debugger: Debugger | None = None
        self._launch: given.Launch | None = None
        self._configured = self._started = False
        self._line_offset = self._column_offset = 0
        self._requested: dict[str | None, list[tuple[int, given.RequestedBreakpoint]]] = {}
        """The breakpoints of each path, with their ids. Functions and ticks are under None."""
        self._ids = count(1)
        self._stop_on_error = True
        self._stop: Stop | None = None
        self._references: list[ListVariables | None] = []
        """What each variablesReference of this stop stands for. None is the scope `Game`."""
        self._sources: list[str] = []
        self._next_move: Callable[[], Stop | SimResult] | None = None
        self._handlers: dict[str, Callable[[Any], Message | None]] = {
            "initialize": self._on_initialize,
            "launch": self._on_launch,
            "setBreakpoints": self._on_set_breakpoints,
            "setFunctionBreakpoints": self._on_set_breakpoints,
            "setExceptionBreakpoints": self._on_set_exception_breakpoints,
            "configurationDone": self._on_configuration_done,
            "threads": self._on_threads,
            "pause": self._on_pause,
            "stackTrace": self._on_stack_trace,
            "scopes": self._on_scopes,
            "variables": self._on_variables,
            "evaluate": self._on_evaluate,
            "exceptionInfo": self._on_exception_info,
            "source": self._on_source,
        }

    def serve(self) -> None:
        try:
            while True:
                if request := self._stream.receive():
                    self._handle(request)
                if self._debugger and self._launch and self._configured and not self._started:
                    self._started = True
                    self._next_move = partial(self._debugger.start, self._launch.stop_on_entry)
                if self._next_move:
                    move, self._next_move = self._next_move, None
                    self._carry_out(move)
        except ClientLeft:
            pass
        finally:
            if self._debugger:
                self._debugger.close()

    def _handle(self, request: Message) -> None:
        command = request.get("command")
        response = {"type": "response", "request_seq": request.get("seq", 0), "command": command}
        try:
            body = self._answer(str(command), request.get("arguments") or {})
        except (SkatemodError, msgspec.ValidationError) as error:
            self._stream.send({**response, "success": False, "message": str(error)})
            if isinstance(error, RunLost):
                self._end(2)
            return
        self._stream.send({**response, "success": True, "body": body or {}})
        if command == "initialize":
            self._event("initialized")
        elif command == "disconnect":
            raise ClientLeft

    def _answer(self, command: str, arguments: object) -> Message | None:
        if command in _MOTIONS:
            debugger, _ = self._stopped()
            debugger.check_motion(_MOTIONS[command])
            self._stop, self._next_move = None, partial(debugger.go, _MOTIONS[command])
            return {"allThreadsContinued": True}
        if command == "disconnect":
            return None
        if command not in self._handlers:
            raise SkatemodError(f"skatemod does not support the request {command!r}")
        handler = self._handlers[command]
        return handler(msgspec.convert(arguments, get_type_hints(handler)["arguments"]))

    def _carry_out(self, move: Callable[[], Stop | SimResult]) -> None:
        try:
            state = move()
        except (SkatemodError, OSError) as error:
            self._print(f"error: {error}", "stderr")
            return self._end(2)
        if isinstance(state, SimResult):
            self._print_result(state)
            return self._end(0 if state.ok else 1)
        self._stop, self._references = state, []
        if state.text and state.reason != "exception":
            self._print(state.text, "stderr")
        return self._event(
            "stopped",
            reason=state.reason,
            description=f"Paused at tick {state.tick}",
            text=state.text,
            threadId=_THREAD,
            allThreadsStopped=True,
            hitBreakpointIds=state.hit,
        )

    def _print_result(self, result: SimResult) -> None:
        for line in result.output:
            self._print(line)
        for label, entries in (("warning", result.warnings), ("error", result.errors)):
            for entry in entries:
                place = f"{entry['file']}:{entry['line']}: " if entry["line"] else ""
                self._print(f"{place}{label}: {entry['message']} (tick {entry['tick']})", "stderr")
        if result.comparison:
            self._print("\n".join(comparison_rows(result.comparison)), "console")
        self._print(f"The run has ended at tick {result.ticks}, digest {result.digest}.", "console")

    def _end(self, exit_code: int) -> None:
        self._stop = None
        self._event("exited", exitCode=exit_code)
        self._event("terminated")

    def _event(self, name: str, **body: object) -> None:
        self._stream.send({"type": "event", "event": name, "body": body})

    def _print(self, text: str, category: str = "stdout") -> None:
        # An editor's console would obey a mod's escape sequences.
        self._event("output", category=category, output=text.replace("\x1b", "\\x1b") + "\n")

    def _take_requests(self) -> None:
        while request := self._stream.receive(wait=False):
            self._handle(request)

    def _stopped(self) -> tuple[Debugger, Stop]:
        if self._debugger is None or self._stop is None:
            raise SkatemodError("the mod is not paused")
        return self._debugger, self._stop

    def _on_initialize(self, arguments: given.Initialize) -> Message:
        self._line_offset = 0 if arguments.lines_start_at1 else 1
        self._column_offset = 0 if arguments.columns_start_at1 else 1
        return _CAPABILITIES

    def _on_launch(self, arguments: given.Launch) -> None:
        if self._debugger:
            raise SkatemodError("a mod has been launched already", "start another adapter")
        mod, request = Path(arguments.mod), arguments.request()
        self._debugger = Debugger(mod, request, self._print, self._take_requests)
        self._launch = arguments
        for verdict in self._apply_breakpoints().values():
            self._event("breakpoint", reason="changed", breakpoint=verdict)

    def _on_configuration_done(self, arguments: given.Arguments) -> None:
        self._configured = True

    def _on_set_breakpoints(self, arguments: given.SetBreakpoints) -> Message:
        path = arguments.source and (arguments.source.path or arguments.source.name)
        wanted = self._requested[path] = [(next(self._ids), each) for each in arguments.breakpoints]
        if self._debugger:
            verdicts = self._apply_breakpoints()
            return {"breakpoints": [verdicts[id] for id, _ in wanted]}
        mod = _mod_around(Path(path)) if path else None
        return {"breakpoints": [self._resolve(mod, path, *each)[1] for each in wanted]}

    def _on_set_exception_breakpoints(self, arguments: given.SetExceptionBreakpoints) -> None:
        self._stop_on_error = bool(arguments.filters)
        self._apply_breakpoints()

    def _apply_breakpoints(self) -> dict[int, Message]:
        """Give the debugger every breakpoint. Returns what the editor is told of each, by id."""
        if self._debugger is None or self._launch is None:
            return {}
        resolved = {
            id: self._resolve(self._debugger.mod, path, id, requested)
            for path, wanted in self._requested.items()
            for id, requested in wanted
        }
        points = tuple(point for point, _ in resolved.values() if point)
        self._debugger.breakpoints = (
            Breakpoints((), on_error=False)
            if self._launch.no_debug
            else Breakpoints(points, self._stop_on_error)
        )
        return {id: verdict for id, (_, verdict) in resolved.items()}

    def _resolve(
        self, mod: DebuggedMod | None, path: str | None, id: int, wanted: given.RequestedBreakpoint
    ) -> tuple[Breakpoint | None, Message]:
        try:
            if mod is None:
                raise SkatemodError("the mod has not been launched yet")
            if path is None:
                point, _ = mod.named_breakpoint(id, wanted.name, wanted.condition)
                return point, {"id": id, "verified": True}
            file, line = mod.find_file(path), wanted.line + self._line_offset
            point, line = mod.line_breakpoint(id, file, line, wanted.condition, wanted.log_message)
        except SkatemodError as error:
            return None, {"id": id, "verified": False, "message": str(error)}
        place = {"line": line - self._line_offset, "source": {"path": path}}
        return point, {"id": id, "verified": True, **place}

    def _on_threads(self, arguments: given.Arguments) -> Message:
        name = self._debugger.mod.id if self._debugger else "mod"
        tick = f", tick {self._stop.tick}" if self._stop else ""
        return {"threads": [{"id": _THREAD, "name": name + tick}]}

    def _on_pause(self, arguments: given.Arguments) -> None:
        if self._debugger and not self._stop:
            self._debugger.pause = True

    def _on_stack_trace(self, arguments: given.StackTrace) -> Message:
        debugger, stop = self._stopped()
        frames = [
            {
                "id": number,
                "name": name,
                "source": self._source(debugger.mod, file),
                "line": line - self._line_offset,
                "column": 1 - self._column_offset,
            }
            for number, (name, file, line) in enumerate(stop.frames, 1)
        ]
        shown = frames[arguments.start_frame :][: arguments.levels or None]
        return {"stackFrames": shown, "totalFrames": len(frames)}

    def _source(self, mod: DebuggedMod, file: str) -> Message:
        if path := mod.path_of(file):
            return {"name": path.name, "path": str(path)}
        if file not in self._sources:
            self._sources.append(file)
        return {"name": file, "sourceReference": self._sources.index(file) + 1}

    def _on_source(self, arguments: given.SourceText) -> Message:
        if not (self._debugger and 1 <= arguments.source_reference <= len(self._sources)):
            raise SkatemodError("there is no such source")
        lines = self._debugger.mod.lines_of(self._sources[arguments.source_reference - 1])
        return {"content": "\n".join(lines)}

    def _on_scopes(self, arguments: given.InFrame) -> Message:
        self._stopped()
        scopes = {
            "Locals": ListVariables("locals", arguments.frame_id),
            "Upvalues": ListVariables("upvalues", arguments.frame_id),
            "Globals": ListVariables("globals"),
            "Game": None,
        }
        return {
            "scopes": [
                {"name": name, "variablesReference": self._reference(which), "expensive": False}
                for name, which in scopes.items()
            ]
        }

    def _on_variables(self, arguments: given.Variables) -> Message:
        debugger, stop = self._stopped()
        if not 1 <= arguments.variables_reference <= len(self._references):
            raise SkatemodError("these variables belong to an earlier stop")
        if which := self._references[arguments.variables_reference - 1]:
            return {"variables": [*map(self._variable, debugger.variables(which))]}
        facts = {"tick": stop.tick, "callback": stop.callback, "peer": stop.peer}
        shown = [(name, str(value)) for name, value in facts.items() if value is not None]
        return {"variables": [{"name": n, "value": v, "variablesReference": 0} for n, v in shown]}

    def _on_evaluate(self, arguments: given.InFrame) -> Message:
        result = self._variable(
            self._stopped()[0].evaluate(arguments.expression, arguments.frame_id)
        )
        return {"result": result.pop("value"), **result}

    def _on_exception_info(self, arguments: given.Arguments) -> Message:
        return {
            "exceptionId": "error",
            "description": self._stopped()[1].text,
            "breakMode": "always",
        }

    def _variable(self, variable: "Variable") -> Message:
        name, text, kind, table = variable
        reference = self._reference(ListVariables("fields", table)) if table else 0
        return {"name": name, "value": text, "type": kind, "variablesReference": reference}

    def _reference(self, which: ListVariables | None) -> int:
        self._references.append(which)
        return len(self._references)


def _mod_around(file: Path) -> DebuggedMod | None:
    """The mod that a file belongs to. An editor may set breakpoints before it launches."""
    for folder in file.parents:
        if (folder / MANIFEST_FILE).is_file():
            with suppress(SkatemodError):
                return DebuggedMod(folder)
    return None
