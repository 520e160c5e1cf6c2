"""The fields of mod.json, and its reader."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...base.hints import did_you_mean, listing, quote
from ...base.source import Source
from ..builds import BUILDS, Build
from ..codes import manifest as codes
from ..codes.files import INVALID_PATH
from ..codes.json_text import TEXT_LENGTH
from ..keys import KEY_RULE, MAX_KEY_BYTES, key_problem
from ..limits import MAX_STRING_CHARACTERS
from ..paths import CONTROL_CHARACTER, PATH_HELP
from ..schema.document import Document, Place
from ..schema.jsontext import number_in
from ..schema.records import JsonRecord, described
from ..schema.shapes import (
    Entries,
    Items,
    JsonBoolean,
    JsonChoice,
    JsonInteger,
    JsonNumber,
    JsonText,
    Nullable,
    Scalar,
    check_count,
)

MANIFEST_FILE = "mod.json"
MAX_SETTINGS = 24
MAX_CHOICES = 32
MAX_CHOICE_BYTES = 128
_KEY_PATTERN = f"^[a-z0-9_.-]{{1,{MAX_KEY_BYTES}}}$"
_VERSION_PART = re.compile(r"\+?0*([0-9]{1,10})")
_BOUND = Nullable(JsonNumber(double=True))


@dataclass(frozen=True, kw_only=True)
class Setting:
    label: str = described(JsonText(0, 120), "The name shown in the mod menu.")
    description: str = described(JsonText(0, 512), "The help shown in the mod menu; may be empty.")
    type: str = described(
        JsonChoice("boolean", "number", "string", "choice"), "boolean, number, string or choice."
    )
    default: bool | int | float | str = described(Scalar(), "The value until a player changes it.")
    min: float | None = described(_BOUND, "The lowest value of a number.", None)
    max: float | None = described(_BOUND, "The highest value of a number.", None)
    step: float | None = described(_BOUND, "How far one press in the menu moves a number.", None)
    choices: tuple[str, ...] = described(
        Items(JsonText(), "strings"), "The values of a choice.", ()
    )

    def accepts(self, value: object) -> bool:
        match self.type, value:
            case "boolean", bool():
                return True
            case "number", int() | float() if not isinstance(value, bool):
                low, high = self.min, self.max
                return low is not None and high is not None and low <= value <= high
            case "string", str():
                return len(value) <= MAX_STRING_CHARACTERS and not CONTROL_CHARACTER.search(value)
            case "choice", str():
                return value in self.choices
        return False

    def accepted_values(self) -> str:
        """What `accepts` takes, in words."""
        return {
            "boolean": "true or false",
            "number": f"a number from {self.min or 0:g} to {self.max or 0:g}",
            "choice": f"one of {listing(self.choices)}",
        }.get(self.type, f"one line of at most {MAX_STRING_CHARACTERS} characters")


@dataclass(frozen=True, kw_only=True)
class Manifest:
    id: str = described(JsonText(pattern=_KEY_PATTERN), f"The mod's unique name: {KEY_RULE}.")
    api: int = described(JsonInteger(), "The API number of the game build: 1 or 2.")
    name: str = described(JsonText(1, 120), "The name shown in the mod menu.")
    version: str = described(
        JsonText(pattern=r"^\+?\d+\.\+?\d+\.\+?\d+$"), 'Three whole numbers, such as "1.0.0".'
    )
    author: str = described(JsonText(0, 120), "Who made the mod; may be empty.")
    description: str = described(JsonText(0, 2048), "What the mod does; may be empty.")
    entry: str = described(JsonText(), 'The Lua file that the game runs, such as "main.lua".')
    settings: Mapping[str, Setting] = described(
        Entries(JsonRecord(Setting), "settings", MAX_SETTINGS, _KEY_PATTERN),
        "What a player can change in the mod menu, by key.",
        {},
    )
    enabled_by_default: bool = described(
        JsonBoolean(),
        "false keeps the mod off until a player turns it on.",
        True,
        "relaxed_formats",
    )


MANIFEST = JsonRecord(Manifest)


def read_manifest(data: bytes, build: Build) -> Document[Manifest]:
    document = Document[Manifest](Source.decode(MANIFEST_FILE, data), MANIFEST, build)
    manifest = document.value
    if document.is_valid("id") and (problem := key_problem(manifest.id)):
        document.refuse(
            codes.INVALID_ID, ("id",), f"{quote(manifest.id)} {problem}", f"use {KEY_RULE}"
        )
    if document.is_valid("api") and manifest.api != build.api:
        _refuse_api(document)
    if document.is_valid("version") and not _is_version(manifest.version):
        help = 'write three whole numbers and nothing else, such as "1.0.0"'
        complaint = f"{quote(manifest.version)} is not MAJOR.MINOR.PATCH"
        document.refuse(codes.INVALID_VERSION, ("version",), complaint, help)
    if build.api == 2 and document.is_valid("entry"):
        forbidden = re.search(r"\.\.|[\\:]", manifest.entry)
        if forbidden or not manifest.entry:
            complaint = f"contains `{forbidden.group()}`" if forbidden else "is empty"
            document.refuse(INVALID_PATH, ("entry",), complaint, PATH_HELP)
    for key, setting in manifest.settings.items():
        _check_setting(document, key, setting)
    return document


def _refuse_api(document: Document[Manifest]) -> None:
    api, build = document.value.api, document.build
    fitting = [other.name for other in BUILDS.values() if other.api == api]
    if fitting:
        complaint = f"is {api}, but the {build.name} build loads only API {build.api}"
        help = f"target a build for API {api} (--game {fitting[0]}), or port the mod"
    else:
        complaint, help = f"is {api}, which no known build loads", "use 1 (vehicles) or 2"
    document.refuse(codes.API_MISMATCH, ("api",), complaint, help)


def _is_version(version: str) -> bool:
    parts = [_VERSION_PART.fullmatch(part) for part in version.split(".")]
    return len(parts) == 3 and all(part and int(part[1]) < 2**32 for part in parts)


def _check_setting(document: Document[Manifest], key: str, setting: Setting) -> None:
    place = ("settings", key)
    if problem := key_problem(key):
        message = f"the setting key {quote(key)} {problem}"
        document.report(codes.INVALID_ID, document.key_span(*place), message, f"use {KEY_RULE}")
    if not document.is_valid(*place, "type"):
        return
    needs = {"number": ("min", "max", "step"), "choice": ("choices",)}.get(setting.type, ())
    if setting.type == "number":
        _check_range(document, place, setting)
    elif setting.type == "choice" and document.is_valid(*place, "choices"):
        check_count(document, (*place, "choices"), setting.choices, "choices", 1, MAX_CHOICES)
        for index, choice in enumerate(setting.choices):
            if (size := len(choice.encode())) > MAX_CHOICE_BYTES:
                help = f"shorten it to {MAX_CHOICE_BYTES} bytes"
                complaint = f"is {size:,} bytes long"
                document.refuse(TEXT_LENGTH, (*place, "choices", index), complaint, help)
    if all(document.is_valid(*place, name) for name in ("default", *needs) if name != "step"):
        _check_default(document, (*place, "default"), setting)


def _check_range(document: Document[Manifest], place: Place, setting: Setting) -> None:
    for name in ("min", "max", "step"):
        if getattr(setting, name) is None and document.is_valid(*place, name):
            help = "give a number setting all of min, max and step"
            document.refuse(codes.SETTING_RANGE, (*place, name), "is missing", help)
    low, high, step = setting.min or 0, setting.max or 0, setting.step or 0
    if document.is_valid(*place, "min") and document.is_valid(*place, "max") and low > high:
        complaint = f"is {low:g}, above the max of {high:g}"
        document.refuse(codes.SETTING_RANGE, (*place, "min"), complaint, "swap or correct the two")
    if document.is_valid(*place, "step") and step <= 0:
        document.refuse(codes.SETTING_RANGE, (*place, "step"), f"is {step:g}", "use a step above 0")


def _check_default(document: Document[Manifest], place: Place, setting: Setting) -> None:
    default, node = setting.default, document.node(*place)
    if setting.accepts(default) or node is None:
        return
    message = f"the default of {quote(str(place[1]))} must be {setting.accepted_values()}"
    found, help, fix = document.written(node), "change the default, or the setting", None
    if isinstance(default, str):
        meant = {"true": True, "false": False}.get(default, number_in(default))
        if meant is not None and math.isfinite(meant) and setting.accepts(meant):
            found += ", which is in quotes"
            fix = json.dumps(meant)
            help = f"write {fix}"
        elif setting.type == "choice":
            help = did_you_mean(default, setting.choices, help)
    document.mark_invalid(place)
    document.report(
        codes.SETTING_DEFAULT, document.span(*place), f"{message}, not {found}", help, fix
    )
