"""Rules for a mod whose entry file is built from modules."""

from pathlib import Path

from ..project.bundle.entry import EntryState, entry_problem, entry_state, read_entry
from .rules import Diagnostic, Group, Severity, diagnose, rule

rule(
    "require-missing",
    Severity.ERROR,
    Group.ENTRY,
    """A required module does not exist.

    `require("ui.hud")` is `src/ui/hud.lua` or `src/ui/hud/init.lua`, in exactly that letter case.
    Names that start with `skatemod.` are the libraries, and names that end in `.json` are files
    from the mod's root folder.
    """,
)
rule(
    "require-computed",
    Severity.ERROR,
    Group.ENTRY,
    """`require` is used with anything but one quoted name.

    Modules are chosen when the mod is built, so `require("levels." .. n)` cannot work. List them:
    `local levels = { require("levels.one"), require("levels.two") }`.
    """,
)
rule(
    "require-cycle",
    Severity.ERROR,
    Group.ENTRY,
    """Modules require each other.

    Neither could finish loading before the other. Move what they share into a third module, or
    pass one to the other as an argument.
    """,
)
rule(
    "entry-stale",
    Severity.WARNING,
    Group.ENTRY,
    """The entry file was built from other sources, or not yet at all.

    skatemod's commands use the current sources, but a game that loads this folder would not. Run
    `skatemod build`. A new release of skatemod can cause it too, by changing a library.
    """,
)
rule(
    "entry-edited",
    Severity.WARNING,
    Group.ENTRY,
    """The built entry file was changed by hand.

    Only the sources under `src/` are checked, tested and packed, so the change is in none of
    that. Move it there, then run `skatemod build --force`, which keeps a copy of the edited file.
    """,
)


def check_built_entry(folder: Path, entry: str, built: str) -> list[Diagnostic]:
    """Compare the entry file on disk with the text `built` from the current sources."""
    state = entry_state(read_entry(folder / entry), built)
    return [] if state is EntryState.CURRENT else diagnose([entry_problem(entry, state)])
