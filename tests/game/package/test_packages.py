"""Folders and ZIPs, by build: their limits, names, links and fingerprints."""

import json
import os
import pickle
import stat
import struct
import zipfile
import zlib

import pytest

from skatemod.base.units import MIB
from skatemod.game.errors import Refusal
from skatemod.game.package.files import PackageFiles
from skatemod.game.package.fingerprint import fingerprint
from skatemod.project.mod import open_mod
from support.mods import write_mod
from support.packages import (
    findings,
    glb,
    image,
    labels,
    notes,
    on_load,
    rider,
    vehicle,
    verdict,
    wav,
    write_kart,
    zip_of,
)

KIB = 1024


def grow(path, size):
    with path.open("ab") as stream:
        stream.truncate(size)


def link(path, target):
    try:
        path.symlink_to(target)
    except OSError:
        pytest.skip("this account may not make symbolic links")


@pytest.mark.parametrize(
    ("file", "limit"),
    [
        ("mod.json", 64 * KIB),
        ("main.lua", 256 * KIB),
        ("vehicle.json", 128 * KIB),
        ("rider.json", 16 * MIB),
        ("kart.glb", 32 * MIB),
    ],
)
def test_the_size_of_a_vehicle_mods_file(tmp_path, file, limit):
    mod = write_kart(tmp_path, {"animations.file": "rider.json"}, {"rider.json": rider()})
    content = (mod / file).read_bytes()

    (mod / file).write_bytes(content.ljust(limit))
    assert verdict(mod) == []
    (mod / file).write_bytes(content.ljust(limit + 1))
    assert verdict(mod) == ["file-too-large"]


def padded_wav(size):
    body = wav()[8:] + b"JUNK" + (size - 212).to_bytes(4, "little") + bytes(size - 212)
    return b"RIFF" + len(body).to_bytes(4, "little") + body


@pytest.mark.parametrize(
    ("api", "call", "file", "limit", "content"),
    [
        (1, "sdk.read_text(%s)", "a.txt", 256 * KIB, b"".ljust),
        (1, "sdk.animation.replace(%s)", "a.json", 4 * MIB, json.dumps(rider({"clips": {}})).ljust),
        (2, "sdk.audio.preload(%s)", "a.wav", 8 * MIB, padded_wav),
        (2, 'sdk.graphics.mesh_buffer("m", {texture = %s})', "a.png", 4 * MIB, image().ljust),
        (2, "sdk.assets.objects(%s)", "a.glb", 64 * MIB, glb().ljust),
    ],
    ids=["text", "animation", "wav", "png", "glb"],
)
def test_the_size_of_a_file_that_lua_names(tmp_path, api, call, file, limit, content):
    mod = write_mod(tmp_path, on_load(call % f'"{file}"'), api=api, files={file: content(limit)})

    assert labels(mod) == []
    grow(mod / file, limit + 1)
    assert labels(mod) == ["file-too-large"]


@pytest.mark.parametrize("packed", [False, True], ids=["folder", "zip"])
def test_api1_counts_files_and_folders(tmp_path, packed):
    def of(files, api):
        mod = write_mod(tmp_path / "mod", api=api, files={f"d/{n}": "" for n in range(files)})
        return verdict(zip_of(mod) if packed else mod)

    assert of(509, api=1) == []
    assert of(510, api=1) == ["too-many-files"]
    assert of(510, api=2) == []


@pytest.mark.parametrize("packed", [False, True], ids=["folder", "zip"])
def test_api1_caps_the_sum_of_sizes(tmp_path, packed):
    def of(extra, api):
        mod = write_mod(tmp_path / "mod", api=api, files={"data": ""})
        grow(mod / "data", 64 * MIB + extra - sum(file.stat().st_size for file in mod.iterdir()))
        return verdict(zip_of(mod) if packed else mod)

    assert of(0, api=1) == []
    assert of(1, api=1) == ["package-too-large"]
    assert of(1, api=2) == []


def test_api1_caps_the_zip_itself(tmp_path):
    path = zip_of(write_mod(tmp_path / "mod", api=1))
    archive = path.read_bytes()
    for size, expected in ((64 * MIB, []), (64 * MIB + 1, ["package-too-large"])):
        path.write_bytes(archive.rjust(size))
        assert verdict(path) == expected


