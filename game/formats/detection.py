"""What a package's JSON says about it: its vehicles, its clips and the build it is for."""

import re
from contextlib import suppress

from ...base.source import Source
from ..builds import API2_MAIN, Build, builds_of
from ..limits import API1_PACKAGE_ENTRIES, VEHICLE_BYTES
from ..package.files import PackageFiles
from ..problems import FileRefusal
from ..schema.jsontext import JsonNode, number_in, parse_json
from ..schema.records import features_used
from .manifest import MANIFEST_FILE

_NEVER_DEFINITIONS = (".glb", ".gltf", ".png", ".jpg", ".wav", ".lua", ".md", ".bak", ".orig")
_CLIP_HEAD_BYTES = 4096
_CLIP_FIELD = re.compile(r'"bone_names"\s*:|"frames"\s*:\s*\[\s*\[\s*\[')


def find_vehicles(files: PackageFiles) -> dict[str, JsonNode]:
    """The files that look like vehicle definitions, whatever their names, even broken ones."""
    found = {}
    # A package with more files than API 1 allows is refused anyway.
    for name in files.names()[: 2 * API1_PACKAGE_ENTRIES]:
        if name == MANIFEST_FILE or name.lower().endswith(_NEVER_DEFINITIONS) or "/." in f"/{name}":
            continue
        try:
            source = Source.decode(name, files.head(name, VEHICLE_BYTES))
        except FileRefusal:
            continue
        usual_name = name.rpartition("/")[2] == "vehicle.json"
        if usual_name or "wheels" in source.text or ".glb" in source.text:
            root = parse_json(source)[0]
            if usual_name or _looks_like_a_vehicle(root) or _is_broken_vehicle(root, source):
                found[name] = root
    return found


def find_clip_files(files: PackageFiles) -> list[str]:
    """The JSON files that start as a file of clips does."""
    found = []
    for name in files.names()[: 2 * API1_PACKAGE_ENTRIES]:
        if name.lower().endswith(".json") and "/." not in f"/{name}":
            with suppress(FileRefusal):
                text = Source.decode(name, files.head(name, _CLIP_HEAD_BYTES)).text
                found += [name] if _CLIP_FIELD.search(text) else []
    return found


def _looks_like_a_vehicle(root: JsonNode) -> bool:
    from .vehicle import VEHICLE

    names = set(root.names())
    known = names & VEHICLE.fields.keys()
    wheels = root.get("wheels")
    lists_wheels = wheels is not None and wheels.kind == "array"
    if wheels and lists_wheels and any(wheel.get("driven") for wheel in wheels.value):
        return True
    model = root.get("model")
    names_a_glb = model is not None and model.kind == "string" and model.value.endswith(".glb")
    if names_a_glb and known == names and names - {"model", "version"}:
        return True
    clues = ("model" in names, lists_wheels, len(known - {"version"}) >= 3)
    return sum(clues) >= 2 and 2 * len(known) > len(names)


def _is_broken_vehicle(root: JsonNode, source: Source) -> bool:
    """Whether it is a vehicle whose fields an early syntax error hides from the parser."""
    unread = root.kind == "broken" or not root.closed
    meant_as_json = source.file.lower().endswith(".json") or root.kind == "object"
    fields = (re.search(f'["“]{name}["”]', source.text) for name in ("wheels", "driven", "radius"))
    return unread and meant_as_json and all(fields)


def declared_api(manifest: JsonNode) -> int | None:
    """The API number that the author meant, however it is written."""
    node = manifest.get("api")
    if node is None or node.kind not in ("number", "string"):
        return None
    api = number_in(node.value) if node.kind == "string" else node.value
    return int(api) if api in (1, 2) else None


def default_build(manifest: JsonNode | None, files: PackageFiles) -> Build:
    """Today's build for API 2, and for API 1 the oldest that knows every field of its vehicles."""
    api = declared_api(manifest) if manifest else None
    vehicles = find_vehicles(files) if api != 2 else {}
    if api != 1 and not vehicles:
        return API2_MAIN
    from .vehicle import VEHICLE  # slow to import, and most mods have no vehicle

    needed = {family for root in vehicles.values() for family in features_used(VEHICLE, root)}
    return next(build for build in builds_of(1) if needed <= set(build.families))
