"""What both APIs offer alike: the log and the package's text files."""

from collections.abc import Mapping

from ...game.limits import TEXT_BYTES
from ..core.commands import Command, Handler
from ..core.entries import LogLine
from ..core.system import System


class Basics(System):
    def handlers(self) -> Mapping[str, Handler]:
        return {"log": self._log, "read_text": self._read_text}

    def _log(self, command: Command) -> None:
        self.reporter.add(LogLine(command.mod, command.fields["text"]), command.tick)

    def _read_text(self, command: Command) -> str:
        files = self.host.packages[command.mod].files
        return files.read_text(command.fields["path"], TEXT_BYTES)
