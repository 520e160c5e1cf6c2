"""Explains a name that `sdk` does not have: a typo, the other API, a newer build or a fork."""

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

from ...base.hints import closest, propose
from ..builds import API1, API2_MAIN, Build, builds_of
from . import forks
from .catalog import sdk_for
from .spec.base import Spec
from .spec.tables import Table
from .values import ArgumentError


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
    NEWER_BUILD = "newer build"
    FORK = "fork"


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
    if name in forks.NAMES[build.api]:
        return Origin.FORK
    if build_adding_name(name, build):
        return Origin.NEWER_BUILD
    other = sdk_names(API2_MAIN if build.api == 1 else API1)
    if name in other or (root in other and root not in sdk_names(build)):
        return Origin.OTHER_API
    return Origin.TYPO


def explain_unknown(name: str, build: Build) -> str:
    """A sentence of help for `sdk.<name>`, which `build` does not have."""
    root, _, member = name.partition(".")
    match origin(name, build):
        case Origin.FORK:
            source = _not_modelled(forks.NAMES[build.api][name])
            return f"sdk.{name} {source}; test that it exists before using it"
        case Origin.NEWER_BUILD:
            newer = build_adding_name(name, build)
            assert newer
            return f"sdk.{name if name in sdk_names(newer) else root} {needs(newer)}"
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


def _newer_than(build: Build) -> list[Build]:
    builds = builds_of(build.api)
    return builds[builds.index(build) + 1 :]


def build_adding_name(name: str, build: Build) -> Build | None:
    """The first newer build with `sdk.<name>`, or else with a namespace that `build` lacks."""
    root = name.partition(".")[0]
    for wanted in (name, *([] if root in sdk_names(build) else [root])):
        if found := next((b for b in _newer_than(build) if wanted in sdk_names(b)), None):
            return found
    return None


def build_adding_member(owner: str, word: str, build: Build) -> Build | None:
    """The first newer build in which `owner`, a table or a function, has the field `word`.

    With no `owner`, the word is an event's name.
    """
    if (owner, word) in members(build):
        return None
    return next((b for b in _newer_than(build) if (owner, word) in members(b)), None)


def build_accepting(function: str, arguments: list[Any], build: Build) -> Build | None:
    """The first newer build that takes these arguments, which `build` refuses."""
    for newer in _newer_than(build):
        try:
            sdk_for(newer).binder(function)(arguments)
        except ArgumentError:
            continue
        return newer
    return None


def needs(build: Build) -> str:
    return f'came with {build.name}; to use it, set game = "{build.name}" in skatemod.toml'


def _not_modelled(fork: str) -> str:
    return f"comes from {fork}, which skatemod does not model"


def explain_newer(word: str, build: Build, owner: str = "") -> str:
    """Help for an event, or a field of `owner`, that only other builds have; otherwise ""."""
    if fork := forks.MEMBERS[build.api].get((owner, word)):
        return f"`{word}` {_not_modelled(fork)}"
    newer = build_adding_member(owner, word, build)
    return f"`{word}` {needs(newer)}" if newer else ""


@cache
def members(build: Build) -> frozenset[tuple[str, str]]:
    """Each (table, field), each (function, option at any depth), and ("", event)."""
    sdk = sdk_for(build)
    found = {("", event) for event in sdk.events}
    results = (each.returns for each in sdk.functions.values())
    given = (sdk.snapshot, *results, *(each.argument for each in sdk.callbacks.values()))
    found.update((table.name, field) for table in _tables(given) for field in table.fields)
    for name, function in sdk.functions.items():
        for table in _tables(param.spec for param in function.params):
            found.update((owner, field) for owner in (name, table.name) for field in table.fields)
    return frozenset(found)


def _tables(specs: Iterable[Spec | None]) -> Iterator[Table]:
    return (part for spec in specs if spec for part in spec.walk() if isinstance(part, Table))
