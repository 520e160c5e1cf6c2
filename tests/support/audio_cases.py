"""A valid example of every command of the game's own audio, with the limits of its fields."""
# ruff: noqa: E501

from support.sdk_limits import (
    BOOLEAN,
    KEY,
    POINT,
    UNIT,
    Case,
    Limit,
    between,
    count,
    integer,
    path,
    vector,
    within,
    words,
)

K, V = {"key": "a"}, [1, 2, 3]
SYMBOL = Limit(["a", "A_9" * 21 + "z"], ["", "a" * 65, "a-b", "a b", "é", 5])
WORD = integer(-(2**31), 2**31 - 1)
NAME = Limit(["a", "A.b-_9" + "z" * 58], ["", "a" * 65, "a..b", "a b", "a/b"])
CURVE = words("squared", "linear", "flat")
WORDS = {"words": count(0, 32, int), "words.1": WORD}


def under(prefix, limits):
    return {
        " ".join(f"{prefix}.{name}" for name in names.split()): limit
        for names, limit in limits.items()
    }


def only(*accepted):
    return Limit(list(accepted), [])


def never(*refused):
    return Limit([], list(refused))


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


FALLOFF = {"radius": between(0.1, 10_000), "core": UNIT, "curve": CURVE, "other": never(1)}
PLAY = {"path": "a.wav"}
MATCH = {"match": {"tag": "pop"}}
PATCH = Limit(
    [None, nested(8), {f"k{n}": 1 for n in range(512)}, {f"k{n}": [1e9 / 7] * 256 for n in range(13)}],
    [{}, {"a": {}}, nested(9), {f"k{n}": 1 for n in range(513)}, {f"k{n}": [1e9 / 7] * 256 for n in range(15)}, {"a..b": 1}, {"a" * 65: 1}, [1], 1],
)  # fmt: skip
LEAF = Limit(
    [1e9, -1e9, True, "a" * 64, [1] * 256], [1e9 + 1, -1e9 - 1, "a" * 65, [1] * 257, [True], [2e9]]
)
PLACE = {"position": POINT, "heading": within(1000), "body": KEY}
MOVING = {**PLACE, "velocity": vector(within(200)), "voice": integer(0, 96)}
SLOTS, SPEED = {"slots": words("own", "shared", "retail")}, {"speed": between(0, 200)}
AREA = {
    **PLACE,
    "extent": vector(between(0.1, 10_000)),
    "forward": Limit([[1000, -1000, 0], [0.0011, 0, 0]], [[1000.1, 0, 0], [0.0009, 0, 0]]),
    "core": UNIT,
}
TRAFFIC = {
    **MOVING,
    **SPEED,
    "engine": NAME,
    "load": within(100),
    "horn": integer(0, 6),
    "skidding parked": BOOLEAN,
}
PED = {
    **MOVING,
    "shoe_class weight": integer(1, 5),
    "feet": vector(BOOLEAN, 2),
    "materials": vector(integer(0, 143), 2),
    "close_range footsteps tazing photo_flag": BOOLEAN,
}
SKATER = {
    **MOVING,
    **SPEED,
    "from": between(0, 36_000),
    "seconds": between(1, 600),
    "wheels": vector(BOOLEAN, 4),
    "material grind_material": integer(0, 143),
    "loose_board": integer(0, 2),
    "grinding air": BOOLEAN,
}
EMITTER = {**AREA, "bank": NAME, "patch": integer(0, 500), "volume": UNIT, "falloff": CURVE}
ZONE = {**AREA, "preset": Limit(["0123456789abcDEF"], ["0" * 15, "0" * 17, "g" * 16])}
SOURCE = Limit(
    ["lite", "state_log:" + "a" * 64],
    ["full", "state_log:", "state_log:a/b", "state_log:a..b", "state_log:" + "a" * 65],
)


def spawn(kind, limits, foreign, **required):
    limits = under("options", {**limits, foreign: never(1)})
    lacking = [{k: v for k, v in required.items() if k != name} for name in required]
    return Case(
        "world_audio.spawn key object options",
        {**K, "object": kind, "options": required},
        {**limits, "options": never(*lacking)},
    )


