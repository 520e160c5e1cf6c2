"""The codes of the JSON reader, for every JSON file that the game reads."""

from ..limits import JSON_DEPTH
from . import Group

JSON_SYNTAX = Group.JSON.error(
    "json-syntax",
    """The text is not JSON.

    `--fix` adds a missing comma, drops a doubled one, replaces invisible spaces, escapes a tab in
    a string, removes a Markdown code fence and corrects `True`, `False` and `None`. After a
    misplaced bracket or colon, only what comes before it in the file is checked.
    """,
)
JSON_COMMENT = Group.JSON.error(
    "json-comment",
    """A JSON file has a comment.

    Editors allow `//` and `/* */` in their own settings, but the game does not. Move the remark
    to the README. `--fix` leaves it, so that nothing you wrote is lost.
    """,
)
JSON_TRAILING_COMMA = Group.JSON.error(
    "json-trailing-comma",
    """A comma follows the last item of a list or an object.

    Write `[1, 2]`, not `[1, 2,]`. `--fix` removes it.
    """,
)
JSON_QUOTES = Group.JSON.error(
    "json-quotes",
    """A name or a string is not in straight double quotes.

    Word processors and chat programs turn `"id"` into `“id”`. Single quotes and bare names are
    refused too. `--fix` corrects all three.
    """,
)
JSON_NUMBER = Group.JSON.error(
    "json-number",
    """A number is written in a way that JSON does not allow.

    `--fix` rewrites `.5`, `5.`, `+5` and `05`. Correct `0,5`, `NaN`, `Infinity` or
    `1e400` yourself.
    """,
)
JSON_TOO_DEEP = Group.JSON.error(
    "json-too-deep",
    f"""Lists and objects are nested more than {JSON_DEPTH} deep.

    The game's reader stops there. This also applies to the JSON inside a model.
    """,
)
WRONG_TYPE = Group.JSON.error(
    "wrong-type",
    """A value is of the wrong kind, or a list of fixed length has another.

    The game converts nothing: `"220"` is not a number, `1` is not `true`, `1.0` is not a whole
    number, and `null` does not mean the default. `--fix` corrects the first three.
    """,
)
UNKNOWN_FIELD = Group.JSON.error(
    "unknown-field",
    """An object has a field that the game build does not know.

    One such field refuses the whole file, even `$schema` or `license`. It may be misspelt, or
    belong to a later build, which `--game` selects. `--fix` renames a field that differs only in
    letter case or separators, such as `maxSpeed`.
    """,
)
MISSING_FIELD = Group.JSON.error(
    "missing-field",
    """A required field is absent.

    `author` and `description` may be empty, but must be there. A vehicle needs `model` and
    `wheels`, and each wheel needs `position`, `radius`, `steering` and `driven`.
    """,
)
DUPLICATE_FIELD = Group.JSON.error(
    "duplicate-field",
    """A field is given twice in one object.

    Most JSON tools keep the last; the game refuses the file. Remove one.
    """,
)
DUPLICATE_KEY = Group.JSON.warning(
    "duplicate-key",
    """Two settings, or two clips, have the same name.

    The game keeps the last, and the first is lost. Rename or remove one.
    """,
)
LIST_FOR_OBJECT = Group.JSON.warning(
    "list-for-object",
    """A list stands where an object belongs.

    The game takes its items as the fields, in the order of its own source code, which can change
    between builds. Write `{}` with named fields.
    """,
)
OUT_OF_RANGE = Group.JSON.error(
    "out-of-range",
    """A number is outside what the game allows.

    The game names no field when this happens; the message gives the field and its range. Both
    ends are allowed. A vehicle's numbers are rounded to 32-bit floats before they are compared.
    """,
)
TEXT_LENGTH = Group.JSON.error(
    "text-length",
    """A string is empty where it may not be, or too long.

    Lengths are in UTF-8 bytes, so `é` counts as two and an emoji as four.
    """,
)
ITEM_COUNT = Group.JSON.error(
    "item-count",
    """There are too few or too many settings, choices, wheels, clips or frames.

    The message gives the allowed number.
    """,
)
UNKNOWN_CHOICE = Group.JSON.error(
    "unknown-choice",
    """A string is not one of the words that the field takes.

    A setting's `type` is `boolean`, `number`, `string` or `choice`.
    """,
)
