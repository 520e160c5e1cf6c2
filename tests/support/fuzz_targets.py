"""What `tools/fuzz.py` feeds inputs to: our parsers and the `sdk` boundary.

A target takes bytes and returns whether they got past its first check, such as the syntax or the
header. It lets no refusal out, so any exception is a bug.
"""

import json
import runpy
import struct
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from skatemod.base.errors import SkatemodError
from skatemod.base.gltf.limits import CorruptModel
from skatemod.base.json_edit import with_value
from skatemod.base.models import fbx
from skatemod.base.models.download import Download
from skatemod.base.models.load import read_scene
from skatemod.base.models.meshopt import Meshopt, decode_view
from skatemod.base.source import Source
from skatemod.game.builds import API1_BIKES, API2, BUILDS
from skatemod.game.errors import Refusal
from skatemod.game.formats.audio_content import read_audio_content
from skatemod.game.formats.entry import syntax_problem
from skatemod.game.formats.manifest import read_manifest
from skatemod.game.formats.rider import read_clips
from skatemod.game.formats.vehicle import read_vehicle
from skatemod.game.formats.wav import parse_wav
from skatemod.game.maps import skate
from skatemod.game.maps.storage import ByteCursor
from skatemod.game.models.glb import parse_glb, read_json_chunk
from skatemod.game.models.png import load_png
from skatemod.game.models.scene_load import load_problems
from skatemod.game.package.archive import ZipFiles
from skatemod.game.package.files import PackageFiles
from skatemod.game.schema.jsontext import parse_json
from skatemod.game.sdk.catalog import sdk_for
from skatemod.game.sdk.values import ArgumentError
from skatemod.project.bundle.bundler import bundle
from skatemod.project.config import parse_config
from skatemod.project.shipping import Shipping
from skatemod.sim.playback import log
from skatemod.sim.run.timeline import Timeline, split_settings
from skatemod.validators.findings import EntryScript
from skatemod.validators.lua.run import check_lua
from support import packages, skate_maps
from support.characters import fbx_text
from support.mods import write_mod
from support.recordings import record
from support.sdk_cases import API2_CASES
from support.sdk_fuzz import lua
from support.sdk_limits import arguments
from support.shared import REPOSITORY
from support.sim import play

REFUSALS = (Refusal, SkatemodError, CorruptModel)
LATEST = BUILDS["api2-late"]
TARGETS = {}


class Target(NamedTuple):
    """`syntax` chooses the mutator that keeps most inputs well formed."""

    run: Callable[[bytes], bool]
    seeds: Callable[[], list[bytes]]
    syntax: str


def target(syntax, seeds):
    def register(read):
        def run(data):
            try:
                return read(data) is not False
            except REFUSALS:
                return False

        TARGETS[read.__name__.removeprefix("read_")] = Target(run, seeds, syntax)

    return register


@cache
def _temporary():
    return tempfile.TemporaryDirectory()


def scratch():
    return Path(_temporary().name)


def saved(name, data):
    (scratch() / name).write_bytes(data)
    return scratch() / name


def as_json(*values):
    return [json.dumps(value).encode() for value in values]


def parsed(document):
    return document.root.kind == "object" and document.root.closed


@target("text", lambda: as_json({"a": [1, -2.5e3, "é\n", None], "b": {"c": True, "d": {}}}))
def read_json(data):
    """What our parser accepts, Python's must accept too, and the editor must be able to change."""
    root, problems = parse_json(Source.decode("a.json", data))
    if not problems and isinstance(value := json.loads(data), dict):
        assert json.loads(with_value(data.decode(), ["b"], "[\n1]")) == value | {"b": [1]}
    return root.kind != "broken" and root.closed


def manifests():
    common = {"label": "", "description": ""}
    settings = {
        "a": {**common, "type": "choice", "default": "a", "choices": ["a", "b"]},
        "b": {**common, "type": "number", "default": 1, "min": 0, "max": 2, "step": 1},
    }
    return [(write_mod(scratch() / "seed", settings=settings) / "mod.json").read_bytes()]


@target("json", manifests)
def read_mod_json(data):
    return parsed(read_manifest(data, API2))


@target("json", lambda: as_json(packages.vehicle({"animations": {"file": "a.json"}, "bike": {}})))
def read_vehicle_json(data):
    return parsed(read_vehicle(data, API1_BIKES))


@target("json", lambda: as_json(packages.rider(bones=["HIPS"])))
def read_rider_json(data):
    return parsed(read_clips(data, "rider.json", ["HIPS"]))


SETTINGS = b"""game = "api2"
[trials]
inclines = [20, 30.5]
[pack]
exclude = ["art/", "**/*.[ab]", "!art/keep?.png"]
include = ["/tests/data"]
[check]
ignore_in = {"a" = ["api1-mod"]}
[stand_ins]
"a.glb" = "box"
"""


