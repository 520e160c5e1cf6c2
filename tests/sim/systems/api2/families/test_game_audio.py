"""The game's own audio: posts, globals, tuning, events, rules and its mixer."""

import numpy as np
import pytest

from skatemod.sim.systems.api2.families.audio_events import AudioEvents
from support.own_systems import Playing
from support.sim import warning_codes
from support.sound import Listening, tone

TONE = {"tone.wav": tone(seconds=2)}


@pytest.fixture
def game(tmp_path):
    return Playing(tmp_path, "api2-main", files=TONE)


@pytest.fixture
def crowd(tmp_path):
    return Playing(tmp_path, "api2-main", mods="abcde", files=TONE)


def posts(count, start=0):
    return [f'{{kind="audio_post", key="p{n}", class="c"}}' for n in range(start, start + count)]


def test_a_post_is_live_from_the_next_audio_pass_until_the_map_changes(game):
    game.do('sdk.audio.post("a", "c_emitter", {1, 2}) sdk.audio.redeliver("a", {3})')
    assert game.held("audio_posts") == {"a": {"class": "c_emitter", "words": [3], "live": True}}
    assert game.read('sdk.audio.handle("a").live') == "true"
    game.change_map()
    assert game.read('sdk.audio.handle("a").live') == "false"
    game.do('sdk.audio.release("a") sdk.audio.release("unknown")')
    assert game.read('sdk.audio.handle("a")') == "nil"
    assert game.request('{kind="audio_redeliver", key="a"}') == ["audio redeliver: no post a"]


def test_a_mod_posts_16_times_in_a_frame_and_holds_32(game):
    assert game.request(*posts(17))[15:] == [None, "audio post: 16 posts per frame maximum"]
    assert game.request(*posts(16, 16)) == [None] * 16
    assert game.request(*posts(2, 31)) == [None, "audio post: 32 handles per mod maximum"]


def test_all_mods_hold_128_posts(crowd):
    for mod in "abcd":
        for start in (0, 16):
            assert crowd.request(*posts(16, start), mod=mod) == [None] * 16
    assert crowd.request(*posts(1), mod="e") == ["audio post: 128 handles in all maximum"]


def test_the_first_mod_to_set_a_global_owns_it_until_it_stops(crowd):
    write = '{kind="audio_set_global", name="g", value=2}'
    crowd.do('sdk.audio.set_global("g", 7)', mod="a")
    crowd.do('sdk.audio.watch{globals = {"g"}}', mod="b")
    assert [crowd.read('sdk.audio.global("g")', mod=m) for m in "abc"] == ["7", "7", "nil"]
    assert crowd.request(write, mod="b") == ["audio global g is owned by another mod (a)"]
    crowd.game.disable("a")
    assert crowd.request(write, mod="b") == [None]


def test_a_map_change_restores_globals_and_keeps_the_rest(game):
    game.do("""sdk.audio.set_global("g", 7) sdk.audio.set_tuning("bus", {a = 1})
        sdk.audio.set_mixmap_input("global", 2, 0, 1, 0.5, {float = true})
        sdk.audio.watch{mixmap = {{slot = "player", output = 4}}}""")
    game.change_map()
    assert game.held("audio_globals") == {}
    assert game.read("sdk.audio.tuned()[1]") == "bus_tuning/a"
    assert game.read("sdk.audio.mixmap_inputs()[1].value") == "0.5"
    assert game.read('sdk.audio.mixmap("player", nil, nil, 4).pitch') == "4096"
    assert game.read('sdk.audio.mixmap("player", 0, 0, 5)') == "nil"
    assert game.read("sdk.audio.info().map_epoch") == "1"


