"""A map's trigger volumes: the JSON of `<map>.triggers`, or of its `TVOL` extension."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ...base.geometry.vectors import FORWARD, LEFT, UP, Vec3, cross, dot
from ..errors import Refusal
from .storage import require

_MAX_VOLUMES = 4096
_HexId = Annotated[str, Meta(pattern=r"^(0x)?[0-9a-fA-F]{1,16}\Z")]


class TriggerBox(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Literal["box"]
    center: Vec3
    half_extents: Vec3
    axes: tuple[Vec3, Vec3, Vec3] = (LEFT, UP, FORWARD)
    fatness: float = 0.0
    """A margin all around it."""


class TriggerRecord(Struct, frozen=True):
    id: Annotated[str, Meta(min_length=1, max_length=128, pattern=r"^[^\x00-\x1f\x7f-\x9f]*\Z")]
    name: Annotated[str, Meta(max_length=512)]
    shape: TriggerBox
    full_name: Annotated[str, Meta(max_length=2048)] | None = None
    instance_id: _HexId | None = None
    link_guid: _HexId | None = None
    group: Literal["challenge", "stairs", "camera"] = "challenge"


class _TriggerFile(Struct):
    format: Literal["skate3rust-trigger-volumes"]
    version: Literal[1]
    volumes: Annotated[list[TriggerRecord], Meta(max_length=_MAX_VOLUMES)]


def parse_triggers(data: bytes) -> list[TriggerRecord]:
    """Raises `Refusal` as the game does, which reads nothing but plain UTF-8."""
    is_marked = data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
    require(not is_marked, "Trigger volumes: the file starts with a byte order mark (BOM)")
    try:
        volumes = msgspec.json.decode(data, type=_TriggerFile).volumes
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal(f"Trigger volumes: {error}") from None
    seen = set()
    for volume in volumes:
        box = volume.shape
        x, y, z = box.axes
        valid = min(*box.half_extents, box.fatness) >= 0 and abs(dot(cross(x, y), z)) > 1e-6
        require(valid, f"Trigger volume {volume.id} has an invalid box")
        require(volume.id not in seen, f"Trigger volumes: duplicate id {volume.id}")
        seen.add(volume.id)
    return volumes
