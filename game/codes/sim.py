"""The warnings of a running mod: things that the game lets pass in silence."""

from . import Group

# `check` finds these four as well.
UNKNOWN_SDK_NAME = Group.LUA.error(
    "unknown-sdk-name",
    """`sdk` has nothing of this name.

    Calling it stops the mod. Where the mod tests for the name first, a likely typo is a warning
    and anything else is a note.
    """,
)
QUERY_OUTSIDE_FIXED_UPDATE = Group.LUA.warning(
    "query-outside-fixed-update",
    """A physics query can run outside `on_fixed_update`, where it finds nothing.

    Everywhere else, timers included, rays and `sdk.physics.read` give nil and the contact lists
    are empty. A ground ray in `on_load` that falls back to height 0 buries things on a raised
    map. Set a flag there, and do the work in the next `on_fixed_update`.
    """,
)
FORCE_OUTSIDE_FIXED_UPDATE = Group.LUA.warning(
    "force-outside-fixed-update",
    """A force or torque can be queued outside `on_fixed_update`, where it moves nothing.

    The game clears it before the next physics step. Impulses work from any callback.
    """,
)
COMMAND_IN_UNLOAD = Group.LUA.warning(
    "command-in-unload",
    """The game discards every command that `on_unload` queues.

    A teleport back to safety never happens, and `sdk.log` writes nothing. Offer such things in a
    menu or on a key. Commands that only tidy up get a note, as the game removes all that the mod
    made anyway.
    """,
)

