"""audio.json: each of its limits, from both sides."""
# ruff: noqa: E501

import copy
import json

import pytest

from skatemod.game.builds import API2_MAIN
from skatemod.game.formats.audio_content import read_audio_content
from skatemod.game.package.files import PackageFiles
from skatemod.validators import check_mod
from support.mods import write_mod
from support.sound import tone

HEX, OTHER_HEX, CLIP = "0123456789abcDEF", "F" * 16, "501_41_adtm1_Warn_n"
FILES = {
    "a.wav": tone(seconds=0.01),
    **{f"a.{x}": b"?" for x in ("abk", "splc", "mxb", "grain", "csi")},
}
EMITTER = {"position": [0, 0, 0], "extent": [1, 1, 1], "bank": "b"}
MUTE = {"match": {"tag": "pop"}, "action": "mute"}
FULL = {
    "version": 1,
    "replace": {
        "samples": {"b": {"0": {"file": "a.wav"}}},
        "banks": {"b": {"abk": "a.abk"}},
        "splice": {"b": "a.splc"},
        "grains": {"b": {"file": "a.wav", "grain": "a.grain"}},
        "wheels": {"b": "a.wav"},
        "ambience": {"b": "a.wav"},
        "mixmap": "a.mxb",
        "emitters": {"b": {"0": dict(EMITTER)}},
        "random_sets": {"b": {"sounds": [{"bank": "b"}]}},
        "zones": {"b": {}},
        "crossfades": [{"from": HEX, "to": OTHER_HEX, "group": 0}],
        "speech": {"maincast": {CLIP: {"0": "a.wav"}}},
    },
    "add": {
        "banks": {"b": {"samples": ["a.wav"]}},
        "projects": ["a.csi"],
        "speech": {"livingworld": {CLIP + ".dat": ["a.wav"]}},
        "location_programs": {"b": [{"sample": "shuffle"}]},
        "crossfade_layouts": {"b": {"1": [{"sample": 0}]}},
    },
    "tuning": {"player": {}},
    "maps": {"b": {"regions": {"audio_reverb": [{"box": [0, 0, 1, 1], "key": HEX}]}}},
    "rules": {"r": {**MUTE, "action": "layer", "play": {"path": "a.wav"}}},
}


def read(content, files=FILES):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    package = PackageFiles({}).with_overlay({**files, "audio.json": data})
    return read_audio_content(package, API2_MAIN)


def changed(path, value):
    content = table = copy.deepcopy(FULL)
    *steps, last = path.split("/")
    for step in steps:
        table = table[int(step) if isinstance(table, list) else step]
    table[last] = value
    return content


def span(low, high, step=0.01):
    return [low, high], [low - step, high + step]


def whole(low, high):
    return [low, high], [low - 1, high + 1, low + 0.5]


def keys(accepted, refused, value):
    return [{key: value} for key in accepted], [{key: value} for key in refused]


def sized(least, most, item):
    return [[item] * least, [item] * most], [[item] * (most + 1), *[[]] * least]


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


