"""API 1's trainer: one mod at a time may retune the skating. It outlasts a map change."""

from collections.abc import Mapping
from typing import Any

from ....game.errors import Refusal
from ...core.commands import Command, Handler
from ...core.system import System


class Trainer(System):
    _applied: Command | None = None

    def handlers(self) -> Mapping[str, Handler]:
        return {"trainer": self._apply}

    def _apply(self, command: Command) -> None:
        if self._applied is not None and self._applied.mod != command.mod:
            raise Refusal(
                f"the trainer is held by the mod {self._applied.mod}", "enable only one trainer mod"
            )
        self._applied = command
        self.reporter.approximate("trainer tuning is checked and stored, but changes no skating")

    def release(self, mod: str) -> None:
        if self._applied is not None and self._applied.mod == mod:
            self._applied = None

    def describe(self, mod: str) -> dict[str, Any]:
        if self._applied is None or self._applied.mod != mod:
            return {}
        return {"trainer": dict(self._applied.fields["tuning"])}
