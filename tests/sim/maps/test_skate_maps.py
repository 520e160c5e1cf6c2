import base64
import functools
import json
import math
import os
import re
import zlib

import numpy as np
import pytest
from pytest import approx

from skatemod.base.errors import SkatemodError
from skatemod.base.geometry.vectors import LEFT, rotate
from skatemod.game.builds import API2
from skatemod.sim.maps import skate_maps
from skatemod.sim.maps.catalog import load_map
from skatemod.sim.maps.game_map import Rail
from skatemod.sim.recording.capture import FrameCapture
from skatemod.sim.systems.dynamics.system import Dynamics
from skatemod.sim.systems.skater.player import Player
from skatemod.templates.scaffold import create_mod
from support.mods import write_mod
from support.skate_maps import FLOOR, extension, point_rail, retail_city, skate_map
from support.stand_in_game import game_output

BOX = {"kind": "box", "center": [1, 2, 3], "half_extents": [4, 1, 1]}


def triggers(*volumes):
    return json.dumps({"format": "skate3rust-trigger-volumes", "version": 1, "volumes": volumes})


@pytest.fixture
def park(tmp_path):
    """A floor at y = 5, with a rail and a trigger volume around the spawn."""
    volume = {"id": "start", "name": "start", "shape": {**BOX, "center": [10, 6, -20]}}
    data = skate_map(
        14,
        np.add(FLOOR, (0, 5, 0)),
        spawn=(10, 5, -20),
        heading=math.pi / 2,
        rails=[point_rail(14, [(0, 6, 0), (0, 6, 8)])],
        extensions=[extension(b"TVOL", triggers(volume).encode())],
    )
    (path := tmp_path / "my park.SKATE").write_bytes(data)
    return path


def test_a_mod_finds_the_maps_name_spawn_heading_ground_and_volumes(park, tmp_path):
    lua = """local n = 0
    return { on_fixed_update = function()
      n = n + 1
      if n < 3 then return end
      local at, hit = sdk.player.read(), sdk.physics.raycast({ 0, 9, 0 }, { 0, -1, 0 })
      local x, y, z = table.unpack(at.position)
      sdk.ui.text("seen", ("%s %.1f %.1f %.1f %.2f %.1f %s"):format(sdk.snapshot.map.name,
        x, y, z, at.heading, hit.toi, sdk.triggers.get("start").name))
    end }"""

    session = game_output(write_mod(tmp_path / "mod", lua), map=str(park), ticks=5)[1]

    assert session.journal.errors == []
    assert (
        session.host.describe("demo")["text"]["seen"] == "Test Park 10.0 5.0 -20.0 1.57 4.0 start"
    )
    assert session.host.map.rails == (Rail("rail", ((0, 6, 0), (0, 6, 8))),)


def test_the_skater_rides_on_a_floor_that_faces_down_as_some_retail_ones_do(tmp_path):
    (path := tmp_path / "down.skate").write_bytes(skate_map(corners=FLOOR[:, ::-1]))

    session = game_output(
        write_mod(tmp_path / "mod"), map=str(path), ticks=90, press=["PadA@1-90"]
    )[1]

    _, y, z = session.host.system(Player).position
    assert (y, z > 1) == (approx(0, abs=0.05), True)


def test_the_volumes_beside_a_map_replace_its_own(park):
    shape = {**BOX, "axes": [[0, 0, 1], [0, 1, 0], [1, 0, 0]], "fatness": 0.5}
    volume = {"id": "gate", "name": "Gate", "instance_id": "2c70", "shape": shape}
    park.with_suffix(".triggers").write_text(triggers(volume), encoding="utf-8")

    (gate,) = load_map(str(park)).triggers

    assert (gate.id, gate.instance_id, gate.half_extents) == ("gate", "2c70", (4.5, 1.5, 1.5))
    assert rotate(gate.rotation, LEFT) == approx((0, 0, 1))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (triggers().encode("utf-8-sig"), "BOM"),
        (triggers().encode("utf-16"), "BOM"),
        (b"{", "truncated"),
        (triggers({"id": "a", "name": ""}).encode(), "shape"),
        (triggers(*[{"id": "a", "name": "", "shape": BOX}] * 2).encode(), "duplicate id a"),
    ],
)
def test_volumes_that_the_game_refuses_name_their_file(park, content, words):
    park.with_suffix(".triggers").write_bytes(content)

    with pytest.raises(SkatemodError, match=rf"refuse .*my park\.triggers: .*{words}"):
        load_map(str(park))


def test_a_refused_map_names_the_file_and_the_reason(park, tmp_path):
    (tmp_path / "empty.skate").touch()

    with pytest.raises(SkatemodError, match=r"would refuse .*my park\.SKATE: .*TVOL"):
        load_map(str(park), API2)
    with pytest.raises(SkatemodError, match="Invalid SKATE magic"):
        load_map(str(tmp_path / "empty.skate"))


