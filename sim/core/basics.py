"""What both APIs offer alike: the log and the package's text files."""

from collections.abc import Mapping

from ...game.limits import TEXT_BYTES
from .system import Command, Handler, System


class Basics(System):
    def handlers(self) -> Mapping[str, Handler]:
        return {"log": self._log, "read_text": self._read_text}

    def _log(self, command: Command) -> None:
        self.game.record("log", tick=command.tick, mod=command.mod, text=command.fields["text"])

    def _read_text(self, command: Command) -> str:
        files = self.game.mods[command.mod].package.files
        return files.read_text(command.fields["path"], TEXT_BYTES)
