"""Damaged and hostile files: never a traceback, never a false OK, and bounded memory.

Set SKATEMOD_FUZZ to a factor for a longer run.
"""

import json
import os
import subprocess
import sys
import zipfile
import zlib
from random import Random

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.base.units import MIB
from skatemod.game.errors import Refusal
from skatemod.game.formats.wav import parse_wav
from skatemod.game.models.png import load_png
from skatemod.game.package.files import PackageFiles
from skatemod.reports.check import data as formats
from skatemod.reports.check.text import print_reports
from skatemod.templates.scaffold import template_files, template_names
from skatemod.validators.check import check_mod
from skatemod.validators.fix import plan_repairs, save_repairs
from support.mods import write_mod
from support.mutation import mutate
from support.packages import (
    container,
    glb,
    image,
    load_refusal,
    on_load,
    rider,
    verdict,
    wav,
    write_kart,
    zip_of,
)
from support.sim import play_mods

FACTOR = int(os.environ.get("SKATEMOD_FUZZ", "1"))


def mutants(path, rounds):
    """Damages the file at `path` afresh for each round, and restores it at the end."""
    original = path.read_bytes()
    for seed in range(rounds * FACTOR):
        path.write_bytes(mutate(path.name, original, Random(seed)))
        yield seed
    path.write_bytes(original)


def passes(package, seed):
    """Whether `check` passes the package; if it does, the simulator has to load it."""
    try:
        report = check_mod(package)
    except SkatemodError as error:
        assert "skatemod.toml" in error.message, seed
        return False
    print_reports([report])
    json.dumps([formats.json_fields([report], False), list(formats.github_lines([report]))])
    refusal = load_refusal(package)
    assert not (report.ok() and refusal), (seed, refusal)
    if report.ok():
        assert play_mods([package]).journal.errors == [], seed
    return report.ok()


@pytest.mark.parametrize("template", template_names())
def test_a_mutated_template_that_passes_also_loads(tmp_path, template):
    files = template_files(template, "Demo")
    shipped = {name: data for name, data in files.items() if not name.startswith((".", "tests/"))}
    mod = write_mod(tmp_path / "mod", files=shipped)
    assert passes(mod, None)
    targets = [mod / name for name in shipped if name.endswith((".json", ".glb"))]
    outcomes = [passes(mod, seed) for target in targets for seed in mutants(target, 4)]
    archive = zip_of(mod)
    outcomes += [passes(archive, seed) for seed in mutants(archive, 2)]

    assert False in outcomes


@pytest.mark.parametrize(
    "name", ["mod.json", "vehicle.json", "rider.json", "kart.glb", "skatemod.toml", "../mod.zip"]
)
def test_each_reader_survives_mutation(tmp_path, name):
    setting = {"type": "choice", "label": "", "description": "", "default": "a", "choices": ["a"]}
    number = {**setting, "type": "number", "default": 1, "min": 0, "max": 2, "step": 1}
    files = {
        "rider.json": rider(bones=["HIPS", "HEAD"]),
        "skatemod.toml": '[rider]\nbones = ["HIPS", "HEAD"]\n[trials]\ninclines = [20]\n'
        '[pack]\nexclude = ["art/"]\n[check]\nignore_in = {"a" = ["api1-mod"]}\n',
    }
    changes = {"animations": {"file": "rider.json", "drive": "drive"}, "model_scale": 1}
    mod = write_kart(tmp_path / "mod", changes, files, settings={"a": setting, "b": number})
    package = zip_of(mod) if name.endswith(".zip") else mod

    outcomes = {passes(package, seed) for seed in mutants(mod / name, 60)}

    assert outcomes == {True, False}


def test_a_mutated_collider_that_passes_also_spawns(tmp_path):
    shape = '{type = "%s", path = "a.glb", object = "body"}'
    spawn = 'sdk.physics.spawn("%s", {body_type = "static", shape = %s})'
    lua = on_load(" ".join(spawn % (kind, shape % kind) for kind in ("mesh", "model")))
    mod = write_mod(tmp_path, lua, files={"a.glb": glb()})

    assert {passes(mod, seed) for seed in mutants(mod / "a.glb", 60)} == {True, False}


def test_a_repair_leaves_nothing_to_repair(tmp_path):
    mod = write_kart(tmp_path)
    repaired = 0
    for seed in mutants(mod / "vehicle.json", 60):
        if repairs := plan_repairs(mod):
            save_repairs(mod, repairs)
            repaired += 1
            assert not any(found.edits for found in check_mod(mod).diagnostics), seed

    assert repaired