OPTION_IGNORED = Group.SIM.warning(
    "option-ignored", "An SDK function was given an option that it never reads."
)
UNKNOWN_KEY = Group.SIM.warning(
    "unknown-key", "The mod asked for a key name that does not exist, so it is never down."
)
UNLOAD_FAILS = Group.SIM.warning(
    "unload-fails", "`on_unload` raised an error after another one, which the game shows instead."
)
LOAD_WORK_LOST_ON_RELOAD = Group.SIM.warning(
    "load-work-lost-on-reload",
    """The mod sets things up only in `on_load`, whose commands API 2 drops after a reload.

    Do the set-up in the first `on_fixed_update` instead.
    """,
)
FAILED_RECEIPT_UNREAD = Group.SIM.warning(
    "failed-receipt-unread", "A request failed, and the mod never read `sdk.commands.result`."
)
LIMIT_NEARLY_REACHED = Group.SIM.warning(
    "limit-nearly-reached", "The mod used over 90% of a budget or a limit. Past it, the mod stops."
)
INPUT_AFTER_LAST_TICK = Group.SIM.warning(
    "input-after-last-tick", "A flag names a tick beyond `--ticks`, so it had no effect."
)
ATTACH_IGNORED = Group.SIM.warning(
    "attach-ignored", "The game ignores an attach until `sdk.player.detaching()` is false."
)
PLAYER_FELL_OUT = Group.SIM.warning(
    "player-fell-out", "The player is falling far below the map, usually after a teleport."
)
NODE_NOT_MATCHED = Group.SIM.warning(
    "node-not-matched", "The game ignores an override of a node that is missing, or matches twice."
)
MESH_WITHOUT_BODY = Group.SIM.warning(
    "mesh-without-body", "A mesh has been hidden for a second, because its body does not exist."
)
MODEL_NOT_LOADED = Group.SIM.warning(
    "model-not-loaded", "The game cannot read a GLB, and draws nothing for it."
)
UNCONFIRMED_RETAIL_NAME = Group.SIM.warning(
    "unconfirmed-retail-name",
    """The mod names a menu entry or a camera shot that only the player's disc can confirm.

    `sim` goes on as if it existed. If it does not, the game stops the mod. Try it in the game and
    silence the warning, or send the command with `sdk.commands.request`.
    """,
)
AUDIO_CLIPPING = Group.SIM.warning(
    "audio-clipping", "With `--audio`, the voices add up to more than full scale. Lower `volume`."
)
SOUND_OUT_OF_REACH = Group.SIM.warning(
    "sound-out-of-reach",
    """A sound is silent because it plays more than 40 m from the camera.

    From `api2-main` on, the game's own mixer plays a mod's sounds. It ignores `spatial_scale` and
    fades a sound out at 40 m, so one that older builds let you hear from afar is lost. Give it
    `falloff = {radius = METRES}`, or `native = false` for the old mixer.
    """,
)
AUDIO_JSON_IGNORED = Group.SIM.warning(
    "audio-json-ignored",
    """`audio.json` has an error, so the run goes on without it. `check` lists all its errors.""",
)
PLAYLIST_UNREADABLE = Group.SIM.warning(
    "playlist-unreadable",
    """A playlist exists but cannot be read. The game only logs that, and keeps its music.

    A playlist is a JSON object with a list of `tracks`. The game's `--music-playlist` writes one.
    """,
)
FORCE_REPLACED = Group.PHYSICS.warning(
    "force-replaced",
    """A second force or torque on a body in one tick replaces the first.

    A torque also erases the turning effect of a force at a point. Add them up in Lua, or use
    impulses, which do add.
    """,
)
KINEMATIC_VELOCITY = Group.PHYSICS.warning(
    "kinematic-velocity", "`set_linvel` and `set_angvel` move only dynamic bodies. Use `set_pose`."
)
JOINTS_LOCK = Group.PHYSICS.warning(
    "joints-lock",
    """A revolute and a prismatic joint on the same two bodies leave no motion free.

    Put a hub body between them, with one joint on each side.
    """,
)
QUERY_OUT_OF_RANGE = Group.PHYSICS.warning(
    "query-out-of-range", "An argument of a physics query is out of range, so the query gives nil."
)
BODY_BURIED = Group.PHYSICS.warning(
    "body-buried",
    """A body was placed under the ground, and is falling.

    Find the ground's height with `sdk.physics.raycast` in `on_fixed_update`.
    """,
)
BODY_FELL = Group.PHYSICS.warning(
    "body-fell", "A body is falling more than 5 m below the map's lowest point."
)
ENTER_IGNORED = Group.DRIVING.warning(
    "enter-ignored",
    """The game ignored `sdk.vehicle.enter`.

    The model was still loading, the seat was taken, the player was bailing, teleporting or over 4 m
    away, or the vehicle moved at over 3 m/s.
    """,
)
EXIT_IGNORED = Group.DRIVING.warning(
    "exit-ignored",
    """The game ignored `sdk.vehicle.exit`.

    The player was in another vehicle, or still getting in or out. Over 3 m/s the mod gets the event
    `vehicle_exit_blocked` instead.
    """,
)
EXIT_OBSTRUCTED = Group.DRIVING.warning(
    "exit-obstructed", "There was no room at `exit`, so the player went back to where they got in."
)
CONTROLS_LAPSED = Group.DRIVING.warning(
    "controls-lapsed",
    """No `sdk.vehicle.control` came for 0.25 s, so the game let go and set the brake to 0.2.

    Call it in every `on_fixed_update`.
    """,
)
REVERSE_WHILE_ASLEEP = Group.DRIVING.warning(
    "reverse-while-asleep",
    """Before `api1-tyres`, a vehicle at rest falls asleep, and only forward throttle wakes it.

    Send one tick of throttle 0.01 before reversing. Asleep, it reports a speed of about -0.6 m/s.
    """,
)
VEHICLE_OVERTURNED = Group.DRIVING.warning(
    "vehicle-overturned", "A vehicle lies on its side or roof. `skatemod tune` can prevent that."
)
VEHICLE_FELL = Group.DRIVING.warning(
    "vehicle-fell", "A vehicle is falling below the map, and the game never brings it back."
)
VEHICLE_UNSTABLE = Group.DRIVING.warning(
    "vehicle-unstable", "A vehicle's motion overflowed, and the engine froze it."
)
ENGINE_WITHOUT_SOUND = Group.DRIVING.warning(
    "engine-without-sound",
    """`engine_audio` is enabled, but `vehicle.new` was given no sound to play.

    API 2 has no built-in engine sound. Pass `{ sound = "engine.wav" }`.
    """,
)
WHEELS_IGNORE_BODY = Group.DRIVING.warning(
    "wheels-ignore-body",
    """A car's chassis ran onto a body, such as a ramp, that its wheels passed through.

    The wheels of `skatemod.vehicle` ride on the map alone, unless it has `{ on_bodies = true }`.
    """,
)
PEER_MOD_DIFFERS = Group.MULTIPLAYER.warning(
    "peer-mod-differs",
    "Two players' copies of a mod differ, if only by a line end, so they share nothing.",
)
PEER_BODIES_OVERLAP = Group.MULTIPLAYER.warning(
    "peer-bodies-overlap",
    """Two players spawn a body on the same spot, where the game would collide them.

    Spawn it on the host alone, or give each player a place of their own.
    """,
)
BODIES_NOT_REPLICATED = Group.MULTIPLAYER.warning(
    "bodies-not-replicated", "A player has more bodies than the game copies to the other players."
)
SESSION_TELEPORT_DROPPED = Group.MULTIPLAYER.warning(
    "session-teleport-dropped",
    "A session teleport was lost, because an earlier one was still waiting.",
)
TEST_UNKNOWN_FIELD = Group.TESTS.warning(
    "test-unknown-field",
    """A test reads a field that this table of the game never has, as in `player().bailling`.

    The value is always nil, so `assert.falsy` or `assert.is_nil` on it checks nothing.
    """,
)
TEST_UNKNOWN_TEXT = Group.TESTS.warning(
    "test-unknown-text",
    """A test reads a row of text that the mod never writes.

    The mod did not write the key during the test, and no string in its Lua is that key or starts
    it. `game:text` can then only give nil.
    """,
)