NAMES = ["a" * 128, "A b.c-_9"], ["", "a" * 129, ".a", "a..b", "a/b"]
SET, ONE = "replace/random_sets/b/", "replace/emitters/b/0"
LIMITS = {
    "version": ([1], [2, "1", None]),
    "other": ([], [1]),
    "add/other": ([], [1]),
    "add/zones": keys([HEX], ["name", HEX[1:]], {}),
    "add/random_sets": keys([HEX], ["name"], {"sounds": []}),
    "add/emitters": ([{"b": [EMITTER]}], [{"b": EMITTER}, None]),
    "add/projects": sized(0, 8, "a.csi"),
    "add/banks/b": ([{"abk": "a.abk"}], [{}, {"abk": "a.wav"}]),
    "add/banks/b/samples": sized(1, 512, "a.wav"),
    "add/banks/b/group": (["player", "world", None], ["music"]),
    "add/speech": keys(["maincast"], ["crowd"], {}),
    "add/speech/livingworld": keys([CLIP], ["c", "warn_line", "501_41"], ["a.wav"]),
    f"add/speech/livingworld/{CLIP}": sized(1, 64, "a.wav"),
    "add/location_programs/b": sized(1, 16, {"sample": 0}),
    "add/location_programs/b/0/sample": ([0, 511], [512, "random"]),
    "add/location_programs/b/0/delay": span(0, 60),
    "add/location_programs/b/0/level": span(0, 4),
    "add/location_programs/b/0/pan_sweep": span(-3600, 3600),
    "add/crossfade_layouts/b": ([{"64": [{"sample": 0}]}], [{}, *({n: [{"sample": 0}]} for n in ("0", "65"))]),
    "add/crossfade_layouts/b/1": sized(1, 8, {"sample": 0}),
    "add/crossfade_layouts/b/1/0/sample": whole(0, 511),
    "add/crossfade_layouts/b/1/0/pan": span(-360, 360),
    "add/crossfade_layouts/b/1/0/level": span(0, 1),
    "replace/wheels": keys(*NAMES, "a.wav"),
    "replace/wheels/b": ([], ["a.ogg", "gone.wav", "./a.wav", "a?.wav", "b\\a.wav", "", None]),
    "replace/samples/b": keys(["4096", "000001"], ["4097", "-1", "0000001", "a"], "a.wav"),
    "replace/samples/b/0/loop_start": whole(0, 28_800_000),
    "replace/emitters/b": keys(["999999"], ["1000000"], EMITTER),
    f"replace/speech/maincast/{CLIP}": keys(["254"], ["255"], "a.wav"),
    ONE: ([{**EMITTER, "bank": None, "kind": 5, "reverb": HEX}], [{**EMITTER, "kind": 5}, {**EMITTER, "bank": None}]),
    f"{ONE}/kind": ([1], [2]),
    f"{ONE}/position": ([[1e6, -1e6, 0]], [[1.01e6, 0, 0], [0, 0]]),
    f"{ONE}/extent": ([[0.001] * 3], [[1, 0, 1]]),
    f"{ONE}/scalars": ([[0] * 4], [[0] * 3]),
    f"{ONE}/volume": span(0, 4),
    f"{ONE}/falloff": whole(0, 2),
    f"{ONE}/patch": whole(0, 500),
    f"{ONE}/sound_id": ([HEX], ["a"]),
    SET + "sounds": sized(0, 64, {"bank": "b"}),
    SET + "sounds/0/volume": span(0, 4),
    SET + "sounds/0/seconds": span(0, 600),
    SET + "sounds/0/weight": whole(0, 10_000),
    SET + "min_level": span(0, 1),
    SET + "max_level": span(0.2, 4),
    SET + "min_interval": span(0, 20),
    SET + "max_interval": span(10, 3600),
    SET + "level_steps": whole(1, 1000),
    "replace/zones/b/bed": NAMES,
    "replace/zones/b/volume": span(0, 4),
    "replace/zones/b/time_a": span(0, 60),
    "replace/zones/b/time_b": span(0, 60),
    "replace/crossfades/0/to": ([], [HEX, "zone"]),
    "replace/crossfades/0/group": whole(0, 64),
    "replace/crossfades/0/level": span(0, 4),
    "tuning/world": ([nested(8), {"a": [0] * 4096}, None], [nested(9), {"a": [0] * 4097}, [], 1]),
    "tuning/reverb": ([], [{}]),
    "maps/b/district": NAMES,
    "maps/b/ems": sized(0, 16, "b"),
    "maps/b/regions": keys(["audio_ambience", "audio_emitters"], ["music"], []),
    "maps/b/regions/audio_reverb/0/box": ([[-5, -5, 0.1, 0.1]], [[0, 0, 0, 1], [0, 0, 1, -1]]),
    "rules": ([{f"r{n}": MUTE for n in range(32)}], [{f"r{n}": MUTE for n in range(33)}, {"A b": MUTE}]),
    "rules/r/min_interval": ([0, 10], [10.1, None]),
    "rules/r/match": ([{"id": 1}], [{}, {"tag": "speech"}]),
    "rules/r/play/path": ([], ["gone.wav"]),
}  # fmt: skip


def test_a_file_with_every_section_is_accepted():
    content = read(FULL)
    assert (content.problems, content.unreadable) == ([], [])
    assert content.rules["r"]["play"]["volume"] == 1


@pytest.mark.parametrize("path", LIMITS)
def test_limits(path):
    for accepted, values in zip((True, False), LIMITS[path], strict=True):
        for value in values:
            assert (read(changed(path, value)).refusal is None) == accepted, value


def banks(count, samples=1):
    return {f"b{n}": {"samples": ["a.wav"] * samples} for n in range(count)}


