"""Looks into a mod's Lua state without changing its run."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean, quote
from ...project.mod import Mod
from ..core.system import SnapshotFields
from ..lua.sandbox import Sandbox
from .bridge import Bridge

if TYPE_CHECKING:
    from .source_map import SourceMap

VariableKind = Literal["locals", "upvalues", "globals", "fields"]
_POSITION = re.compile(r"\Aexpression:\d+: ")


class ExpressionError(SkatemodError):
    """An expression could not be compiled, or failed."""


class Evaluation(NamedTuple):
    """The value of an expression."""

    value: Any
    """As plain data. A function is its description."""
    text: str


class Variable(NamedTuple):
    """A named value, for a debugger."""

    name: str
    text: str
    type: str
    reference: int = 0
    """For a table that has fields, the number by which to ask for them."""


def _untagged(pairs: list[tuple[str, Any]]) -> dict[Any, Any]:
    return {int(key[1:]) if key[0] == "#" else key[1:]: value for key, value in pairs}


def _lua_set(names: set[str]) -> str:
    return "{" + ",".join(f'["{name}"]=true' for name in names) + "}"


class Inspector:
    """Evaluates expressions and reads variables in one Lua state.

    Frames count from 1, innermost first, in the stack that `open_stack` has read.
    """

    def __init__(self, sandbox: Sandbox, bridge: Bridge, mod: Mod) -> None:
        self._sandbox, self._bridge, self._mod = sandbox, bridge, mod

    @cached_property
    def source(self) -> "SourceMap":
        from .source_map import SourceMap

        return SourceMap(self._mod)

    def evaluate(self, expression: str, file: str | None, latest: SnapshotFields) -> Evaluation:
        """Evaluate at the top level of `file`, by default the root source, seeing `latest`."""
        value, (text, _, _) = self._evaluate(expression, file, 0, "data", latest)
        return Evaluation(value, text)

    def evaluate_in_frame(self, expression: str, file: str | None, frame: int) -> Variable:
        return Variable(expression, *self._evaluate(expression, file, frame, "variable")[1])

    def holds_in_frame(self, condition: str, file: str | None, frame: int) -> bool:
        return self._evaluate(condition, file, frame, "truth")

    def open_stack(self, failed: bool = False) -> list[tuple[int, int]]:
        """Each running function's first and current line; with `failed`, those at the failure."""
        return self._request("open_stack", failed)

    def close_stack(self) -> None:
        self._request("close_stack")

    def variables(self, kind: VariableKind, number: int = 0) -> list[Variable]:
        """The variables of the frame `number`, or the fields of the table with that reference."""
        return [Variable(*row) for row in self._request("variables", kind, number)]

    def failing_locals(self) -> dict[str, str]:
        """The locals of the function in which the last callback failed, as text."""
        self.open_stack(failed=True)
        return {variable.name: variable.text for variable in self.variables("locals", 1)}

    def find_file(self, file: str | None) -> str:
        """One of the mod's source files, which may be named without `src/`."""
        if file is None:
            return self.source.root_file
        files, wanted = self.source.files, file.replace("\\", "/").removeprefix("./")
        for name in (wanted, f"src/{wanted}"):
            if name in files:
                return name
        raise SkatemodError(f"the mod runs no file {quote(file)}", did_you_mean(wanted, files))

    def _evaluate(
        self,
        expression: str,
        file: str | None,
        frame: int,
        form: str,
        latest: SnapshotFields | None = None,
    ) -> Any:
        with self._bridge.without_effects(latest) as serial:
            answer = self._request(
                "evaluate", expression, self.find_file(file), frame, form, serial
            )
        refusal = self._sandbox.take_cause()
        if not isinstance(answer, dict):
            return answer
        problem = str(refusal) if answer["from_host"] else _POSITION.sub("", answer["error"])
        # Lua's messages name a line of the entry file.
        problem = re.sub(
            r"\A(?:\.\.\.|[\w.-]+/)[^\n:]*:(\d+):",
            lambda match: "{}:{}:".format(*self._mod.locate(int(match[1]))),
            problem,
        )
        raise ExpressionError(f"cannot evaluate {quote(expression)}: {problem}")

    def _request(self, *request: str | int) -> Any:
        arguments = [a.encode(errors="replace") if isinstance(a, str) else a for a in request]
        answer = self._sandbox.call_aside(self._respond, *arguments)
        return json.loads(answer.decode(errors="replace"), object_pairs_hook=_untagged)

    @cached_property
    def _respond(self) -> Any:
        sandbox = self._sandbox
        python: Mapping[str, Callable[..., object]] = {
            "function_label": self._function_label,
            "scope": self._scope,
        }
        values, heap = (sandbox.load_tool(name, python) for name in ("values", "heap"))
        return sandbox.load_tool("requests", python, values, heap, sandbox.entry_point)

    def _function_label(self, first_line: int) -> bytes:
        function = self.source.function(first_line)
        return f"{function.name} ({function.file}:{function.line})".encode()

    def _scope(self, file: bytes) -> bytes:
        names, shadowed = self.source.top_level_locals(file.decode())
        functions = ",".join(f"[{first}]={_lua_set(each)}" for first, each in shadowed.items())
        return f"return {{names={_lua_set(names)},functions={{{functions}}},holders={{}}}}".encode()
