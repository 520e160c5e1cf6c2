"""Runs the Lua rules on a snippet."""

from skatemod.base.source import Source
from skatemod.game.builds import API2
from skatemod.game.formats.entry import syntax_problem
from skatemod.game.formats.manifest import Setting
from skatemod.validators.findings import EntryScript
from skatemod.validators.lua.run import check_lua


def setting(kind, default, **more):
    return Setting(label="", description="", type=kind, default=default, **more)


SETTINGS = {
    "lives": setting("number", 3, min=1, max=5, step=1),
    "gain": setting("number", 0.5, min=0, max=1, step=0.1),
    "hud": setting("boolean", True),
    "hotkey": setting("choice", "F5", choices=("F5", "Off")),
    "shortcut": setting("choice", "F5", choices=("F5", "G")),
}


def analyse(lua, build=API2, settings=SETTINGS):
    """The findings for `lua`, which returns an empty table unless it has a line that returns."""
    returns = lua.startswith("return") or "\nreturn" in lua
    source = Source("main.lua", lua if returns else f"{lua}\nreturn {{}}")
    assert syntax_problem(source) is None
    return check_lua(EntryScript(source, build, settings, None))


def reported(lua, build=API2, settings=SETTINGS):
    """Each finding as "severity code: the text that it points at"."""
    source, found = Source("main.lua", lua), []
    for each in sorted(analyse(lua, build, settings).diagnostics, key=lambda each: each.span):
        span = each.span
        start, end = source.offset(span.line, span.column), source.offset(*span[3:])
        found.append(f"{each.severity} {each.code}: {lua[start:end]}")
    return found


def both_versions(lua):
    """The two texts that "a «wrong|right» b" stands for."""
    before, _, rest = lua.partition("«")
    choice, _, after = rest.partition("»")
    return [f"{before}{version}{after}" for version in choice.split("|")]