def test_mixmap_inputs_are_owned_and_limited(crowd):
    def hold(mod, objects, slot="global"):
        fields = f'kind="audio_set_mixmap_input", slot="{slot}", instance=0, input=0, value=1'
        return crowd.request(*(f"{{{fields}, object={n}}}" for n in objects), mod=mod)

    assert [error is None for error in hold("a", range(17))] == [True] * 16 + [False]
    assert "owned by another mod (a)" in hold("b", [0])[0]
    assert "unknown MixMap controller" in hold("b", [0], slot="drums")[0]
    for start, mod in enumerate("bcd", start=1):
        assert hold(mod, range(16 * start, 16 * start + 16)) == [None] * 16
    assert "64 total" in hold("e", [100])[0]


def test_one_mod_at_a_time_has_the_seed(crowd):
    crowd.do("sdk.audio.seed(0)", mod="a")
    assert crowd.read("sdk.audio.info().seed") == "0"
    assert "another mod" in crowd.request('{kind="audio_seed", seed=1}', mod="b")[0]
    crowd.do("sdk.audio.seed()", mod="a")
    assert crowd.request('{kind="audio_seed", seed=1}', mod="b") == [None]


def test_tuning_is_owned_by_field_and_can_be_read_back(crowd):
    def write(domain, patch):
        return crowd.request(
            f'{{kind="audio_set_tuning", domain="{domain}", patch={patch}}}', mod="b"
        )[0]

    crowd.do('sdk.audio.set_tuning("reverb", {hall = {gain = 2}})', mod="a")
    assert write("reverb", "{hall = {size = 3}}") is None
    assert "bus_tuning/reverb/hall/gain is owned" in write("bus", "{reverb = {hall = {gain = 1}}}")
    crowd.do('sdk.audio.tuning("t", "bus", "reverb/hall") sdk.audio.tuning("u", "world")')
    assert [r.value for r in crowd.game.journal.receipts[-2:]] == [{"gain": 2, "size": 3}, {}]
    assert any("on the disc" in text for text in crowd.game.journal.approximated)


LISTEN = """sdk.audio.subscribe{tags = {%s}}
    function each_frame() for _, e in ipairs(sdk.audio.events()) do sdk.log(e.tag) end
    assert(#sdk.audio.events() == 0) end"""


def test_a_jump_is_heard_as_a_pop_and_a_landing(game):
    game.do(LISTEN % "")
    game.jump()
    assert game.log == ["pop", "land"]


def test_a_subscriber_gets_only_its_tags_until_it_stops(game):
    game.do(LISTEN % '"land"')
    game.jump()
    game.do("sdk.audio.subscribe()")
    game.jump()
    assert game.log == ["land"]
    [error] = game.request('{kind="audio_subscribe", tags={"ollie"}}')
    assert error.startswith("audio subscribe: unknown tag ollie (pop, land, ")


@pytest.mark.parametrize("made", [256, 257])
def test_a_frame_has_at_most_256_rows(game, made):
    game.do(LISTEN.partition("\n")[0] % "")
    for _ in range(made):
        game.game.system(AudioEvents).emit_at_player("footstep", {})
    game.game.step()
    events = game.game.system(AudioEvents).delivered["a"]
    assert (len(events["rows"]), events["truncated"]) == (256, made > 256)


def test_the_first_matching_rule_decides_and_a_muted_sound_keeps_its_row(crowd):
    rule = '{match = {tag = "pop"}, action = "mute"}'
    crowd.do(f'sdk.audio.rule("a", {rule})', mod="b")
    crowd.do(f'sdk.audio.rule("z", {rule}) sdk.audio.rule("y", {rule})' + LISTEN % '"pop"')
    crowd.jump()
    matches = {m + k: r["matches"] for m in "ab" for k, r in crowd.held("audio_rules", m).items()}
    assert (matches, crowd.log) == ({"ay": 1, "az": 0, "ba": 0}, ["pop"])


def test_rules_are_limited_and_need_their_sound(crowd):
    def add(mod, count, more='action="mute"'):
        rule = f'kind="audio_rule", rule={{match={{id=1}}, {more}}}'
        return crowd.request(*(f'{{{rule}, key="r{n}"}}' for n in range(count)), mod=mod)

    assert "No such file" in add("a", 1, 'action="layer", play={path="gone.wav"}')[0]
    assert [error is None for error in add("a", 33)] == [True] * 32 + [False]
    assert add("b", 32) == [None] * 32
    assert "64 total" in add("c", 1)[0]


