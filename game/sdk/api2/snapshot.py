"""What API 2 tells a mod about the game."""

from ..common import (
    BOOLEAN,
    INTEGER,
    MAP,
    NETWORK_FIELDS,
    NUMBER,
    QUATERNION,
    SESSION_FIELDS,
    SHARED_SNAPSHOT_FIELDS,
    TEXT,
    VECTOR,
)
from ..spec.base import Anything
from ..spec.lists import ListOf, MapOf, Vector
from ..spec.scalars import Choice
from ..spec.tables import Field, Table
from .rig_snapshot import MOD_BODY, RIG

_MODES = Choice("ground", "air", "grind", "bail", "teleport", "offboard", "offboard_air")
_PLAYER_FIELDS = (
    Field("position", VECTOR, "Where the skater is."),
    Field("rotation", QUATERNION, "The skater's orientation."),
    Field("forward", VECTOR, "Which way the skater faces."),
    Field("heading", NUMBER, "Radians about +Y, with 0 facing +Z."),
    Field("velocity", VECTOR, "The board's velocity."),
    Field("speed", NUMBER, "The length of velocity."),
    Field("angvel", VECTOR, "The deck's spin."),
    Field("state", INTEGER, "The game's state number."),
    Field("category", INTEGER, "The group of that state."),
    Field("filtered", INTEGER, "A steadier group, behind mode."),
    Field("on_board", BOOLEAN, "False on foot."),
    Field("mode", _MODES, "What the skater is doing."),
    Field("grind", TEXT, "The name of the current grind.", None),
    Field("bailing", BOOLEAN, "True during a wipeout."),
    Field("suspended", BOOLEAN, "A mod has frozen the skater.", None),
    Field("name", TEXT, "The player's name.", None),
    Field("trick", TEXT, "The latest trick announced, landed or not."),
    Field("trick_seq", INTEGER, "Counts announced tricks."),
    Field("landing_seq", INTEGER, "Counts banked landings; a combo is one."),
    Field("landed_trick", TEXT, "The trick of the latest landing, as the player reads it."),
    Field("landed_trick_base", TEXT, "Its id, the same in every language.", None),
    Field("landed_spin_degrees", INTEGER, "Its body spin, with a sign.", None),
    Field("landed_clean", BOOLEAN, "That landing was clean.", None),
    Field("landed_sketchy", BOOLEAN, "That landing was sketchy.", None),
    Field("bail_seq", INTEGER, "Counts wipeouts."),
    Field("new_trick", BOOLEAN, "True in the tick that announces a trick."),
    Field("modified_trick", BOOLEAN, "True in the tick that turns a trick into another."),
    Field("close_tricks", BOOLEAN, "True in the tick that cancels a sequence."),
    Field("sequence", BOOLEAN, "A trick sequence is open."),
    Field("score", NUMBER, "The score of the open or the last sequence."),
    Field("line", NUMBER, "The line's score."),
    Field("multiplier", NUMBER, "The combo multiplier."),
    Field("line_time", NUMBER, "How long the line has left."),
    Field("clean", BOOLEAN, "The current trick counts as clean."),
    Field("sketchy", BOOLEAN, "The current trick counts as sketchy."),
    Field("switch", BOOLEAN, "Riding switch."),
    Field("fakie", BOOLEAN, "Riding fakie."),
    Field("nollie", BOOLEAN, "In nollie stance."),
    Field("intents", MapOf(NUMBER), "What the game takes the player's input to mean."),
)
_SKATER = Table(
    "Skater",
    *_PLAYER_FIELDS,
    Field("id", TEXT, "The player's id."),
    Field("local", BOOLEAN, "True for this player."),
)
_PAD = Table(
    "Pad",
    Field("buttons", INTEGER, "XInput bits."),
    Field("triggers", Vector(size=2), "Left and right, 0 to 1."),
    Field("left", Vector(size=2), "The left stick's x and y, without a dead zone."),
    Field("right", Vector(size=2), "The right stick's x and y, without a dead zone."),
)
_PAIR = (
    Field("a", TEXT, "The older body's key, so \"ground\" is here; nil if not the mod's.", None),
    Field("b", TEXT, "The newer body's key; nil if not the mod's.", None),
)
_PAIR_CHANGE = Table("PairChange", *_PAIR, Field("started", BOOLEAN, "False when they parted."))
_PHYSICS = Table(
    "Physics",
    Field("bodies", MapOf(MOD_BODY), "The mod's bodies, by key."),
    Field("contacts", ListOf(_PAIR_CHANGE), "Changes to touching in the last step."),
    Field("touching", ListOf(Table("Pair", *_PAIR)), "Pairs that are near each other.", None),
)
GRAPH = Table(
    "Graph",
    Field("current", INTEGER, "The current state's id.", None),
    Field("previous", INTEGER, "The id of the state before.", None),
    Field("name", TEXT, "The current state's name.", None),
    Field("dt", NUMBER, "The length of its last step."),
    Field("state_times", Anything(), "How long states have lasted."),
    Field("active_behaviors", ListOf(INTEGER), "The ids of the running behaviours."),
)
_TICK = Field("tick", INTEGER, "When this was recorded.")
_ANIMATION = Table(
    "Animation",
    _TICK,
    Field("pose_generation", INTEGER, "Rises with every new pose."),
    Field("bone_count", INTEGER, "How many bones the skater has."),
)
_GRAPHS = Table(
    "Graphs",
    _TICK,
    Field("action", GRAPH, "The action graph."),
    Field("motion", GRAPH, "The motion graph."),
)
_ENGINE = Table(
    "Engine",
    Field("systems", ListOf(TEXT), "The names that sdk.engine.read knows."),
    Field("animation", _ANIMATION, "The skater's animation."),
    Field("graphs", _GRAPHS, "The skater's state graphs."),
)
_PLAYERS = Field("players", ListOf(TEXT), "The ids of all players.")
_NETWORK = Table("Network", *NETWORK_FIELDS, _PLAYERS, Field("host_id", TEXT, "The host's id."))
_SESSION = Table(
    "Session",
    *SESSION_FIELDS,
    _PLAYERS,
    Field("authority", TEXT, "The id of the player who may move the others."),
)
_VOLUME = Table(
    "Volume",
    Field("position", VECTOR, "Its centre."),
    Field("size", VECTOR, "Its full size."),
    Field("rotation", QUATERNION, "Its orientation."),
    Field("inside", ListOf(TEXT), "The ids of the players inside it."),
)
RECEIPT = Table(
    "Receipt",
    Field("token", INTEGER, "What sdk.commands.request returned."),
    Field("ok", BOOLEAN, "Whether the command worked."),
    Field("error", TEXT, "Why it did not.", None),
    Field("value", Anything(), "The catalog that was asked for.", None),
    _TICK,
)
_ATTACHMENT = Table(
    "Attachment", Field("body", TEXT, "The body's key."), Field("owner", TEXT, "Its mod's id.")
)
_CAMERA = Table("Camera", Field("position", VECTOR, "Where it is."))

SNAPSHOT = Table(
    "Snapshot",
    *SHARED_SNAPSHOT_FIELDS,
    Field("map", MAP, "The loaded map."),
    Field("camera", _CAMERA, "The gameplay camera.", None),
    Field("player", Table("Player", *_PLAYER_FIELDS), "The local skater."),
    Field("skaters", MapOf(_SKATER), "Every player's skater, by id."),
    Field("pad", _PAD, "The first gamepad."),
    Field("physics", _PHYSICS, "The mod's bodies; empty outside on_fixed_update."),
    Field("player_physics", RIG, "The skater's ragdoll."),
    Field("engine", _ENGINE, "The engine's own systems.", None),
    Field("network", _NETWORK, "The multiplayer session."),
    Field("session", _SESSION, "Who plays, and who has authority."),
    Field("volumes", MapOf(MapOf(_VOLUME)), "Volumes, by mod id and key."),
    Field("command_results", MapOf(MapOf(RECEIPT)), "Receipts, by mod id and key.", None),
    Field("attach", _ATTACHMENT, "The body that carries the skater.", None),
    Field("detach_error", TEXT, "Why the last detach failed.", None),
    Field("detach_pending", BOOLEAN, "A detach is under way."),
)