@pytest.mark.parametrize(
    ("what", "most", "make"),
    [
        ("sample replacements", 512, lambda n: {"replace": {"samples": {"a": {"0": "a.wav"}, "b": {str(k): "a.wav" for k in range(n - 1)}}}}),
        ("banks", 64, lambda n: {"add": {"banks": banks(n - 1)}, "replace": {"banks": banks(1)}}),
        ("records", 4096, lambda n: {"add": {"zones": {f"{k:016x}": {} for k in range(n - 1)}, "emitters": {"a": [EMITTER]}}}),
        ("files", 1024, lambda n: {"add": {"banks": banks(2, 512), "projects": ["a.csi"] * (n - 1024)}}),
    ],
)  # fmt: skip
def test_totals(what, most, make):
    assert read({"version": 1, **make(most)}).refusal is None
    assert f"{most + 1:,} {what}" in str(read({"version": 1, **make(most + 1)}).refusal)


def silence(frames, rate=8000):
    header = tone(seconds=0.01, rate=rate)[:44]
    sizes = [(36 + 2 * frames).to_bytes(4, "little"), (2 * frames).to_bytes(4, "little")]
    return header[:4] + sizes[0] + header[8:40] + sizes[1] + bytes(2 * frames)


@pytest.mark.parametrize(
    ("section", "entry", "seconds"),
    [("samples", {"0": "b.wav"}, 30), ("wheels", "b.wav", 60), ("ambience", "b.wav", 600)],
)
def test_each_use_of_a_wav_has_its_own_length(section, entry, seconds):
    content = {"version": 1, "replace": {section: {"a": entry}}}
    assert read(content, {"b.wav": silence(seconds * 8000)}).refusal is None
    assert "lasts" in str(read(content, {"b.wav": silence(seconds * 8000 + 1)}).refusal)


def test_distinct_wavs_share_64_mib():
    content = {"version": 1, "replace": {"ambience": {"a": "b.wav", "b": "b.wav", "c": "c.wav"}}}
    half = silence(2**24, 48_000)
    assert read(content, {"b.wav": half, "c.wav": half}).refusal is None
    larger = {"b.wav": half, "c.wav": silence(2**24 + 1, 48_000)}
    assert "64 MiB" in str(read(content, larger).refusal)


def test_the_file_and_its_binary_files_have_size_limits():
    assert read(b'{"version": 1}'.ljust(2**20)).refusal is None
    assert read(b'{"version": 1}'.ljust(2**20 + 1)).refusal.text == "Asset too large"
    content = {"version": 1, "replace": {"mixmap": "b.mxb"}}
    assert read(content, {"b.mxb": bytes(2**24)}).refusal is None
    assert read(content, {"b.mxb": bytes(2**24 + 1)}).refusal.text == "Asset too large"


def findings(folder, text, game="api2-main", **files):
    mod = write_mod(folder, files={"audio.json": text, **FILES, **files})
    return [(d.code, d.line, d.column) for d in check_mod(mod, game).diagnostics]


def test_check_reports_every_fault_at_its_place(tmp_path):
    text = """{"version": 1,
"add": {"banks": {"a": {"samples": ["gone.wav"], "grup": "world"}}, "projects": ["a.csi"]},
"replace": {"zones": {"a/b": {"volume": 5}}},
"rules": {"r": {"match": {"tag": "pops"}, "action": "mute"}}}"""
    assert findings(tmp_path, text) == [
        ("file-missing", 2, 37),
        ("unknown-field", 2, 50),
        ("not-checked", 2, 82),
        ("audio-content", 3, 23),
        ("out-of-range", 3, 41),
        ("audio-content", 4, 34),
    ]
    assert findings(tmp_path, text, "api2") == []


def test_a_long_ambience_is_not_taken_for_a_faulty_sound(tmp_path):
    text = {"version": 1, "replace": {"ambience": {"a": "bed.wav"}}}
    assert findings(tmp_path, text, **{"bed.wav": silence(40 * 8000)}) == []


@pytest.mark.parametrize(
    ("data", "codes"),
    [
        (b'{\r\n\t"version": 1\r\n}\r\n', []),
        (b'\xef\xbb\xbf{"version": 1}', ["file-encoding"]),
        ('{"version": 1}'.encode("utf-16"), ["file-encoding"]),
        (b'{"version": 1,}', ["json-trailing-comma"]),
        (b'{"version": 1, "rules": {"a": {"match": ', ["json-syntax"]),
        (b"", ["json-syntax"]),
    ],
)
def test_the_file_as_editors_save_it(tmp_path, data, codes):
    assert [code for code, _, _ in findings(tmp_path, data)] == codes
