"""What API 2 mods see while the game starts, before it has built a snapshot."""

from ...core.input import ACTION_INPUTS, Pad
from ...core.system import SnapshotFields

NO_PHYSICS = {"bodies": {}, "contacts": ()}

_ZERO = (0, 0, 0)
_PLAYER = {
    **dict.fromkeys(("position", "velocity", "angvel"), _ZERO),
    **dict.fromkeys(("heading", "speed"), 0.0),
    **dict.fromkeys(("state", "category", "filtered", "score", "line", "line_time"), 0),
    **dict.fromkeys(("trick_seq", "landing_seq", "bail_seq"), 0),
    **dict.fromkeys(("on_board", "bailing", "new_trick", "modified_trick", "close_tricks"), False),
    **dict.fromkeys(("sequence", "clean", "sketchy", "switch", "fakie", "nollie"), False),
    **dict.fromkeys(("trick", "landed_trick"), ""),
    "rotation": (0, 0, 0, 1),
    "forward": (0, 0, 1),
    "mode": "ground",
    "multiplier": 1.0,
    "intents": {},
}
_OFFLINE = {"active": False, "local_id": "0", "is_host": True, "players": ("0",)}


def first_snapshot() -> SnapshotFields:
    return {
        "tick": 0,
        "paused": False,
        "replay": False,
        "map": {"name": "", "generation": 0},
        "player": _PLAYER,
        "skaters": {},
        "keys": {},
        "actions": (0.0,) * len(ACTION_INPUTS),
        "pad": Pad()._asdict(),
        "physics": NO_PHYSICS,
        "player_physics": {
            **dict.fromkeys(("contacts", "joints", "parts"), ()),
            "dt": 0,
            "ragdoll": False,
            "partial_ragdoll": False,
        },
        "network": {**_OFFLINE, "host_id": "0", "status": "", "states": {}},
        "session": {**_OFFLINE, "authority": "0"},
        "volumes": {},
        "detach_pending": False,
    }
