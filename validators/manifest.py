"""Rules about mod.json."""

from collections.abc import Iterator

from ..game.formats.manifest import MAX_STRING_CHARACTERS, Manifest
from ..game.keys import KEY_RULE
from ..game.schema.document import Document
from .rules import Diagnostic, Group, Severity, rule

rule(
    "manifest-missing",
    Severity.ERROR,
    Group.MANIFEST,
    """There is no mod.json at the root of the mod.

    On Windows, look for a hidden extension: Notepad saves `mod.json.txt`.
    """,
)
rule(
    "invalid-id",
    Severity.ERROR,
    Group.MANIFEST,
    f"""The mod's id, or the key of a setting, is not a valid name.

    Use {KEY_RULE}. The part before the first dot may not be a Windows device
    name such as `con`, `aux` or `com1`.
    """,
)
rule(
    "api-mismatch",
    Severity.ERROR,
    Group.MANIFEST,
    """`api` is not the number of the game build.

    A build loads mods of exactly one API: 1 has vehicles, 2 has general physics. The build comes
    from `--game`, else from `game` in skatemod.toml, else from the mod itself.
    """,
)
API1_MOD = rule(
    "api1-mod",
    Severity.NOTE,
    Group.MANIFEST,
    """The mod is for API 1, which today's builds of the game refuse.

    It needs an API 1 build. For a vehicle on today's builds, start from
    `skatemod new --template car` or `skatemod import-kart --api 2`.
    """,
)
rule(
    "invalid-version",
    Severity.ERROR,
    Group.MANIFEST,
    """`version` is not three whole numbers.

    Write `"1.0.0"`. The game refuses `"1.0"`, `"v1.0.0"` and `"1.0.0-beta"`.
    """,
)
rule(
    "setting-range",
    Severity.ERROR,
    Group.MANIFEST,
    """A number setting lacks a usable `min`, `max` or `step`.

    All three are required, with `min` at most `max` and `step` above 0.
    """,
)
rule(
    "setting-default",
    Severity.ERROR,
    Group.MANIFEST,
    f"""A setting's default is not a value that the setting accepts.

    A number lies from `min` to `max`, a choice is one of `choices`, and a string is one line of at
    most {MAX_STRING_CHARACTERS} characters. `--fix` takes a number or a boolean out of its quotes.
    """,
)


def check_manifest(manifest: Document[Manifest]) -> Iterator[Diagnostic]:
    if manifest.sound("api") and manifest.value.api == 1:
        message = "this is an API 1 mod: today's API 2 builds of the game refuse it"
        yield API1_MOD.at(manifest.span("api"), message, "run it on an API 1 build")