def loudness(game, ticks=20):
    listening = Listening(game.game)
    game.game.run(ticks)
    return np.abs(listening.samples()[-2000:]).max()


def test_a_rule_of_audio_json_is_heard(tmp_path):
    play = {"path": "tone.wav", "at": "centre", "volume": 0.5}
    rules = {"mine": {"match": {"tag": "horn"}, "action": "layer", "play": play}}
    game = Playing(
        tmp_path, "api2-main", files={**TONE, "audio.json": {"version": 1, "rules": rules}}
    )
    game.game.system(AudioEvents).emit_at_player("horn", {})
    assert loudness(game) == pytest.approx(0.25, abs=0.005)
    assert game.read("sdk.audio.info().overlays[1]") == "a"
    assert game.held("voices") == {}


def test_a_rule_waits_for_its_interval(game):
    game.do("""sdk.audio.rule("a", {match = {tag = "horn"}, action = "layer", min_interval = 0.5,
        play = {path = "tone.wav"}})""")
    events, audio = game.game.system(AudioEvents), game.audio
    starts = []
    for ticks in (29, 2, 0):
        events.emit_at_player("horn", {})
        starts.append(audio.sounding()[0][2].playhead == 0)
        game.game.run(ticks)
    assert starts == [True, False, True]


def test_a_faulty_audio_json_is_left_out_with_a_warning(tmp_path):
    game = Playing(tmp_path, "api2-main", files={"audio.json": {"version": 2}})
    assert game.read("#sdk.audio.info().overlays") == "0"
    assert warning_codes(game.game) == ["audio-json-ignored"]


def play_ahead(game, metres, options=""):
    game.do(f"""sdk.camera.set({{0, 1, 0}}, {{0, 1, 1}}) sdk.audio.play("a",
        {{path = "tone.wav", position = {{0, 1, {metres}}}, fade_in = 0, {options}}})""")


@pytest.mark.parametrize(
    ("metres", "options", "share"),
    [
        (10, "", 0.75**2),
        (10, "spatial_scale = 1", 0.75**2),
        (40.1, "", 0),
        (50, "falloff = {radius = 100, curve = 'linear'}", 0.5),
        (60, "falloff = {radius = 100, core = 0.2}", 0.25),
        (19, "falloff = {radius = 100, core = 0.2}", 1),
        (99, "falloff = {radius = 100, curve = 'flat'}", 1),
        (50, "native = false", 1 / 25),
    ],
)
def test_the_games_mixer_fades_a_sound_over_its_reach(game, metres, options, share):
    play_ahead(game, metres, options)
    straight_ahead = 0.5 * 0.75
    assert loudness(game) == pytest.approx(straight_ahead * share, abs=0.002)


@pytest.mark.parametrize(
    ("build", "metres", "options", "warned"),
    [
        ("api2-main", 40.1, "spatial_scale = 0.01", True),
        ("api2-main", 39.9, "", False),
        ("api2-main", 50, "native = false", False),
        ("api2-main", 50, "falloff = {radius = 45}", False),
        ("api2-main", 50, "spatial = false", False),
        ("api2", 50, "", False),
    ],
)
def test_a_sound_that_the_new_mixer_silences_is_reported(tmp_path, build, metres, options, warned):
    game = Playing(tmp_path, build, files=TONE)
    play_ahead(game, metres, options)
    assert warning_codes(game.game) == ["sound-out-of-reach"] * warned


def test_the_25th_voice_falls_back_or_fails(game):
    def play(key, more=""):
        return f'{{kind="audio_play", key="v{key}", options={{path="tone.wav", {more}}}}}'

    assert game.request(*map(play, range(25))) == [None] * 25
    assert [game.held("voices")[key]["native"] for key in ("v23", "v24")] == [True, False]
    refused, replaced = game.request(play(25, "native=true"), play(0, "native=true"))
    assert "24 native voices" in refused and replaced is None
