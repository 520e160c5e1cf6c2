"""`sdk.triggers`: boxes that send an event when the player or a tracked body enters or leaves."""

from ...common import BOOLEAN, KEY, NUMBER, POINT, QUATERNION, TEXT, VECTOR, within
from ...family import Family
from ...model import Event, Local, Param, SdkFunction
from ...spec.lists import ListOf, MapOf, Vector
from ...spec.scalars import Choice, Number
from ...spec.tables import Field, Table
from ...wrappers import command, forwards, non_empty, not_false, param, queues, reads
from ..values import BODY_KEY, ROTATION, one_line

MAX_BOXES, MAX_TRACKED = 64, 16
_GROUP = Choice("challenge", "stairs", "camera")
_BOX = Table(
    "TriggerBox",
    Field("center", POINT, "Its centre."),
    Field("half_extents", Vector(Number(0.005, 5000)), "Half of its size."),
    Field("rotation", ROTATION, "Its orientation.", None),
    Field("name", one_line(128), "Its name in events; by default the key.", None),
    Field("group", _GROUP, "Only a challenge volume sends events.", "challenge"),
)
_TRACKING = Table(
    "TriggerTracking",
    Field("radius", Number(0, 50), "The cylinder's radius; by default the player's.", None),
    Field("length", Number(0, 100), "How far it reaches above the body's position.", 0),
)
QUERY_SHAPE = Table(
    "TriggerShape",
    Field("radius", Number(0, 100), "The cylinder's radius.", 0.34),
    Field("length_scale", within(100), "Its half height for each metre from feet to head.", 0.5),
    Field("length_pad", within(100), "Added to its half height.", 0.05),
    Field("foot_pad", within(100), "How far it reaches below the feet.", 0.02),
)
_SET = command(
    "trigger_box",
    f"Adds or replaces a trigger volume. A mod can have {MAX_BOXES}.",
    KEY,
    Field("options", _BOX, "The box."),
)
_REMOVE = command("trigger_remove", "Removes a volume, without an exit event.", KEY, clears=True)
_ENABLE = command(
    "trigger_enable",
    "Switches one of the map's volumes off or on.",
    Field("id", one_line(128, least=1), "The volume's id."),
    Field("enabled", BOOLEAN, "False switches it off."),
)
_TRACK = command(
    "trigger_track",
    f"Tests a body against the volumes, as an upright cylinder. A mod can track {MAX_TRACKED}.",
    BODY_KEY,
    Field("options", _TRACKING, "The cylinder.", None),
)
_UNTRACK = command("trigger_untrack", "Stops tracking a body.", BODY_KEY, clears=True)
_CONFIGURE = command(
    "trigger_configure",
    "Changes the cylinder with which everything is tested. One mod at a time can.",
    Field("options", QUERY_SHAPE, "The cylinder; nil restores it.", None),
)


_VOLUME = Table(
    "TriggerVolume",
    Field("id", TEXT, "`mod:<mod id>:<key>` for a mod's volume."),
    Field("name", TEXT, "Its name."),
    Field("full_name", TEXT, "A map volume's long name.", None),
    Field("group", _GROUP, "Its group."),
    Field("source", Choice("map", "mod"), "Where it comes from."),
    Field("owner", TEXT, "The id of its mod.", None),
    Field("instance_id", TEXT, "A retail volume's instance.", None),
    Field("link_guid", TEXT, "What a retail volume is linked to.", None),
    Field("center", VECTOR, "Its centre."),
    Field("axes", ListOf(VECTOR), "Its three axes."),
    Field("rotation", QUATERNION, "Its orientation."),
    Field("half_extents", VECTOR, "Half of its size."),
    Field("fatness", NUMBER, "The radius of its edges; 0 for a mod's."),
    Field("aabb_min", VECTOR, "The low corner of its bounds."),
    Field("aabb_max", VECTOR, "The high corner of its bounds."),
    Field("enabled", BOOLEAN, "False if a mod has switched it off."),
    Field("inside", ListOf(TEXT), "The ids of the bodies inside it."),
)
_STATE = Table(
    "Triggers",
    Field("volumes", ListOf(_VOLUME), "The map's volumes, then the mods', by mod id and key."),
    Field("bodies", MapOf(ListOf(TEXT)), "For each body, the ids of the volumes that it is in."),
)
_SNAPSHOT = Table("Snapshot", Field("triggers", _STATE, "Trigger volumes."))
_CROSSING = (
    Field("body", TEXT, '"player", or `mod:<mod id>:<key>` for a tracked body.'),
    Field("volume", TEXT, "The volume's id."),
    Field("volume_name", TEXT, "The volume's name."),
    Field("group", _GROUP, "The volume's group."),
    Field("instance_id", TEXT, "Of a retail volume; otherwise a null that counts as true."),
    Field("link_guid", TEXT, "Of a retail volume; otherwise a null that counts as true."),
)

FAMILY = Family(
    functions=(
        forwards("triggers.box", _SET),
        forwards("triggers.remove", _REMOVE),
        forwards("triggers.untrack", _UNTRACK),
        queues("triggers.set_enabled", _ENABLE, "id", not_false(_ENABLE.table.fields["enabled"])),
        queues("triggers.track", _TRACK, "key", non_empty(_TRACK.table.fields["options"])),
        queues("triggers.configure", _CONFIGURE, non_empty(_CONFIGURE.table.fields["options"])),
        reads("triggers.list", "Every volume.", _SNAPSHOT, ("triggers", "volumes"), fallback={}),
        SdkFunction(
            "triggers.get",
            "The first volume with this id or name, which may be another mod's.",
            (Param("id", TEXT, "An id or a name."),),
            Local(),
            _VOLUME,
            may_be_nil=True,
        ),
        SdkFunction(
            "triggers.inside",
            "The ids of the volumes that a body is in.",
            (param(Field("body", TEXT, "A body's full id, not its key.", "player")),),
            Local(),
            ListOf(TEXT),
        ),
    ),
    commands=(_SET, _REMOVE, _ENABLE, _TRACK, _UNTRACK, _CONFIGURE),
    constants={"capabilities.triggers": 1, "triggers.version": 1},
    events=(
        Event("trigger_entered", "A body entered a volume. Every mod is told.", _CROSSING),
        Event("trigger_exited", "A body left a volume. Every mod is told.", _CROSSING),
    ),
    extensions=(_SNAPSHOT,),
    first_snapshot={"triggers": {"volumes": (), "bodies": {}}},
)
