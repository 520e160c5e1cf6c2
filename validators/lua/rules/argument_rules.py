"""The rules about the arguments of SDK calls."""

from ....game.sdk.values import Fault
from ...rules import Group, Severity, rule

ARGUMENT_COUNT = rule(
    "argument-count",
    Severity.ERROR,
    Group.LUA,
    """An SDK function is given too few arguments, or too many.

    A missing one stops the mod. A surplus one is ignored, which is a warning. Mind that
    `sdk.player.teleport` takes three arguments in API 1 and one table in API 2.
    """,
)
ARGUMENT_TYPE = rule(
    "argument-type",
    Severity.ERROR,
    Group.LUA,
    """An argument or one of its fields has the wrong type.

    The game converts nothing: `sdk.log(5)` fails, so do `1` for `true` and `{x = 1, y = 2, z = 3}`
    for a vector. For a function that only reads the snapshot it is a warning, as the result is
    merely nil.
    """,
)
ARGUMENT_VALUE = rule(
    "argument-value",
    Severity.ERROR,
    Group.LUA,
    """A value is outside what the game accepts.

    This covers ranges, lengths in bytes, fixed words, the form of paths, and limits across
    fields. The SDK reference lists them all.
    """,
)
UNKNOWN_OPTION = rule(
    "unknown-option",
    Severity.ERROR,
    Group.LUA,
    """A table has a field that the game refuses.

    The game refuses unknown fields at every depth, in raw `sdk.commands.request` tables too. So
    `sdk.vehicle.control(key, sdk.vehicle.input())` fails: copy the fields that it takes.
    """,
)
IGNORED_OPTION = rule(
    "ignored-option",
    Severity.WARNING,
    Group.LUA,
    """The function drops this option without a word.

    Functions such as `sdk.graphics.mesh` and `sdk.audio.play` copy the options that they know, so
    `colour = …` does nothing. Their switches react only to `true` and `false`.
    """,
)
MISSING_FIELD = rule(
    "missing-option",
    Severity.ERROR,
    Group.LUA,
    """A table lacks a field that the game requires.

    A body needs `shape` and `body_type`. In a raw `sdk.commands.request` table the functions'
    defaults do not apply, so a joint needs its anchors there.
    """,
)
KEY_SYNTAX = rule(
    "key-syntax",
    Severity.ERROR,
    Group.LUA,
    """The game refuses this as the key of a body, text, menu or other object.

    A key has 1 to 64 characters from `a-z`, `0-9`, `_`, `-` and `.`. Capitals and spaces are the
    usual cause.
    """,
)
EMPTY_LIST = rule(
    "empty-list",
    Severity.ERROR,
    Group.LUA,
    """`{}` is given for a list, and the game takes it for a map.

    Leave the field out, as in `children = #list > 0 and list or nil`. `api2-late` accepts `{}`.
    """,
)
FLOAT_FOR_INTEGER = rule(
    "float-for-integer",
    Severity.ERROR,
    Group.LUA,
    """A float is given where the game takes only an integer.

    `3.0` is refused, and `/` and `^` always give floats. Use `//` on integers, or `math.floor`.
    """,
)
COMMAND_FAILS = rule(
    "command-fails",
    Severity.ERROR,
    Group.LUA,
    """The call succeeds, but the game refuses the command when it carries it out.

    Most ranges of a body are checked only then, and the mod stops. It is a warning inside
    `sdk.commands.request`, which gives a failed receipt, and for a query, which gives nil.
    """,
)
SETTING_OUT_OF_RANGE = rule(
    "setting-out-of-range",
    Severity.WARNING,
    Group.LUA,
    """A setting goes straight to the SDK, and allows a value that the SDK refuses.

    The mod stops when a player picks that value. Narrow `min`, `max` or `choices` in mod.json,
    or clamp the value.
    """,
)

BY_FAULT = {
    Fault.TYPE: ARGUMENT_TYPE,
    Fault.MISSING: MISSING_FIELD,
    Fault.UNKNOWN_FIELD: UNKNOWN_OPTION,
    Fault.VALUE: ARGUMENT_VALUE,
    Fault.KEY: KEY_SYNTAX,
    Fault.EMPTY_LIST: EMPTY_LIST,
    Fault.FLOAT: FLOAT_FOR_INTEGER,
    None: COMMAND_FAILS,
}
