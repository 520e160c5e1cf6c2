"""The rules that the JSON reader reports, for mod.json, vehicle definitions and clip files."""

from ..game.limits import JSON_DEPTH
from .rules import Group, Severity, rule

rule(
    "json-syntax",
    Severity.ERROR,
    Group.JSON,
    """The text is not JSON.

    `--fix` adds a missing comma, drops a doubled one, replaces invisible spaces, escapes a tab in
    a string, removes a Markdown code fence and corrects `True`, `False` and `None`. After a
    misplaced bracket or colon, only what comes before it in the file is checked.
    """,
)
rule(
    "json-comment",
    Severity.ERROR,
    Group.JSON,
    """A JSON file has a comment.

    Editors allow `//` and `/* */` in their own settings, but the game does not. Move the remark
    to the README. `--fix` leaves it, so that nothing you wrote is lost.
    """,
)
rule(
    "json-trailing-comma",
    Severity.ERROR,
    Group.JSON,
    """A comma follows the last item of a list or an object.

    Write `[1, 2]`, not `[1, 2,]`. `--fix` removes it.
    """,
)
rule(
    "json-quotes",
    Severity.ERROR,
    Group.JSON,
    """A name or a string is not in straight double quotes.

    Word processors and chat programs turn `"id"` into `“id”`. Single quotes and bare names are
    refused too. `--fix` corrects all three.
    """,
)
rule(
    "json-number",
    Severity.ERROR,
    Group.JSON,
    """A number is written in a way that JSON does not allow.

    `--fix` rewrites `.5`, `5.`, `+5` and `05`. Correct `0,5`, `NaN`, `Infinity` or
    `1e400` yourself.
    """,
)
rule(
    "json-too-deep",
    Severity.ERROR,
    Group.JSON,
    f"""Lists and objects are nested more than {JSON_DEPTH} deep.

    The game's reader stops there. This also applies to the JSON inside a model.
    """,
)
rule(
    "wrong-type",
    Severity.ERROR,
    Group.JSON,
    """A value is of the wrong kind, or a list of fixed length has another.

    The game converts nothing: `"220"` is not a number, `1` is not `true`, `1.0` is not a whole
    number, and `null` does not mean the default. `--fix` corrects the first three.
    """,
)
rule(
    "unknown-field",
    Severity.ERROR,
    Group.JSON,
    """An object has a field that the game build does not know.

    One such field refuses the whole file, even `$schema` or `license`. It may be misspelt, or
    belong to a later build, which `--game` selects. `--fix` renames a field that differs only in
    letter case or separators, such as `maxSpeed`.
    """,
)
rule(
    "missing-field",
    Severity.ERROR,
    Group.JSON,
    """A required field is absent.

    `author` and `description` may be empty, but must be there. A vehicle needs `model` and
    `wheels`, and each wheel needs `position`, `radius`, `steering` and `driven`.
    """,
)
rule(
    "duplicate-field",
    Severity.ERROR,
    Group.JSON,
    """A field is given twice in one object.

    Most JSON tools keep the last; the game refuses the file. Remove one.
    """,
)
rule(
    "duplicate-key",
    Severity.WARNING,
    Group.JSON,
    """Two settings, or two clips, have the same name.

    The game keeps the last, and the first is lost. Rename or remove one.
    """,
)
rule(
    "list-for-object",
    Severity.WARNING,
    Group.JSON,
    """A list stands where an object belongs.

    The game takes its items as the fields, in the order of its own source code, which can change
    between builds. Write `{}` with named fields.
    """,
)
rule(
    "out-of-range",
    Severity.ERROR,
    Group.JSON,
    """A number is outside what the game allows.

    The game names no field when this happens; the message gives the field and its range. Both
    ends are allowed. A vehicle's numbers are rounded to 32-bit floats before they are compared.
    """,
)
rule(
    "text-length",
    Severity.ERROR,
    Group.JSON,
    """A string is empty where it may not be, or too long.

    Lengths are in UTF-8 bytes, so `é` counts as two and an emoji as four.
    """,
)
rule(
    "item-count",
    Severity.ERROR,
    Group.JSON,
    """There are too few or too many settings, choices, wheels, clips or frames.

    The message gives the allowed number.
    """,
)
rule(
    "unknown-choice",
    Severity.ERROR,
    Group.JSON,
    """A string is not one of the words that the field takes.

    A setting's `type` is `boolean`, `number`, `string` or `choice`.
    """,
)