@target("text", lambda: [SETTINGS])
def read_settings(data):
    ships = Shipping(parse_config(data), "main.lua")
    for path in ("art/keep1.png", "tests/data/a.b"):
        ships(path)


@target("text", lambda: as_json(["PadLeftX=0.5@10-70", "menu/item@3", "a=1@4", "park@9"]))
def read_input_flags(data):
    try:
        press, click, setting, change = map(str, json.loads(data))
    except (ValueError, TypeError, RecursionError):
        return False
    for flag in ({"press": [press]}, {"click": [click]}, {"change_map": [change]}):
        with suppress(SkatemodError):
            Timeline(9, **flag)
    with suppress(SkatemodError):
        Timeline(9, change_setting=split_settings([setting])[1])
    return True


@target("binary", lambda: [packages.wav(), packages.wav(44100, 2, frames=4)])
def read_wav(data):
    with suppress(Refusal):
        parse_wav(data, "a.wav")
    return data[:4] + data[8:12] == b"RIFFWAVE"


@target("binary", lambda: [packages.image()])
def read_png(data):
    with suppress(Refusal):
        load_png(PackageFiles({}).with_overlay({"a.png": data}), "a.png")
    return data.startswith(b"\x89PNG\r\n\x1a\n")


@target("binary", lambda: [packages.zip_of(write_mod(scratch() / "zipped")).read_bytes()])
def read_zip(data):
    files = ZipFiles(saved("a.zip", data))
    files.problems(API2)
    for name in files.names():
        with suppress(Refusal):
            files.read(name, 1 << 20)


def models():
    return [packages.glb(), packages.glb(texture=packages.image())]


@target("glb", models)
def read_glb_as_the_game(data):
    read_json_chunk(data, "a.glb")
    with suppress(Refusal):
        list(load_problems(parse_glb(data, "a.glb"), "a.glb"))


@target("glb", models)
def read_glb_as_a_download(data):
    with suppress(SkatemodError):
        read_scene(Download(saved("a.glb", data)), "a.glb")
    read_json_chunk(data, "a.glb")


MESHOPT_MODES = ("ATTRIBUTES", "TRIANGLES", "INDICES")
MESHOPT_FILTERS = ("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR")
MESHOPT_STREAMS = [
    bytes([0, 0, 1, 3, 0xA0, *bytes(4 + 32)]),
    bytes([0, 2, 2, 3, 0xA0, *bytes(8 + 32)]),
    bytes([1, 0, 1, 6, 0xE1, 0xF0, 0x10, *bytes(16)]),
    bytes([2, 0, 1, 3, 0xD1, 0, 4, 4, *bytes(4)]),
]
"""Each starts with four bytes of ours: the mode, the filter, a quarter of the stride, the count."""


@target("binary", lambda: MESHOPT_STREAMS)
def read_meshopt(data):
    if len(data) < 5:
        return False
    mode, filter, stride, count = data[:4]
    packed = Meshopt(0, 0, 4 * (stride % 64 or 1), count, MESHOPT_MODES[mode % 3])
    packed.filter = MESHOPT_FILTERS[filter % 5]
    with suppress(CorruptModel):
        assert len(decode_view(data[4:], packed)) == count * packed.byte_stride
    return data[4] & 0xF0 == (0xA0, 0xE0, 0xD0)[mode % 3]


def fbx_record(at, name, values, children=()):
    start = struct.pack("<IIB", len(values), len(b"".join(values)), len(name)) + name
    body = start + b"".join(values)
    for child in children:
        body += fbx_record(at + 4 + len(body), *child)
    return struct.pack("<I", at + 4 + len(body)) + body


def fbx_files():
    def text(value, kind=b"S"):
        return kind + struct.pack("<I", len(value)) + value

    axis = (b"P", [*map(text, (b"UpAxis", b"int", b"", b"")), b"I\2\0\0\0"])
    video = [(b"RelativeFilename", [text(b"a.png")]), (b"Content", [text(b"PNG", b"R")])]
    data = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    data += fbx_record(len(data), b"GlobalSettings", [], [(b"Properties70", [], [axis])])
    data += fbx_record(len(data), b"Objects", [], [(b"Video", [b"L" + bytes(8)], video)])
    settings = 'P: "UnitScaleFactor", "double", "Number", "",2.5\nContent: , "UE5H"\n'
    return [data + bytes(13), (settings + fbx_text("HIPS", 10)[:400]).encode()]


@target("binary", fbx_files)
def read_fbx(data):
    fbx.read_facts(fbx.without_curves(data))


