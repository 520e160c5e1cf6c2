"""The debugger at a prompt."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean, quote
from ...reports.terminal import plain
from ...sim.run.result import SimResult
from .debugger import Debugger, RunLost
from .messages import Breakpoint, ListVariables, Motion, Stop

_LINES_AROUND = 5
_SHORT_FORMS = {
    "b": "break", "bt": "where", "c": "continue", "finish": "out", "h": "help", "l": "list",
    "n": "next", "p": "print", "q": "quit", "rc": "reverse", "s": "step",
}  # fmt: skip
HELP = """\
continue, c            run to the next breakpoint or error
next, n                run this line
step, s                run this line, stopping in a function that it calls
out                    run until this function has returned
tick                   run to the first line of the next tick
back                   go back one line
back tick              go back one tick, to this line if it ran then
reverse, rc            go back to the previous breakpoint or error
break, b PLACE [if CONDITION]
                       stop at FILE:LINE, at a function, or at `tick N`; alone, list the breakpoints
log FILE:LINE MESSAGE  print a message there, with each {expression} filled in
delete NUMBER          remove a breakpoint
print, p EXPRESSION    evaluate in this frame; whatever it changes is undone
locals                 show this frame's locals and upvalues
where, bt              show the stack
up, down               choose the calling or the called frame
list, l                show the lines around this one
quit, q                end the run"""


def say(text: str) -> None:
    print("\n".join(plain(line.expandtabs(4)) for line in text.split("\n")), flush=True)


class Prompt:
    """Reads commands from standard input and carries them out. An empty line repeats a motion."""

    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._points: dict[int, tuple[Breakpoint, str]] = {}
        self._ids = count(1)
        self._frame = 1
        self._last_motion = ""
        self._commands: dict[str, Callable[[Stop, str], None]] = {
            "break": lambda _, text: self.add_breakpoint(text) if text else self._list_points(),
            "log": lambda _, text: self._add_log_point(text),
            "delete": lambda _, text: self._delete(text),
            "print": lambda _, text: say(debugger.evaluate(text, self._frame).text),
            "locals": lambda _, __: self._show_variables(),
            "where": lambda stop, _: self._show_stack(stop),
            "up": lambda stop, _: self._choose_frame(stop, self._frame + 1),
            "down": lambda stop, _: self._choose_frame(stop, self._frame - 1),
            "list": lambda stop, _: self._show_lines(stop, _LINES_AROUND),
            "help": lambda _, __: say(HELP),
        }

    def run(self, places: Sequence[str]) -> SimResult | None:
        """Debug until the run ends, with its result, or until the user quits."""
        for place in places:
            self.add_breakpoint(place)
        state = self._debugger.start(stop_on_entry=not places)
        while isinstance(state, Stop):
            self._show_stop(state)
            if (motion := self._read_motion(state)) is None:
                return None
            state = self._debugger.go(motion)
        return state

    def add_breakpoint(self, text: str, log: str | None = None) -> None:
        place, _, condition = text.partition(" if ")
        point, where = self._debugger.mod.named_breakpoint(0, place, condition, log)
        point = replace(point, id=next(self._ids))
        title = f"{'Breakpoint' if log is None else 'Log point'} {point.id} at {where}"
        self._points[point.id] = point, f"{title} if {condition}" if condition else title
        self._send_points()
        say(self._points[point.id][1])

    def _read_motion(self, stop: Stop) -> Motion | None:
        while True:
            try:
                line = input("(debug) ").strip()
            except EOFError:
                say("")
                return None
            if not sys.stdin.isatty():
                say(line)  # Piped commands are not echoed.
            word, _, rest = (line or self._last_motion).partition(" ")
            word, rest = _SHORT_FORMS.get(word, word), rest.strip()
            whole = f"{word} {rest}".strip()
            try:
                if word == "quit":
                    return None
                if whole in list(Motion):
                    self._debugger.check_motion(Motion(whole))
                    self._last_motion = whole
                    return Motion(whole)
                if word in self._commands:
                    self._commands[word](stop, rest)
                elif word:
                    known = [*self._commands, *map(str, Motion), "quit"]
                    help_text = did_you_mean(word, known, "`help` lists the commands")
                    raise SkatemodError(f"there is no command {quote(whole)}", help_text)
            except RunLost:
                raise
            except SkatemodError as error:
                say(f"error: {error}")

    def _add_log_point(self, text: str) -> None:
        place, _, message = text.partition(" ")
        if not message:
            raise SkatemodError("a log point needs a message", "write log FILE:LINE speed {speed}")
        self.add_breakpoint(place, message)

    def _delete(self, number: str) -> None:
        if not (number.isdecimal() and self._points.pop(int(number), None)):
            raise SkatemodError(f"there is no breakpoint {quote(number)}", "`break` lists them")
        self._send_points()

    def _send_points(self) -> None:
        points = tuple(point for point, _ in self._points.values())
        self._debugger.breakpoints = replace(self._debugger.breakpoints, points=points)

    def _list_points(self) -> None:
        say("\n".join(title for _, title in self._points.values()) or "There are no breakpoints.")

    def _show_stop(self, stop: Stop) -> None:
        self._frame = 1
        peer = f", peer {stop.peer}" if stop.peer else ""
        callback = "while loading" if stop.callback == "load" else f"in {stop.callback}"
        hit = f", breakpoint {', '.join(map(str, stop.hit))}" if stop.hit else ""
        say(f"Tick {stop.tick}{peer}, {callback}{hit}")
        if stop.text:
            say(f"error: {stop.text}")
        self._choose_frame(stop, 1)

    def _choose_frame(self, stop: Stop, number: int) -> None:
        if not 1 <= number <= len(stop.frames):
            raise SkatemodError(f"this is the {'inner' if number < 1 else 'outer'}most frame")
        self._frame = number
        say("{1}:{2} in {0}".format(*stop.frames[number - 1]))
        self._show_lines(stop, 0)

    def _show_lines(self, stop: Stop, around: int) -> None:
        _, file, here = stop.frames[self._frame - 1]
        for number, text in enumerate(self._debugger.mod.lines_of(file), 1):
            if abs(number - here) <= around:
                say(f"{'>' if number == here else ' '} {number:4} | {text}".rstrip())

    def _show_stack(self, stop: Stop) -> None:
        for number, (name, file, line) in enumerate(stop.frames, 1):
            say(f"{'>' if number == self._frame else ' '} {file}:{line} in {name}")

    def _show_variables(self) -> None:
        for kind in ("locals", "upvalues"):
            mark = "  (upvalue)" if kind == "upvalues" else ""
            for variable in self._debugger.variables(ListVariables(kind, self._frame)):
                say(f"{variable.name} = {variable.text}{mark}")