@pytest.mark.parametrize(
    ("data", "read"),
    [
        (wav(), parse_wav),
        (image(), lambda d, n: load_png(PackageFiles({}).with_overlay({n: d}), n)),
    ],
    ids=["wav", "png"],
)
def test_a_damaged_sound_or_texture_is_read_or_refused(data, read):
    refused = 0
    for seed in range(500 * FACTOR):
        try:
            read(mutate("media", data, Random(seed)), "media")
        except Refusal:
            refused += 1

    assert 0 < refused < 500 * FACTOR


def zip_bomb(folder):
    path = zip_of(write_mod(folder))
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive,
        archive.open("x", "w") as file,
    ):
        for _ in range(129):
            file.write(bytes(MIB))
    return path


def understated_zip_bomb(folder):
    path = zip_bomb(folder)
    path.write_bytes(path.read_bytes().replace((129 * MIB).to_bytes(4, "little"), b"\1\0\0\0"))
    return path


def endless_directory(folder):
    entry = b"PK\1\2" + bytes(24) + b"\1" + bytes(17) + b"a"
    size = (len(entry) * 1_000_000).to_bytes(4, "little")
    path = folder.with_suffix(".zip")
    path.write_bytes(entry * 1_000_000 + b"PK\5\6" + bytes(8) + size + bytes(6))
    return path


def huge_entry(folder):
    os.truncate(write_mod(folder) / "main.lua", 600 * MIB)
    return folder


def crowded_zip(folder):
    return zip_of(
        write_mod(folder), [(str(n), "") for n in range(20_000)], method=zipfile.ZIP_STORED
    )


def with_texture(data):
    lua = on_load('sdk.graphics.mesh_buffer("m", {texture = "a.png"})')
    return lambda folder: write_mod(folder, lua, files={"a.png": data()})


def vast_png():
    header = b"IHDR" + (60_000).to_bytes(4) * 2 + image()[24:29]
    return image()[:12] + header + zlib.crc32(header).to_bytes(4) + image()[33:]


def with_rider(text):
    return lambda folder: write_kart(folder, {"animations.file": "r.json"}, {"r.json": text()})


def with_model(data):
    return lambda folder: write_kart(folder, files={"kart.glb": data()})


def doubling_scene():
    nodes = [{"mesh": 0, "children": [n + 1, n + 1]} for n in range(60)]
    return glb({"nodes": [*nodes, {}]})


HOSTILE = {
    "zip bomb": (zip_bomb, "too-large-to-check"),
    "understated zip bomb": (understated_zip_bomb, "zip-damaged"),
    "endless directory": (endless_directory, "too-large-to-check"),
    "crowded zip": (crowded_zip, "too-large-to-check"),
    "vast texture": (with_texture(vast_png), "png-size"),
    "huge entry": (huge_entry, "file-too-large"),
    "deep rider": (with_rider(lambda: "[" * (16 * MIB)), "json-too-deep"),
    "wide rider": (with_rider(lambda: "[" + "[]," * (5 * MIB)), "too-large-to-check"),
    "rider of line ends": (with_rider(lambda: "\n" * (9 * MIB) + "x"), "json-syntax"),
    "rider of escapes": (with_rider(lambda: '"' + "\\n" * (7 * MIB) + '"'), "wrong-type"),
    "deep model": (with_model(lambda: container(b"[" * 500_000)), "json-too-deep"),
    "wide model": (with_model(lambda: container(b"[" + b"[]," * (10 * MIB))), "too-large-to-check"),
    "many nodes": (with_model(lambda: glb({"nodes": [{}] * 400_000})), "too-large-to-check"),
    "doubling scene": (with_model(doubling_scene), "too-large-to-check"),
}
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))
from skatemod.cli.main import main
main()
"""


def check_within_300_mb(package):
    if sys.platform != "linux":
        pytest.skip("needs a memory cap")
    command = [sys.executable, "-c", CAPPED, "check", package, "--format", "json"]
    done = subprocess.run(command, capture_output=True, timeout=120)
    assert done.stderr == b""
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_input_is_refused_within_300_mb(tmp_path, name):
    make, code = HOSTILE[name]

    exit_code, report = check_within_300_mb(make(tmp_path / "mod"))

    assert exit_code == 1
    assert code in [found["code"] for found in report["diagnostics"]]


@pytest.mark.parametrize(
    ("size", "cause"), [(60_000, "over 200 dots"), (600 * MIB, "larger than 64 KiB")]
)
def test_hostile_settings_are_refused_within_300_mb(tmp_path, size, cause):
    mod = write_mod(tmp_path, files={"skatemod.toml": "a" + ".a" * 29_000 + " = 1"})
    os.truncate(mod / "skatemod.toml", size)

    exit_code, report = check_within_300_mb(mod)

    assert exit_code == 2
    assert cause in report["error"]


def test_a_large_honest_zip_is_not_a_bomb(tmp_path):
    assert verdict(zip_of(write_mod(tmp_path / "mod"), [("silence", bytes(100 * MIB))])) == []
