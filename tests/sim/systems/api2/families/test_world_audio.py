"""`sdk.world_audio`: who is heard, parking, alarms and refusals."""

import pytest

from support.own_systems import Playing
from support.sim import warning_codes


@pytest.fixture
def game(tmp_path):
    playing = Playing(tmp_path, "api2-main", mods="abc", files={"logs/run.tsv": "states"})
    playing.do("sdk.camera.set({0, 0, 0}, {0, 0, 1})")
    return playing


def spawn(key, kind="traffic", options=""):
    return f'{{kind="world_audio_spawn", key="{key}", object="{kind}", options={{{options}}}}}'


def event(key, name, options=""):
    return f'{{kind="world_audio_event", key="{key}", event="{name}", options={{{options}}}}}'


def state(game, field):
    return {key: each.get(field) for key, each in game.held("world_audio").items()}


@pytest.mark.parametrize(("kind", "reach"), [("traffic", 40), ("ped", 50), ("skater", 30)])
def test_each_kind_is_heard_within_its_reach(game, kind, reach):
    near, far = (f"position={{0, 0, {metres}}}" for metres in (reach - 0.1, reach + 0.1))
    game.request(spawn("near", kind, near), spawn("far", kind, far))
    assert state(game, "audible") == {"near": True, "far": False}
    assert state(game, "waiting") == {"near": False, "far": False}


@pytest.mark.parametrize(
    ("kind", "slots", "places"),
    [
        ("traffic", "", 16),
        ("ped", "slots='own'", 16),
        ("traffic", "slots='shared'", 4),
        ("ped", "slots='retail'", 15),
        ("skater", "", 1),
    ],
)
def test_the_nearest_take_the_places_of_a_pool(game, kind, slots, places):
    count = places + 1
    game.request(
        *(spawn(f"o{n}", kind, f"position={{0, 0, {count - n}}}, {slots}") for n in range(count))
    )
    assert [key for key, waiting in state(game, "waiting").items() if waiting] == ["o0"]
    assert sum(state(game, "audible").values()) == places
    assert game.read(f'sdk.world_audio.read("o{places}").instance') == "0"
    assert game.read(f"sdk.world_audio.info(){'.own' * (places == 16)}.waiting") == "1"


def test_an_area_is_heard_from_inside_it(game):
    area = "position={0, 0, 9}, extent={10, 1, 1}, bank='b'"
    game.request(
        spawn("across", "emitter", area), spawn("along", "emitter", area + ", forward={0, 0, 1}")
    )
    assert state(game, "audible") == {"across": False, "along": True}


def test_an_object_follows_its_body(game):
    assert game.request(spawn("a", options="body='box'")) == ["unknown body box"]
    game.do("""sdk.physics.spawn("box", {body_type = "static", position = {0, 5, 60},
        shape = {type = "sphere", radius = 1}})""")
    game.request(spawn("a", options="body='box'"))
    assert state(game, "position") == {"a": [0, 5, 60]}


def test_an_object_is_parked_half_a_second_after_its_last_update(game):
    game.request(
        spawn("car"),
        spawn("ghost", "skater", "source='state_log:run'"),
        spawn("zone", "reverb_zone", "extent={1, 1, 1}, preset='0123456789abcdef'"),
    )
    game.game.run(27)
    assert not any(state(game, "parked").values())
    game.game.run(2)
    assert state(game, "parked") == {"car": True, "ghost": False, "zone": False}
    game.do('sdk.world_audio.update("car", {speed = 3})')
    assert game.read('sdk.world_audio.read("car").parked') == "false"


def test_an_update_merges(game):
    game.request(spawn("a", options="engine='c04_taxi01', speed=1"))
    game.do('sdk.world_audio.update("a", {speed = 2, skidding = false})')
    car = game.held("world_audio")["a"]
    assert (car["engine"], car["speed"], car["skidding"]) == ("c04_taxi01", 2, False)


def test_refusals_have_the_games_words(game):
    game.request(spawn("zone", "reverb_zone", "extent={1, 1, 1}, preset='0123456789abcdef'"))
    assert game.request(
        '{kind="world_audio_update", key="gone"}',
        '{kind="world_audio_update", key="zone", options={speed=1}}',
        event("gone", "horn"),
        event("zone", "horn"),
        spawn("ghost", "skater", "source='state_log:gone'"),
        '{kind="world_audio_remove", key="gone"}',
    ) == [
        "unknown world audio object gone",
        "Invalid world audio update for zone",
        "unknown world audio object gone",
        "event horn does not apply to a ReverbZone object",
        "No such file or directory (os error 2)",
        None,
    ]


def test_a_mod_has_48_objects_and_all_have_128(game):
    def fill(mod, count):
        return game.request(*(spawn(f"o{n}") for n in range(count)), mod=mod)[-2:]

    full = [None, "World audio object limit reached (48/mod, 128 total)"]
    assert (fill("a", 49), fill("b", 48), fill("c", 33)) == (full, [None, None], full)


@pytest.mark.parametrize(
    ("parked", "speed", "rule", "seconds"),
    [
        ("true", 0.11, "", 8),
        ("true", 0.1, "", None),
        ("false", 5, "", None),
        ("true", 5, "{enabled = false}", None),
        ("true", 5, "{min_impact = 5}", None),
        ("true", 5, "{seconds = 2}", 2),
    ],
)
def test_an_impact_starts_the_alarm_of_a_parked_car(game, parked, speed, rule, seconds):
    game.do(f"sdk.world_audio.alarm_rule({rule})", mod="b")
    game.request(spawn("car", options=f"parked={parked}"), event("car", "impact", f"speed={speed}"))
    assert state(game, "alarm")["car"] == (seconds and pytest.approx(seconds, abs=0.05))


def test_an_audible_horn_reaches_a_subscriber(game):
    game.do("""sdk.audio.subscribe{} function each_frame()
        for _, e in ipairs(sdk.audio.events()) do sdk.log(e.tag .. " " .. e.source) end end""")
    game.request(spawn("near"), spawn("far", options="position={0, 0, 99}"))
    game.request(event("near", "horn"), event("far", "horn"))
    assert game.log == ["horn world"]


def test_a_speech_name_that_cannot_be_confirmed_gets_a_warning(game):
    game.request(spawn("ped", "ped"))
    errors = game.request(
        *(event("ped", "speech", f"value='{v}'") for v in ("Knock_Down", "127", "128"))
    )
    assert ([e is None for e in errors], warning_codes(game.game)) == ([True, True, False], [])
    game.request(event("ped", "speech", "value='LongCheer'"))
    assert warning_codes(game.game)[-1] == "unconfirmed-retail-name"


def test_the_last_announcer_counts_and_all_goes_with_the_mod_or_the_map(game):
    game.do("sdk.world_audio.announcer(35)")
    game.do('sdk.world_audio.announcer(36) sdk.world_audio.announce("480")', mod="b")
    assert game.read("sdk.world_audio.info().announcer") == "36"
    game.game.disable("b")
    game.request(spawn("car"))
    assert game.read("sdk.world_audio.info().announcer") == "nil"
    game.change_map()
    assert game.read('sdk.world_audio.read("car")') == "nil"
