"""Counts the instructions of an `explore` run, and turns coverage off for known library code."""

from collections.abc import Set
from functools import cache

from ...project.bundle.library import is_library
from ...project.mod import Mod
from ...sim.games.game import SimGame
from ...sim.lua.sandbox import Sandbox
from ...sim.mods.lua_config import chunk_name
from ...sim.run.session import Session
from ..bytecode import Bytecode, LuaFunction

_compiled = cache(Bytecode)


class RunWatcher:
    """Counts a mod's instructions, and spares it the line hook where no line can be new.

    Most lines that a car runs are those of our libraries, whose counts are not reported. So the
    functions of theirs that have run in full are loaded without line numbers.
    """

    def __init__(self, mod: Mod, known_lines: Set[int]) -> None:
        self.instructions = 0
        self.bytecode: bytes | None = None
        """The entry file with fewer lines, if there are any to leave out."""
        self._id = mod.manifest.id
        if mod.bundle:
            code = _compiled(mod.entry_source(), chunk_name(self._id, mod.manifest.entry))

            def is_known(function: LuaFunction) -> bool:
                files = (mod.locate(line)[0] for line in function.code_lines)
                is_ours = function.first_line > 0 and all(map(is_library, files))
                return is_ours and function.code_lines <= known_lines

            if known := list(filter(is_known, code.functions)):
                self.bytecode = code.without_lines(known)

    def attach(self, session: Session) -> None:
        session.for_each_game(self._watch)

    def trial_hook(self) -> None:
        return None

    def finish(self) -> int:
        return self.instructions

    def _watch(self, game: SimGame) -> None:
        if run := game.mods.get(self._id):
            run.meters.append(self._count)
            run.on_start.append(self._prepare)

    def _count(self, instructions: int, commands: int) -> None:
        self.instructions += instructions

    def _prepare(self, sandbox: Sandbox) -> None:
        sandbox.bytecode = self.bytecode
