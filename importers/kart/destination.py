"""The folder that an import goes into: a new mod, or one that has a vehicle already."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import SkatemodError
from ...base.gltf.scene import Json
from ...base.json_edit import with_value
from ...game.builds import API1, API1_BIKES, API2_MAIN, Build
from ...game.errors import Refusal
from ...game.formats.vehicle import VehicleDefinition, parse_vehicle
from ...project.build import update_mod
from ...project.bundle.bundler import with_built_entry
from ...project.bundle.modules import ROOT_SOURCE
from ...project.config import CONFIG_FILE
from ...project.mod import open_mod
from ...project.user_settings import linked_game
from ...project.writing import read_files, recover, write_files
from ...templates.assets.sounds import freewheel
from ...templates.scaffold import refuse_overwriting, template_files
from .definition import DEFINITION, Merged, merge_definition
from .model_file import recorded_fit
from .preview import is_own_preview
from .two_wheeler import VehicleKind

PREVIEW = "preview.png"
_TEMPLATES = {API1.api: ("kart",), API2_MAIN.api: ("car", "bike")}
"""For each API, the template for a car, and last that for a two-wheeler."""
_BICYCLE_INCLINES = b"inclines = [5, 10, 15]"
_ANY_FIELDS: Build = API1_BIKES
"""The build that accepts every field. `check` reports fields that the mod's own build lacks."""


@dataclass(frozen=True)
class KartDestination:
    folder: Path
    new_files: dict[str, bytes]
    """The template, if there is no mod yet."""
    model: str
    definition: bytes
    previous_fit: Json | None
    force: bool
    seen: dict[str, bytes]
    """The files that the import may replace, as they were when it began."""
    api: int

    def merge(self, fitted: Json) -> tuple[Merged, VehicleDefinition]:
        try:
            merged = merge_definition(
                self.definition, _ANY_FIELDS, self.previous_fit, fitted, self.force
            )
            return merged, parse_vehicle(merged.data, _ANY_FIELDS)
        except Refusal as refusal:
            raise SkatemodError(
                f"the game would refuse a vehicle of this shape: {refusal.text}",
                "check the wheels, or give a smaller --length",
            ) from refusal

    def write(self, made: dict[str, bytes]) -> list[str]:
        files = self.new_files | made
        if ROOT_SOURCE in files:
            files = with_built_entry(files)
        if self.new_files:
            write_files(self.folder, files, self.seen)
        else:
            update_mod(open_mod(self.folder), files, self.seen)
        return sorted(files)


def open_destination(
    folder: Path, api: int | None, force: bool, kind: VehicleKind = VehicleKind.CAR
) -> KartDestination:
    """Inspect the target folder, and raise if an import would overwrite the user's work."""
    if api not in (None, *_TEMPLATES):
        raise SkatemodError(f"there is no API {api}", "use --api 1 or --api 2")
    title = Path(os.path.normpath(folder.absolute())).name
    recover(folder)
    if (folder / "mod.json").is_file():
        return _existing_mod(folder, title, api, force)
    api = api or (linked.api if (linked := linked_game()) else API1.api)
    files = template_files(_TEMPLATES[api][0 if kind is VehicleKind.CAR else -1], title)
    if kind is VehicleKind.BICYCLE:
        _make_a_bicycle(files, api)
    try:
        refuse_overwriting(folder, [] if force else [*files, PREVIEW])
    except SkatemodError as obstacle:
        help_text = (
            f"{obstacle.help}, or replace them with --force" if folder.is_dir() else obstacle.help
        )
        raise SkatemodError(obstacle.message, help_text) from obstacle
    template = json.loads(files[DEFINITION])
    seen = read_files(folder, [*files, PREVIEW]) if force else {}
    return KartDestination(
        folder, files, template["model"], files[DEFINITION], template, force, seen, api
    )


def _make_a_bicycle(files: dict[str, bytes], api: int) -> None:
    """Give a template gentler slopes to climb, and a freewheel's sound or none."""
    files[CONFIG_FILE] = re.sub(rb"inclines = .*", _BICYCLE_INCLINES, files[CONFIG_FILE])
    if api == API1.api:
        text = with_value(files[DEFINITION].decode(), ["engine_audio", "enabled"], "false")
        files[DEFINITION] = text.encode()
    else:
        del files["engine.wav"]
        files["freewheel.wav"] = freewheel()
        option = b'sound = "engine.wav"', b'rolling_sound = "freewheel.wav"'
        files[ROOT_SOURCE] = files[ROOT_SOURCE].replace(*option)


def _existing_mod(folder: Path, title: str, api: int | None, force: bool) -> KartDestination:
    if not (folder / DEFINITION).is_file():
        raise SkatemodError(
            f"{folder} is a mod with no {DEFINITION}; nothing was written",
            "import into a new folder, then copy what you need from it",
        )
    definition = (folder / DEFINITION).read_bytes()
    try:
        own_api = open_mod(folder).build.api
        vehicle = parse_vehicle(definition, _ANY_FIELDS)
    except Refusal as refusal:
        raise SkatemodError(
            f"cannot import into {folder}, which has a fault: {refusal.text}",
            "mend it first; `skatemod check` says how",
        ) from refusal
    if api not in (None, own_api):
        raise SkatemodError(
            f"{folder} is a mod for API {own_api}, and its Lua would not run on API {api}",
            "import into a new folder",
        )
    model, rider = vehicle.model, vehicle.animations.file
    seen = read_files(folder, filter(None, (model, PREVIEW, rider))) | {DEFINITION: definition}
    previous, foreign = None, []
    if (old := seen.get(model)) is not None:
        previous = recorded_fit(old) or _template_fit(old, own_api, title)
        foreign += [] if previous else [model]
    if PREVIEW in seen and not is_own_preview(seen[PREVIEW]):
        foreign.append(PREVIEW)
    if foreign and not force:
        raise SkatemodError(
            f"{folder} has your own {' and '.join(foreign)}; nothing was written",
            "use --force to replace only that; your Lua and handling are kept",
        )
    return KartDestination(folder, {}, model, definition, previous, force, seen, own_api)


def _template_fit(model: bytes, api: int, title: str) -> Json | None:
    """The definition of the template whose model this is, if any."""
    for name in _TEMPLATES[api]:
        files = template_files(name, title)
        definition = json.loads(files[DEFINITION])
        if files[definition["model"]] == model:
            return definition
    return None
