"""The Lua globals that a mod has, and what to do about those that it lacks."""

_NO_CATCHING = "a mod cannot catch errors, so test values before using them"
_ONE_FILE = (
    "the game runs one Lua file; to have several, add a [build] table to skatemod.toml and move "
    "the code to src/main.lua"
)

REMOVED_GLOBALS = {
    "print": "use sdk.log(text), or sdk.ui.text(key, text) for the screen",
    "pcall": _NO_CATCHING,
    "xpcall": _NO_CATCHING,
    "require": _ONE_FILE,
    "package": _ONE_FILE,
    "dofile": _ONE_FILE,
    "loadfile": _ONE_FILE,
    "load": "a mod cannot compile code; keep data in a table, or parse sdk.read_text(path)",
    "collectgarbage": "remove the call; the game collects garbage by itself",
    "io": "use sdk.read_text(path) to read the mod's files; a mod cannot write any",
    "os": "use sdk.time.elapsed for the time, and sdk.time.after to wait",
    "debug": "use sdk.log(text) to see what the mod does",
    "coroutine": "keep the state in a table and advance it in a callback or with sdk.time.after",
}

LIBRARIES = {
    name: frozenset(members.split())
    for name, members in {
        "math": """abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min
            mininteger modf pi rad random randomseed sin sqrt tan tointeger type ult
            atan2 cosh frexp ldexp log10 pow sinh tanh""",
        "string": """byte char dump find format gmatch gsub len lower match pack packsize rep
            reverse sub unpack upper""",
        "table": "concat insert move pack remove sort unpack",
        "utf8": "char charpattern codepoint codes len offset",
    }.items()
}
"""The game's Lua 5.4 is built with the `math` functions of 5.3 as well."""

_BASE = """_G _VERSION assert error getmetatable ipairs next pairs rawequal rawget rawlen rawset
    select setmetatable tonumber tostring type warn"""
KEPT_GLOBALS = frozenset([*_BASE.split(), *LIBRARIES, "sdk"])
