"""The SDK of each game build."""

from dataclasses import replace
from functools import cache
from typing import Any

from ..builds import Build
from .binder import Binder, compile_binder, route_mod_bodies
from .model import Api, Immediate, Queues
from .spec.base import CheckedAtExecution, CheckStage, Converter
from .spec.tables import Table
from .values import ExecutionRefusal, Mismatch, path_text


class Sdk:
    """What one build offers a mod, and the checks that it makes."""

    def __init__(self, build: Build, api: Api) -> None:
        self.build = build
        self.functions = {function.name: function for function in api.functions}
        self.commands = {command.kind: command for command in api.commands}
        self.command_kinds = tuple(self.commands)
        self.constants = dict(api.constants)
        self.callbacks = {callback.name: callback for callback in api.callbacks}
        self.events = {event.name: event for event in api.events}
        self.snapshot = api.snapshot
        self.first_snapshot = api.first_snapshot
        self._stage = CheckStage(empty_tables_are_lists=api.empty_tables_are_lists)
        self.strict_stage = replace(self._stage, execution=True)
        """Makes the checks of the call and those of the execution together."""
        self._binders: dict[str, Binder] = {}
        self._strict_binders: dict[str, Binder] = {}
        self._execution_checks: dict[str, Converter | None] = {}

    def binder(self, name: str) -> Binder:
        """The function that turns Lua arguments into (kind, fields), or raises `ArgumentError`."""
        if name not in self._binders:
            function = self.functions[name]
            effect = function.effect
            command = self.commands[effect.kind] if isinstance(effect, Queues) else None
            bind = compile_binder(function, command, self._stage)
            if isinstance(effect, Queues) and effect.for_mod_body:
                own = self.binder(effect.for_mod_body)
                bind = route_mod_bodies(bind, own, function.params[0].name)
            self._binders[name] = bind
        return self._binders[name]

    def strict_binder(self, name: str) -> Binder:
        """A query's binder that makes the checks of `check_execution` too, in the same pass."""
        if name not in self._strict_binders:
            stage = self.strict_stage
            self._strict_binders[name] = compile_binder(self.functions[name], None, stage)
        return self._strict_binders[name]

    def check_execution(self, kind: str, fields: dict[str, Any]) -> None:
        """Raise `Refusal` for values that the game accepts at the call and refuses later.

        For a query, that means a result of nil. What depends on the game's state or on files
        is for the host to check, and so is the command inside a request.
        """
        if check := self._execution_check(kind):
            try:
                check(fields)
            except Mismatch as mismatch:
                help = f"{path_text(mismatch.path)} {mismatch.problem}; {mismatch.help}"
                raise ExecutionRefusal(mismatch.game_text, help, mismatch.path) from None

    def checks_at_execution(self, kind: str) -> bool:
        """Whether `check_execution` can refuse anything of this kind."""
        return self._execution_check(kind) is not None

    def _execution_check(self, kind: str) -> Converter | None:
        if kind not in self._execution_checks:
            self._execution_checks[kind] = self._compile_execution_check(kind)
        return self._execution_checks[kind]

    def _compile_execution_check(self, kind: str) -> Converter | None:
        if kind in self.commands and kind != "request":
            table = self.commands[kind].table
        elif kind in self.functions and isinstance(self.functions[kind].effect, Immediate):
            table = Table(kind, *self.functions[kind].params)
        else:
            return None
        for spec in table.walk():
            rules = spec.rules if isinstance(spec, Table) else ()
            if isinstance(spec, CheckedAtExecution) or any(rule.execution_error for rule in rules):
                return table.converter(replace(self._stage, execution=True, limits=False))
        return None


@cache
def sdk_for(build: Build) -> Sdk:
    if build.api == 1:
        from .api1.functions import api1

        return Sdk(build, api1(build))
    from .api2.index import api2

    return Sdk(build, api2(build))
