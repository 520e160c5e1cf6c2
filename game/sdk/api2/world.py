"""`sdk.volumes`, `sdk.session`, `sdk.net`, `sdk.input`, `sdk.graphs` and `sdk.engine`."""

from ..common import BOOLEAN, FRACTION, KEY, LOOKUP_KEY, PEER_ID, RGB, TEXT, within
from ..inputs import ACTIONS
from ..model import MOD_ID, Arg, Local, Param, Reads, SdkFunction
from ..spec.base import Anything
from ..spec.lists import ListOf, Vector
from ..spec.scalars import Choice, Integer, Number
from ..spec.tables import Field, Table
from ..wrappers import as_text, command, forwards, param, queues, reads
from .player import DESTINATION
from .snapshot import GRAPH, SNAPSHOT
from .values import ROTATION, WORLD_POSITION, peer

ENGINE_SYSTEMS = (
    *("player", "rig", "bodies", "input", "graphs", "animation"),
    *("scoring", "world", "camera", "network", "commands"),
)
_OFFLINE_NETWORK = {
    "active": False,
    "local_id": "0",
    "is_host": True,
    "host_id": "0",
    "players": ["0"],
    "states": {},
    "status": "",
}
_IDLE_PAD = {"buttons": 0, "triggers": [0, 0], "left": [0, 0], "right": [0, 0]}

_PEER = Field("peer", peer(), "A connected player's id.")
_PEER_PARAM = param(_PEER, adapt=as_text, written_as=PEER_ID)
_GRAPH_NAME = Field("graph", Choice("action", "motion"), "Which of the skater's state graphs.")
_BOX = Table(
    "VolumeBox",
    WORLD_POSITION,
    Field("size", Vector(Number(above=0.01, high=500)), "Its full size, not half."),
    Field("rotation", ROTATION, "Its orientation.", None),
    Field("visible", BOOLEAN, "True draws it.", False),
    Field("color", RGB, "Red, green and blue.", (0.2, 0.85, 1)),
    Field("opacity", FRACTION, "1 is solid.", 0.35),
)
_FORWARDED = {
    "volumes.box": command(
        "volume_box",
        "Watches which players are inside a box. A mod can have 32.",
        KEY,
        Field("options", _BOX, "The box."),
    ),
    "volumes.remove": command("volume_remove", "Removes a volume, if it exists.", KEY, clears=True),
    "session.claim": command(
        "session_claim", "Takes the session's authority; for the host.", outlasts_mod=True
    ),
    "input.override_action": command(
        "input_override",
        "Holds a gamepad action at a value, whatever the player does.",
        Field("action", Integer(min(ACTIONS), max(ACTIONS)), "The action's number."),
        Field("value", within(1), "The value; nil ends the override.", None),
    ),
    "graphs.set_enabled": command(
        "graph_gate",
        "Switches an element of a state graph on or off.",
        _GRAPH_NAME,
        Field("target", Choice("state", "transition", "behavior"), "What kind of element."),
        Field("index", Integer(0, 65535), "Its id in the graphs catalog."),
        Field("enabled", BOOLEAN, "On or off; nil restores the game's own setting.", None),
    ),
}
_TRANSFER = command(
    "session_transfer", "Hands the session's authority to a player.", _PEER, outlasts_mod=True
)
_TELEPORT = command(
    "session_teleport",
    "Moves any player; for the session's authority.",
    _PEER,
    DESTINATION,
    outlasts_mod=True,
)
_INSPECT = command(
    "engine_inspect",
    "Asks for a catalog, which arrives as the value of a receipt.",
    Field("system", Choice("graphs", "scoring"), "Which catalog."),
)

COMMANDS = (*_FORWARDED.values(), _TRANSFER, _TELEPORT, _INSPECT)
FUNCTIONS = (
    *(forwards(name, target) for name, target in _FORWARDED.items()),
    queues("session.transfer", _TRANSFER, _PEER_PARAM),
    queues("session.teleport", _TELEPORT, _PEER_PARAM, "options"),
    queues("engine.inspect", _INSPECT, param(KEY), "system", requested=True),
    reads("session.info", "Who plays, and who has authority.", SNAPSHOT, ("session",), fallback={}),
    reads(
        "net.info", "The multiplayer session.", SNAPSHOT, ("network",), fallback=_OFFLINE_NETWORK
    ),
    reads("input.pad", "The first gamepad, raw.", SNAPSHOT, ("pad",), fallback=_IDLE_PAD),
    reads(
        "volumes.read",
        "One of the mod's volumes, with who is inside it.",
        SNAPSHOT,
        ("volumes", MOD_ID, Arg(0)),
        LOOKUP_KEY,
    ),
    reads(
        "engine.systems",
        "The names that engine.read knows.",
        SNAPSHOT,
        ("engine", "systems"),
        fallback={},
    ),
    SdkFunction(
        "graphs.read",
        "Where one of the skater's state graphs is now.",
        (param(_GRAPH_NAME),),
        Reads(("engine", "graphs", Arg(0))),
        GRAPH,
        may_be_nil=True,
    ),
    SdkFunction(
        "net.players", "The ids of all players, this one included.", (), Local(), ListOf(TEXT)
    ),
    SdkFunction(
        "engine.read",
        "The part of the snapshot that belongs to a system.",
        (Param("system", Choice(*ENGINE_SYSTEMS, "systems"), "The system's name."),),
        Local(),
        Anything(),
    ),
)
