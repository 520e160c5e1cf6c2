"""The codes about compiling the entry file, and building it from modules."""

from . import Group

REQUIRE_MISSING = Group.ENTRY.error(
    "require-missing",
    """A required module does not exist.

    `require("ui.hud")` is `src/ui/hud.lua` or `src/ui/hud/init.lua`, in exactly that letter case.
    Names that start with `skatemod.` are the libraries, and names that end in `.json` are files
    from the mod's root folder.
    """,
)
REQUIRE_COMPUTED = Group.ENTRY.error(
    "require-computed",
    """`require` is used with anything but one quoted name.

    Modules are chosen when the mod is built, so `require("levels." .. n)` cannot work. List them:
    `local levels = { require("levels.one"), require("levels.two") }`.
    """,
)
REQUIRE_CYCLE = Group.ENTRY.error(
    "require-cycle",
    """Modules require each other.

    Neither could finish loading before the other. Move what they share into a third module, or
    pass one to the other as an argument.
    """,
)
ENTRY_STALE = Group.ENTRY.warning(
    "entry-stale",
    """The entry file was built from other sources, or not yet at all.

    skatemod's commands use the current sources, but a game that loads this folder would not. Run
    `skatemod build`. If only skatemod's libraries have changed since, this is a note.
    """,
)
ENTRY_EDITED = Group.ENTRY.warning(
    "entry-edited",
    """The built entry file was changed by hand.

    Only the sources under `src/` are checked, tested and packed, so the change is in none of
    that. Move it there, then run `skatemod build --force`, which keeps a copy of the edited file.
    """,
)
LUA_SYNTAX = Group.ENTRY.error(
    "lua-syntax",
    """The entry file does not compile as Lua 5.4.

    The message is Lua's own. The game compiles from memory, so it also refuses a first line
    that starts with `#!`, and precompiled Lua. The other Lua rules run once the file compiles.
    """,
)
NOT_PORTED = Group.ENTRY.warning(
    "not-ported",
    """A ported mod uses something of API 1 that API 2 has no counterpart for.

    `sdk.trainer.apply` and `sdk.animation.replace` do nothing there, and `sdk.animation.info` is
    empty. Remove the call, or silence this rule if the mod is of use without it.
    """,
)
