"""Whole commands, start-up included, beside the tools that people would use instead."""

import itertools
import shutil
import sys
from pathlib import Path

from skatemod.game.builds import API2
from skatemod.project.editor import editor_files
from skatemod.project.writing import write_files

from . import inputs
from .measure import (
    Comparison,
    Unavailable,
    Work,
    output_of,
    process,
    program,
    skatemod,
    whole_processes,
)

_VALIDATE = """require("gltf-validator")
  .validateBytes(new Uint8Array(require("fs").readFileSync(process.argv[1])))
  .then(report => process.exit(report.issues.numErrors))"""
_LOAD_JSON = "import json, sys; json.load(open(sys.argv[1], encoding='utf-8'))"
_ROUND_TRIP = "import sys, trimesh; trimesh.load(sys.argv[1], process=False).export(sys.argv[2])"
_DRIVING_TEST = """it("drives {n}", function(game)
  game:press("F10") game:run(88) game:press("KeyE") game:hold("KeyW") game:run(510)
  assert(game:vehicle("kart").speed > 3)
end)
"""


def _beside_language_server(mod: Path, scratch: Path, rounds: int = 9) -> Comparison:
    options = [f"--logpath={scratch / 'log'}", f"--metapath={scratch / 'm'}"]
    server = process(program("lua-language-server"), f"--check={mod}", *options)
    return whole_processes(skatemod("check", mod), server, rounds)


def check_basic(scratch: Path) -> Comparison:
    return _beside_language_server(inputs.template(scratch / "basic", "basic"), scratch)


def check_long_script(scratch: Path) -> Comparison:
    mod = inputs.long_script(scratch / "long", 250_000)
    write_files(mod, editor_files(API2))  # without our stubs the server knows nothing of `sdk`
    return _beside_language_server(mod, scratch, rounds=2)


def check_rider(scratch: Path) -> Comparison:
    mod = inputs.kart_with_rider(scratch / "kart", 16 * 1024 * 1024)
    load = process(sys.executable, "-c", _LOAD_JSON, mod / "rider.json")
    return whole_processes(skatemod("check", mod), load)


def check_model(scratch: Path) -> Comparison:
    try:
        output_of(program("node"), "-e", 'require("gltf-validator")')
    except RuntimeError:
        raise Unavailable("the npm package gltf-validator is not on NODE_PATH") from None
    mod = inputs.template(scratch / "kart", "kart")
    model = inputs.car_model(mod / "kart.glb", 2_140_000)
    assert 30e6 < model.stat().st_size < 32e6
    return whole_processes(skatemod("check", mod), process(program("node"), "-e", _VALIDATE, model))


def importing(model: Path) -> Work:
    numbers = itertools.count()
    return lambda: skatemod("import-kart", model, f"{model}-{next(numbers)}")()


def import_kart(scratch: Path) -> Comparison:
    model = inputs.car_model(scratch / "car.glb", 300_000)
    round_trip = process(sys.executable, "-c", _ROUND_TRIP, model, scratch / "saved.glb")
    return whole_processes(importing(model), round_trip, rounds=3)


def parallel_tests(scratch: Path) -> Comparison:
    mod = inputs.template(scratch / "kart", "kart")
    shutil.rmtree(mod / "tests")
    (mod / "tests").mkdir()
    tests = "".join(_DRIVING_TEST.format(n=n) for n in range(40))
    (mod / "tests" / "drive_test.lua").write_text(tests, encoding="utf-8")
    return whole_processes(*(skatemod("test", mod, "--jobs", n) for n in (2, 1)), rounds=3)


def _profiled(mod: Path, *flags: str) -> Comparison:
    plain = ("sim", mod, "--no-trials", *flags)
    return whole_processes(skatemod(*plain, "--profile"), skatemod(*plain), rounds=3)


def profiled_loops(scratch: Path) -> Comparison:
    return _profiled(inputs.script_mod(scratch / "loops", inputs.LONG_LOOPS))


def profiled_calls(scratch: Path) -> Comparison:
    return _profiled(inputs.script_mod(scratch / "calls", inputs.TINY_CALLS))


def profiled_car(scratch: Path) -> Comparison:
    driving = ("--press=F10@5", "--press=KeyE@90", "--press=KeyW@200-600")
    return _profiled(inputs.template(scratch / "car", "car"), *driving)
