"""Explains a name that `sdk` does not have: a typo, the other API, or another game branch."""

from enum import Enum
from functools import cache
from typing import NamedTuple

from ...base.hints import closest, propose
from ..builds import API1, API2, BUILDS, Build
from . import branches
from .catalog import sdk_for
from .spec.tables import Table


class HostValue(NamedTuple):
    lua_type: str
    doc: str


VALUES = {
    "mod_id": HostValue("string", "The id in mod.json."),
    "settings": HostValue(
        "table<string, any>", "Each setting's value. A change replaces the table."
    ),
    "snapshot": HostValue("sdk.Snapshot", "The game's state. Every callback gets a new table."),
    "time.elapsed": HostValue("number", "Seconds of play since the mod was loaded."),
}
"""What `sdk` holds in every build, besides functions and constants."""

_COUNTERPARTS = {
    "scene.remove": "use sdk.ui.remove or sdk.graphics.remove",
    "scene": "use sdk.graphics.mesh",
    "vehicle": "build vehicles from sdk.physics, as the car template does",
    "ui.remove": "use sdk.scene.remove",
    "graphics": "use sdk.scene.cube",
    "input.pad": "use sdk.input.action or sdk.vehicle.input",
}


class Origin(Enum):
    TYPO = "typo"
    OTHER_API = "other API"
    BRANCH = "branch"


@cache
def sdk_names(build: Build) -> frozenset[str]:
    """Every dotted name under `sdk`, namespaces included."""
    sdk = sdk_for(build)
    leaves = [*sdk.functions, *sdk.constants, *VALUES]
    return frozenset([*leaves, *(n[:at] for n in leaves for at in _dots(n))])


def _dots(name: str) -> list[int]:
    return [at for at, character in enumerate(name) if character == "."]


def origin(name: str, build: Build) -> Origin:
    """The likeliest reason why `build` has no `sdk.<name>`."""
    root = name.partition(".")[0]
    if {name, root} & branches.NAMES[build.api]:
        return Origin.BRANCH
    other = sdk_names(API2 if build.api == 1 else API1)
    if name in other or (root in other and root not in sdk_names(build)):
        return Origin.OTHER_API
    return Origin.TYPO


def explain_unknown(name: str, build: Build) -> str:
    """A sentence of help for `sdk.<name>`, which `build` does not have."""
    root, _, member = name.partition(".")
    match origin(name, build):
        case Origin.BRANCH:
            return f"sdk.{name} {_from_a_branch(build)}; test that it exists before using it"
        case Origin.OTHER_API:
            help_text = _COUNTERPARTS.get(name) or _COUNTERPARTS.get(root)
            fact = f"sdk.{name} belongs to API {3 - build.api}, and this mod is API {build.api}"
            return f"{fact}; {help_text}" if help_text else fact
    if meant := meant_name(name, build):
        return propose(f"sdk.{meant}")
    siblings = sorted(n.partition(".")[2] for n in sdk_names(build) if n.startswith(f"{root}."))
    if member and siblings:
        return f"sdk.{root} has {', '.join(siblings)}"
    return f"sdk has {', '.join(sorted(n for n in sdk_names(build) if '.' not in n))}"


def meant_name(name: str, build: Build) -> str | None:
    """The name under `sdk` that `name` is probably a misspelling of."""
    names = sdk_names(build)
    root, _, member = name.partition(".")
    if root not in names:
        if meant := closest(root, (n for n in names if "." not in n)):
            return f"{meant}.{member}" if f"{meant}.{member}" in names else meant
    elif meant := closest(member, (n[len(root) + 1 :] for n in names if n.startswith(f"{root}."))):
        return f"{root}.{meant}"
    moved = (n for n in names if n.rpartition(".")[2] == (member or root))
    return (
        None
        if root == "capabilities" or (member and root not in names)
        else min(moved, default=None)
    )


def first_build_with(word: str, api: int) -> Build | None:
    """The oldest build of an API that has a field or an event called `word`."""
    return next((b for b in BUILDS.values() if b.api == api and word in _words(b)), None)


def _from_a_branch(build: Build) -> str:
    return (
        f"comes from a later branch of the game, which {build.name} lacks and skatemod does not "
        "model"
    )


def explain_newer(word: str, build: Build, owner: str = "") -> str:
    """Help for an event, or a field of `owner`, that only later builds have; otherwise ""."""
    if word in (branches.FIELDS[build.api].get(owner, ()) if owner else branches.EVENTS[build.api]):
        return f"`{word}` {_from_a_branch(build)}"
    first = first_build_with(word, build.api)
    if first is None or word in _words(build):
        return ""
    return f"`{word}` came with {first.name}; set that as `game` in skatemod.toml to use it"


@cache
def _words(build: Build) -> frozenset[str]:
    sdk = sdk_for(build)
    roots = [sdk.snapshot, *(command.table for command in sdk.commands.values())]
    tables = [spec for root in roots for spec in root.walk() if isinstance(spec, Table)]
    fields = [field.name for event in sdk.events.values() for field in event.fields]
    return frozenset([*sdk.events, *fields, *(name for table in tables for name in table.fields)])