def map_files():
    rail = skate_maps.point_rail(15, [(0, 1, 0), (0, 1, 4)])
    steps, triangle = [(0, 0, 0), (100, 0, 0), (0, 0, 100)], [(0, 1, 2)]
    clusters = [skate_maps.cluster(steps, np.array(triangle), form) for form in range(3)]
    stored = skate_maps.extension(b"RWCM", skate_maps.retail_archive(clusters), method=0)
    return [
        *(skate_maps.skate_map(version) for version in (1, 8, 12)),
        skate_maps.skate_map(15, rails=[rail]),
        skate_maps.skate_map(14, skate_maps.FLOOR[:0], extensions=[stored]),
    ]


@target("binary", map_files)
def read_skate_map(data):
    skate.read_header(ByteCursor(data))
    with suppress(Refusal):
        skate.read_skate_map(data, skate.MapRules(trigger_volumes=True))


@cache
def audio_example():
    """The tests' audio.json that uses every field, and the files that it names."""
    names = runpy.run_path(str(REPOSITORY / "tests/game/formats/test_audio_content.py"))
    return names["FULL"], names["FILES"]


@target("json", lambda: as_json(audio_example()[0]))
def read_audio_json(data):
    files = PackageFiles({}).with_overlay({"audio.json": data, **audio_example()[1]})
    problems = read_audio_content(files, LATEST).problems
    return "json-syntax" not in [problem.code for problem in problems]


def recorded_logs():
    lua = 'return { on_update = function() sdk.log(tostring(sdk.input.down("KeyW"))) end }'
    return [record(write_mod(scratch() / "recorded", lua), ticks=3).read_bytes()]


@target("binary", recorded_logs)
def read_recording(data):
    log._read_log.cache_clear()  # it goes by the file's time and size, which inputs may share
    log.read_log(saved("a.log", data))


SCRIPT = b"""local speed, names = 2.5, { "a", "b", [3] = 0x10 }
local function half(n, ...) return n // 2, ... end
local M = {}
function M.on_load() sdk.physics.spawn("a", { shape = { type = "sphere", radius = 0.5 } }) end
function M.on_fixed_update(event)
  for i, name in ipairs(names) do sdk.ui.text(name, ("%d"):format(half(i))) end
  local body = sdk.physics.read("a")
  if body and sdk.input.down("KeyW") then sdk.physics.force("a", { 0, speed * -1, #names }) end
  while speed > 9 do speed = math.floor(speed) goto done end ::done::
end
return M
"""


@target("text", lambda: [SCRIPT])
def read_lua(data):
    source = Source.decode("main.lua", data)
    if syntax_problem(source):
        return False
    check_lua(EntryScript(source, API2, {}, PackageFiles({})))
    return True


@target("text", lambda: [b'local a, b = require "a", require("d.json")\nreturn { require = "a" }'])
def read_modules(data):
    files = {"src/main.lua": data, "src/a.lua": b"return 1", "d.json": b"[1]"}
    built = bundle(files.get)
    return "lua-syntax" not in [problem.code for problem in built.problems]


def calls():
    """Each as JSON: an object with a function's name and its arguments."""
    cases = [case for cases in API2_CASES.values() for case in cases if case.call]
    examples = (arguments(case, case.fields) for case in cases)
    return as_json(*({name: given} for name, given in examples))


def call_in(data):
    with suppress(ValueError, RecursionError):
        call = json.loads(data, object_hook=without_nil)
        for name, given in call.items() if isinstance(call, dict) else ():
            if name in sdk_for(LATEST).functions and isinstance(given, list):
                json.dumps(given, ensure_ascii=False).encode()  # Lua has no lone surrogates
                return name, given
    return None


def without_nil(table):
    return {key: value for key, value in table.items() if value is not None}


@target("json", calls)
def read_sdk_arguments(data):
    """The check of the arguments alone, which is a hundred times as fast as a whole call."""
    if (call := call_in(data)) is None:
        return False
    with suppress(ArgumentError, Refusal):
        sdk_for(LATEST).binder(call[0])(call[1])
    return True


@target("json", calls)
def read_sdk_call(data):
    """A call from Lua in a running game, which has bodies and a mesh for it to act on."""
    if (call := call_in(data)) is None:
        return False
    script = """return {
      on_load = function()
        for i, key in ipairs({ "a", "b" }) do
          local shape = { type = "sphere", radius = 0.5 }
          sdk.physics.spawn(key, { body_type = "dynamic", shape = shape, position = { i, 1, 5 } })
        end
        sdk.graphics.mesh("a", {})
      end,
      on_fixed_update = function() sdk.%s(%s) end,
    }"""
    given = ", ".join(map(lua, call[1]))
    play(scratch(), script % (call[0], given), game=LATEST.name).run(3)
    return True