def test_limits_apply_to_what_ships_with_a_note_for_the_raw_folder(tmp_path):
    assert "raw-folder-refused" not in notes(write_mod(tmp_path, api=1, files={".git/a": ""}))

    write_mod(tmp_path, api=1, files={f".git/{n}": "" for n in range(510)})

    assert verdict(tmp_path) == []
    assert "raw-folder-refused" in notes(tmp_path)


@pytest.mark.parametrize(
    ("name", "on_api1", "on_api2"),
    [
        ("a" * 240, [], []),
        ("é" * 120 + "/", [], []),
        (".hidden/x.con/com0", [], []),
        ("inner.zip", [], []),
        *[
            (name, ["zip-entry-name"], [])
            for name in (
                *("a" * 241, "a\x01"),
                *("a//b", "./a", "a./b", "a /b", "d/AUX.txt", "lpt9"),
            )
        ],
        *[(f"ab{sign}c", ["zip-entry-name"], ["zip-entry-name?"]) for sign in '\\:<>"|?*'],
        *[
            (name, ["zip-entry-name"], ["zip-entry-name"])
            for name in ("../a", "a/../b", "/a", "C:/a", "..\\a", "a\0")
        ],
        ("MAIN.lua", ["zip-name-collision"], ["zip-name-collision?"]),
        ("main.lua/a", ["zip-name-collision"], ["zip-name-collision"]),
        ("__MACOSX/._main.lua", ["zip-clutter?"], ["zip-clutter?"]),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_zip_entry_name(tmp_path, name, on_api1, on_api2):
    for api, expected in ((1, on_api1), (2, on_api2)):
        assert verdict(zip_of(write_mod(tmp_path / "mod", api=api), [(name, "")])) == expected
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mod", "mod.zip"]


def test_the_same_name_twice_in_a_zip(tmp_path):
    with pytest.warns(UserWarning, match="Duplicate"):
        path = zip_of(write_mod(tmp_path / "mod"), [("main.lua", "return {}")])

    assert verdict(path) == ["zip-name-collision"]


def test_a_link_in_a_zip_is_a_plain_file_to_api2(tmp_path):
    entry = zipfile.ZipInfo("link")
    entry.create_system, entry.external_attr = 3, (stat.S_IFLNK | 0o777) << 16

    assert verdict(zip_of(write_mod(tmp_path / "a", api=1), [(entry, "x")])) == ["link-in-package"]
    assert verdict(zip_of(write_mod(tmp_path / "b", api=2), [(entry, "x")])) == []


def test_only_a_zip_made_on_unix_has_links(tmp_path):
    entry = zipfile.ZipInfo("cloud-file")
    entry.create_system, entry.external_attr = 0, (stat.S_IFLNK | 0o777) << 16

    assert verdict(zip_of(write_mod(tmp_path / "a", api=1), [(entry, "x")])) == []


@pytest.mark.parametrize(("name", "expected"), [("карт.glb", []), ("../a", ["zip-entry-name"])])
def test_the_unicode_name_beside_an_entrys_own_counts(tmp_path, name, expected):
    field = b"\1" + struct.pack("<I", zlib.crc32(b"____.glb")) + name.encode()
    entry = zipfile.ZipInfo("____.glb")
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    mod = write_kart(tmp_path / "mod", {} if expected else {"model": name})

    assert verdict(zip_of(mod, [(entry, glb())])) == expected


def test_zip_compression_and_encryption(tmp_path):
    mod = write_mod(tmp_path / "mod")

    assert verdict(zip_of(mod, method=zipfile.ZIP_BZIP2)) == ["zip-compression"]
    path = zip_of(mod, method=zipfile.ZIP_STORED)
    assert verdict(path) == []
    data = bytearray(path.read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    path.write_bytes(data)
    assert verdict(path) == ["zip-compression"]


def test_damage_anywhere_refuses_a_zip(tmp_path):
    path = zip_of(write_mod(tmp_path / "mod"), [("notes", "unused")], method=zipfile.ZIP_STORED)
    data = path.read_bytes()
    for damaged in (data.replace(b"unused", b"unusex"), data[:-30], b""):
        path.write_bytes(damaged)
        assert verdict(path) == ["zip-damaged"]


def test_a_wrapping_folder_is_named_and_its_content_still_checked(tmp_path):
    mod = write_kart(tmp_path / "outer" / "kart", {"mass": 1})

    assert verdict(zip_of(mod, prefix="kart/")) == ["out-of-range", "wrapping-folder"]
    assert verdict(tmp_path / "outer") == ["wrapping-folder"]


def test_a_missing_manifest(tmp_path):
    (write_mod(tmp_path) / "mod.json").rename(tmp_path / "mod.json.txt")
    assert verdict(tmp_path) == ["manifest-missing"]
    assert "mod.json.txt" in findings(tmp_path)[0].help

    (tmp_path / "mod.json.txt").rename(tmp_path / "Mod.json")
    assert verdict(tmp_path) == ["file-case"]


def test_wrong_letter_case_is_shown_where_the_path_is_written(tmp_path):
    mod = write_kart(tmp_path / "mod", {"model": "Kart.glb"})

    for package in (mod, zip_of(mod)):
        assert verdict(package) == ["file-case"]
        assert [(found.file, found.line) for found in findings(package)] == [("vehicle.json", 3)]


def test_paths_start_at_the_root_not_at_the_definition(tmp_path):
    mod = write_mod(tmp_path, api=1, files={"car/car.json": vehicle(), "car/kart.glb": glb()})

    assert verdict(mod) == ["file-missing"]
    assert "`car/kart.glb`" in findings(mod)[0].help


def test_names_that_differ_only_in_case(tmp_path):
    mod = write_mod(tmp_path, files={"a.txt": "", "A.txt": ""})
    if len(list(mod.iterdir())) < 4:
        pytest.skip("this file system ignores case")

    assert verdict(mod) == ["case-collision?"]


def test_links_in_a_folder(tmp_path):
    (tmp_path / "secret.lua").write_bytes(b"return {}")
    mod = write_mod(tmp_path / "mod", entry="inside.lua")
    link(mod / "inside.lua", "main.lua")
    link(mod / "loop", ".")

    assert verdict(mod) == []
    assert verdict(write_mod(mod, api=1)) == ["link-in-package"]
    link(mod / "outside.lua", "../secret.lua")
    link(mod / "itself", "itself")
    assert verdict(write_mod(mod)) == ["link-in-package?"]
    with pytest.raises(Refusal, match="Asset escapes mod root"):
        open_mod(mod).files.read("outside.lua", 100)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_never_opened(tmp_path):
    os.mkfifo(write_mod(tmp_path, entry="pipe") / "pipe")

    assert verdict(tmp_path) == ["file-missing"]


@pytest.mark.parametrize(
    ("path", "game_text"),
    [
        ("./a.txt", "Use a relative path without traversal"),
        ("b.txt", "No such file or directory (os error 2)"),
        ("main.lua", "Asset too large"),
        ("a.txt", "invalid utf-8 sequence of 1 bytes from index 1"),
    ],
)
def test_a_failed_read_has_the_games_words(tmp_path, path, game_text):
    files = open_mod(write_mod(tmp_path, files={"a.txt": b"a\xffb"})).files

    with pytest.raises(Refusal) as raised:
        files.read_text(path, 3)
    assert raised.value.text == game_text


def test_fingerprint_vectors():
    none = PackageFiles({})
    files = none.with_overlay({"a.txt": b"A", "a/b.txt": b"B", "main.lua": b"return {}\n"})
    hidden = files.with_overlay({".git/config": b"x", "a/.keep": b""})

    assert fingerprint(none, 1) == 15130871412783076140
    assert fingerprint(files, 1) == 5047757341535071967 != fingerprint(hidden, 1)
    assert fingerprint(files, 2) == 7129498864503675812 == fingerprint(hidden, 2)
    assert fingerprint(files, 2, "\\") == 12101006030422472693


@pytest.mark.parametrize("api", [1, 2])
def test_a_folder_and_its_zip_are_the_same_mod_in_any_process(tmp_path, api):
    folder = write_mod(tmp_path / "é mod", api=api, files={"data/é.txt": "x"})
    mods = [pickle.loads(pickle.dumps(open_mod(path))) for path in (folder, zip_of(folder))]

    assert mods[0].fingerprint() == mods[1].fingerprint()
    assert mods[1].files.read("data/é.txt", 1) == b"x"
