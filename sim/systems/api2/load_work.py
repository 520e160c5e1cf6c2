"""Warnings for set-up that only `on_load` does, as a reload drops that callback's commands."""

from ....game.codes.sim import LOAD_WORK_LOST_ON_RELOAD
from ...core.commands import Command, sets_something_up
from ...core.host import Host

_LOAD_CALLBACKS = ("load", "on_load")


def _subject(command: Command) -> tuple[str, str, object]:
    return command.mod, command.kind, command.fields.get("key")


class LoadWork:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._unrepeated: dict[tuple[str, str, object], Command] = {}
        self._warned: set[str] = set()

    def follow(self, commands: list[Command]) -> None:
        """Note a batch that is being applied."""
        if not self._unrepeated and commands[0].callback not in _LOAD_CALLBACKS:
            return
        for command in commands:
            if command.callback in _LOAD_CALLBACKS:
                self._unrepeated[_subject(command)] = command
            elif command.callback in ("on_fixed_update", "on_update", "on_ui_update"):
                self._unrepeated.pop(_subject(command), None)

    def warn_of_unrepeated(self, mods: list[str]) -> None:
        for mod in mods:
            self.warn_of([command for command in self._unrepeated.values() if command.mod == mod])

    def warn_of(self, commands: list[Command]) -> None:
        """Warn once of one mod's load-time commands."""
        lost = [c for c in commands if sets_something_up(c, self._host.sdk)]
        if not lost or lost[0].mod in self._warned:
            return
        self._warned.add(lost[0].mod)
        kinds = ", ".join(dict.fromkeys(command.kind for command in lost))
        self._host.reporter.warn(
            LOAD_WORK_LOST_ON_RELOAD,
            f"the game drops on_load's commands ({kinds}) when the mod is reloaded or turned on "
            "in the menu; do this set-up in the first on_fixed_update instead",
            lost[0],
        )
