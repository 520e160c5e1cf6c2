"""The rules about the arguments of SDK calls."""

from ....game.codes import Group
from ....game.sdk.values import MismatchKind

ARGUMENT_COUNT = Group.LUA.error(
    "argument-count",
    """An SDK function is given too few arguments, or too many.

    A missing one stops the mod. A surplus one is ignored, which is a warning. Mind that
    `sdk.player.teleport` takes three arguments in API 1 and one table in API 2.
    """,
)
ARGUMENT_TYPE = Group.LUA.error(
    "argument-type",
    """An argument or one of its fields has the wrong type.

    The game converts nothing: `sdk.log(5)` fails, so do `1` for `true` and `{x = 1, y = 2, z = 3}`
    for a vector. For a function that only reads the snapshot it is a warning, as the result is
    merely nil.
    """,
)
ARGUMENT_VALUE = Group.LUA.error(
    "argument-value",
    """A value is outside what the game accepts.

    This covers ranges, lengths in bytes, fixed words, the form of paths, and limits across
    fields. The SDK reference lists them all.
    """,
)
UNKNOWN_OPTION = Group.LUA.error(
    "unknown-option",
    """A table has a field that the game refuses.

    The game refuses unknown fields at every depth, in raw `sdk.commands.request` tables too. So
    `sdk.vehicle.control(key, sdk.vehicle.input())` fails: copy the fields that it takes.
    """,
)
IGNORED_OPTION = Group.LUA.warning(
    "ignored-option",
    """The function silently drops this option.

    Functions such as `sdk.graphics.mesh` and `sdk.audio.play` copy the options that they know, so
    `colour = …` does nothing. Their switches react only to `true` and `false`.
    """,
)
MISSING_OPTION = Group.LUA.error(
    "missing-option",
    """A table lacks a field that the game requires.

    A body needs `shape` and `body_type`. In a raw `sdk.commands.request` table the functions'
    defaults do not apply, so a joint needs its anchors there.
    """,
)
KEY_SYNTAX = Group.LUA.error(
    "key-syntax",
    """The game refuses this as the key of a body, text, menu or other object.

    A key has 1 to 64 characters from `a-z`, `0-9`, `_`, `-` and `.`. Capitals and spaces are the
    usual cause.
    """,
)
EMPTY_LIST = Group.LUA.error(
    "empty-list",
    """`{}` is given for a list, and the game takes it for a map.

    Leave the field out, as in `children = #list > 0 and list or nil`. Only `api2` refuses `{}`.
    """,
)
FLOAT_FOR_INTEGER = Group.LUA.error(
    "float-for-integer",
    """A float is given where the game takes only an integer.

    `3.0` is refused, and `/` and `^` always give floats. Use `//` on integers, or `math.floor`.
    """,
)
COMMAND_FAILS = Group.LUA.error(
    "command-fails",
    """The call succeeds, but the game refuses the command when it carries it out.

    Most ranges of a body are checked only then, and the mod stops. It is a warning inside
    `sdk.commands.request`, which gives a failed receipt, and for a query, which gives nil.
    """,
)
SETTING_OUT_OF_RANGE = Group.LUA.warning(
    "setting-out-of-range",
    """A setting goes straight to the SDK, and allows a value that the SDK refuses.

    The mod stops when a player picks that value. Narrow `min`, `max` or `choices` in mod.json,
    or clamp the value.
    """,
)

BY_FAULT = {
    MismatchKind.TYPE: ARGUMENT_TYPE,
    MismatchKind.MISSING: MISSING_OPTION,
    MismatchKind.UNKNOWN_FIELD: UNKNOWN_OPTION,
    MismatchKind.VALUE: ARGUMENT_VALUE,
    MismatchKind.KEY: KEY_SYNTAX,
    MismatchKind.EMPTY_LIST: EMPTY_LIST,
    MismatchKind.FLOAT: FLOAT_FOR_INTEGER,
    None: COMMAND_FAILS,
}