def event(name, limits, **required):
    limits = {
        **under("options", {**limits, "other": never(1)}),
        "options": never(*[{}] * len(required)),
    }
    return Case(
        "world_audio.event key event options", {**K, "event": name, "options": required}, limits
    )


def rule(fields, limits):
    return Case("audio.rule key rule", {**K, "rule": fields}, under("rule", limits))


MAIN_CASES = {
    "audio_play": [
        Case("audio.play key options", {**K, "options": {**PLAY, "falloff": {"radius": 5}}}, under("options", {"native": Limit([True], [False, 1]), "reverb": BOOLEAN, "group": words("world", "player"), **under("falloff", FALLOFF)})),
        Case("audio.play key options", {**K, "options": {**PLAY, "native": False}}, under("options", {"falloff": never({"radius": 5}), "reverb": never(True, False), "group": never("world")})),
    ],
    "audio_post": [Case("audio.post key class words", {**K, "class": "c", "words": [1]}, {"key": KEY, "class": SYMBOL, **WORDS})],
    "audio_redeliver": [Case("audio.redeliver key words", {**K, "words": [1]}, {"key": KEY, **WORDS})],
    "audio_release": [Case("audio.release key", K, {"key": KEY})],
    "audio_set_global": [Case("audio.set_global name value", {"name": "g"}, {"name": SYMBOL, "value": WORD})],
    "audio_watch": [
        Case(
            "audio.watch *",
            {"globals": ["g"], "mixmap": [{"slot": "player", "output": 0}]},
            {
                "globals": count(0, 16, lambda n: "g"),
                "globals.1": SYMBOL,
                "mixmap": count(0, 16, lambda n: {"slot": "player", "output": n}),
                "mixmap.1.slot": words("global", "player", "ambience", "collision", "traffic", "pedestrian", "emitter"),
                "mixmap.1.object": integer(0, 127),
                "mixmap.1.instance mixmap.1.output": integer(0, 31),
            },
        )
    ],
    "audio_subscribe": [Case("audio.subscribe *", {"tags": ["pop"]}, {"tags": count(0, 16, lambda n: "pop"), "tags.1": SYMBOL})],
    "audio_rule": [
        Case("audio.rule key rule", K, {"key": KEY}),
        rule({**MATCH, "action": "mute"}, {
            "match": never({}, None),
            "match.tag": Limit(["pop", "emitter"], ["zone_change", "speech", "body_impact"]),
            "match.kind": Limit(["post", "splice", "emitter_start"], ["release"]),
            "match.source": Limit(["player", "world", "npc", "emitter"], ["ambience"]),
            "match.class match.slot": NAME,
            "match.id": WORD,
            "action": never("replace", "layer", "drop"),
            "play": never(PLAY),
            "min_interval": between(0, 10),
        }),
        rule({**MATCH, "action": "layer", "play": {**PLAY, "falloff": {"radius": 1}}}, {
            "action": only("replace"),
            **under("play", {"path": path("wav", any_case=True), "volume": UNIT, "pitch": between(0.25, 4), "reverb": BOOLEAN, "group": words("player", "world"), "offset": vector(within(100)), "frame": words("world", "owner"), "position": never(V), "at": never("world", "centre", "here"), **under("falloff", FALLOFF)}),
        }),
        rule({**MATCH, "action": "layer", "play": {**PLAY, "at": "world", "position": V}}, under("play", {"position": POINT, "falloff": only({"radius": 1}), "offset": never(V), "frame": never("world")})),
        rule({**MATCH, "action": "layer", "play": {**PLAY, "at": "centre"}}, under("play", {"at": only("center"), "position offset": never(V), "frame": never("world")})),
    ],
    "audio_set_mixmap_input": [
        Case("audio.set_mixmap_input slot object instance input value *", {"slot": "any", "object": 0, "instance": 0, "input": 0}, {"slot": SYMBOL, "object": integer(0, 127), "instance": integer(0, 31), "input": integer(0, 15), "value": Limit([-(2**31), 2**31 - 1, 3.0], [-(2**31) - 1, 2**31, 0.5])}),
        Case("audio.set_mixmap_input slot object instance input value *", {"slot": "any", "object": 0, "instance": 0, "input": 0, "float": True}, {"value": Limit([0.5, 2**31], [float("inf")])}),
    ],
    "audio_seed": [Case("audio.seed seed", {}, {"seed": Limit([0, 2**63 - 1], [-1, 1.0])})],
    "audio_set_tuning": [Case("audio.set_tuning domain patch", {"domain": "bus", "patch": {"a": 1}}, {"domain": words("player", "world", "bus", "reverb"), "patch": PATCH, "patch.a": LEAF})],
    "audio_frontend": [Case("audio.frontend name", {"name": "a"}, {"name": Limit(["a_9" * 21 + "z"], ["", "a" * 65, "A", "a-b"])})],
    "audio_teleport_effect": [Case("audio.teleport_effect amount", {"amount": 0}, {"amount": UNIT})],
    "engine_inspect": [Case("", {"system": "graphs"}, {"system": Limit(["scoring", "audio_catalog", "audio_tuning:bus", "audio_tuning:bus" + "/a" * 125 + "/ab"], ["audio", "audio_tuning:", "audio_tuning:grain", "audio_tuning:bus/", "audio_tuning:bus/a..b", "audio_tuning:bus" + "/a" * 127, "world_tuning:props"])})],
    "world_audio_spawn": [
        spawn("traffic", {**TRAFFIC, **SLOTS}, "shoe_class"),
        spawn("ped", {**PED, **SLOTS}, "speed"),
        spawn("skater", {**SKATER, "source": SOURCE}, "horn"),
        spawn("emitter", EMITTER, "voice", extent=V, bank="b"),
        spawn("reverb_zone", ZONE, "volume", extent=V, preset="0" * 16),
        Case("world_audio.spawn key object options", {**K, "object": "ped"}, {"key": KEY, "object": never("car", "emitter")}),
    ],
    "world_audio_update": [Case("world_audio.update key options", {**K, "options": {}}, under("options", {**TRAFFIC, **PED, **SKATER, **EMITTER, **ZONE, "source": never("lite"), "slots": never("own")}))],
    "world_audio_event": [
        event("horn", {"kind": integer(1, 5), "seconds": between(0, 30)}),
        event("alarm", {"seconds": never(1)}),
        event("impact", {**SPEED, "source": words("player", "character", "vehicle", "object")}, speed=1),
        event("speech", {"value": Limit([0, 127, "a", "A_ /9" + "z" * 59], [-1, 128, 1.5, "", "a" * 65, "a-b"])}, value=1),
        event("tazer", {"seconds": between(0, 30)}),
        event("body_fall", {"kind": integer(1, 255)}, kind=1),
        event("reaction", {"value": words("slam", "slam_b", "trick", "crash", "chase"), "by": integer(0, 96)}, value="slam"),
        Case("world_audio.event key event options", {**K, "event": "horn"}, {"event": never("honk", "impact")}),
    ],
    "world_audio_remove": [Case("world_audio.remove key", K, {"key": KEY})],
    "world_audio_announcer": [Case("world_audio.announcer character", {}, {"character": integer(1, 103)})],
    "world_audio_announce": [Case("world_audio.announce event options", {"event": "a", "options": {"words": [1]}}, {"event": Limit([24_576, 24_751, "480_slam_pro"], [24_575, 24_752, "a b", ""]), "options.pro": integer(0, 96), "options.words": count(0, 33, int), "options.words.1": integer(0, 2**32 - 1)})],
    "world_audio_alarm_rule": [Case("world_audio.alarm_rule options", {"options": {}}, {"options": only(None), **under("options", {"enabled": BOOLEAN, "min_impact": between(0, 200), "seconds": between(0, 600)})})],
}  # fmt: skip
