"""JSON schemas for editors, written from the same descriptions that the readers follow."""

from ..builds import Build
from ..schema.document import Schema
from .manifest import MANIFEST
from .rider import CLIP_FILE
from .vehicle import VEHICLE


def json_schemas(build: Build) -> dict[str, Schema]:
    """By file name. They cover single fields; `check` also tests how fields fit together."""
    manifest = MANIFEST.schema(build)
    manifest["properties"]["api"]["const"] = build.api
    schemas = {"mod": manifest}
    if build.api == 1:
        vehicle = VEHICLE.schema(build) | {"required": ["model", "wheels"]}
        schemas |= {"vehicle": vehicle, "rider": CLIP_FILE.schema(build)}
    return {
        f"{name}.schema.json": {
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": f"{name}.json for the {build.name} build",
            **schema,
        }
        for name, schema in schemas.items()
    }