def test_explore_starts_on_it_and_so_does_the_test_that_it_writes(cli, park, tmp_path):
    lua = "return { on_update = function() assert(sdk.player.read().position[1] < 9) end }"
    mod = write_mod(tmp_path / "mod", lua)

    (finding,) = cli(
        "explore", mod, "--map", park, "--runs", 1, "--jobs", 1, "--format", "json"
    ).json["findings"]

    assert '"../my park.SKATE"' in (mod / finding["test"]).read_text(encoding="utf-8")
    assert "assertion failed" in cli("test", mod).out


def test_a_report_says_that_it_holds_the_maps_geometry(cli, park, tmp_path):
    page = tmp_path / "run.html"
    cli("sim", write_mod(tmp_path / "mod"), "--map", park, "--ticks", 1, "--report", page)

    data = re.search(r'<script id="data"[^>]*>([^<]*)', page.read_text(encoding="utf-8"))[1]
    assert b"holds geometry of the map Test Park" in zlib.decompress(base64.b64decode(data))


@pytest.fixture
def city(tmp_path, monkeypatch):
    """480 m a side, rising by 1 cm a metre along X. It counts as large."""
    monkeypatch.setattr(skate_maps, "TILED_ABOVE_TRIANGLES", 1000)
    monkeypatch.setenv("SKATEMOD_HOME", str(tmp_path / "home"))
    (path := tmp_path / "city.skate").write_bytes(_city_bytes())
    return path


@functools.cache
def _city_bytes():
    return retail_city(60, lambda x, z: x // 100)


@pytest.mark.parametrize("engine", ["rapier", "bullet"])
def test_bodies_rays_and_the_skater_meet_a_large_map_anywhere(city, tmp_path, engine):
    pytest.importorskip("pybullet" if engine == "bullet" else "rapier3d")
    lua = """local n = 0
    return { on_fixed_update = function()
      n = n + 1
      if n == 1 then
        local shape = { type = "box", half_extents = { 0.5, 0.5, 0.5 } }
        local place = { 192, 3, -192 }
        sdk.physics.spawn("far", { shape = shape, body_type = "dynamic", position = place })
        sdk.player.teleport({ position = { -200, -1.5, 200 } })
      elseif n == 5 then
        local down = sdk.physics.raycast({ 100, 9, 100 }, { 0, -1, 0 })
        local level = sdk.physics.raycast({ -100, 1, 30 }, { 1, 0, 0 }, { max_distance = 400 })
        sdk.log(("%.2f %.1f"):format(down.toi, level.toi))
      elseif n == 60 then
        sdk.log(("%.1f"):format(sdk.player.read().position[2]))
      end
    end }"""

    session = game_output(write_mod(tmp_path / "mod", lua), map=str(city), ticks=60, engine=engine)[
        1
    ]

    game = session.host
    assert [entry.text for entry in session.journal.log] == ["8.00 200.0", "-2.0"]
    assert game.describe("demo")["bodies"]["far"]["position"] == approx([192, 2.42, -192], abs=0.03)
    built = sum(len(each.spec.shape.triangles) for each in game.system(Dynamics).ground.colliders)
    assert any("built in tiles" in note for note in session.journal.approximated)
    assert built < len(game.map.triangles) / 4


def test_a_kart_drives_across_the_tiles(city, tmp_path):
    create_mod(kart := tmp_path / "kart", "kart")
    presses = ["F10@2", "KeyE@30", "KeyW@100-400"]

    session = game_output(kart, map=str(city), ticks=400, press=presses)[1]

    (vehicle,) = session.host.describe("kart")["vehicles"].values()
    assert (vehicle["position"][2] > 50, vehicle["wheels_down"]) == (True, 4)


def test_the_picture_has_only_what_is_near(city, tmp_path):
    session = game_output(write_mod(tmp_path / "mod"), map=str(city), ticks=1)[1]

    pieces = [a.look for a in FrameCapture(session).frame(1).actors if a.name == "map"]

    assert 100 <= max(abs(piece.vertices).max() for piece in pieces) <= 148
    assert sum(len(piece.triangles) for piece in pieces) == 2 * (7 * 32) ** 2


def test_the_cache_serves_until_it_is_damaged_or_the_map_changes(city, tmp_path, monkeypatch):
    reads, read = [], skate_maps.read_skate_map
    monkeypatch.setattr(skate_maps, "read_skate_map", lambda *a: reads.append(1) or read(*a))

    def load():
        skate_maps._load.cache_clear()
        found = load_map(str(city))
        return len(reads), found.name, found.bounds

    bounds = ((-240, approx(-2.4), -240), (240, approx(2.4), 240))
    assert [load(), load()] == [(1, "City", bounds)] * 2
    (cache,) = (tmp_path / "home" / "cache" / "maps").iterdir()
    cache.write_bytes(cache.read_bytes()[:-1000])
    assert [load(), load()] == [(2, "City", bounds)] * 2
    os.utime(city, (1, 1))
    assert load()[0] == 3
