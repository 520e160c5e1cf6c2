"""What is particular to the second engine."""

import subprocess
import sys

import pytest
from pytest import approx

from skatemod.base.errors import SkatemodError
from skatemod.game.builds import API1, API1_TYRES
from skatemod.sim.physics.engines import attach_wheels, new_world
from skatemod.sim.trials.host_driver import HostDriver
from skatemod.sim.trials.run import run_vehicle_trials
from support.dynamics import body, stage
from support.engines import needs_engine
from support.karts import kart_definition

TWO = "spawn('a', {0, 1, 0}) spawn('b', {0, 3, 0}) "


@pytest.mark.parametrize("build", [API1, API1_TYRES], ids=lambda build: build.name)
def test_the_reference_kart_passes_its_trials_as_on_rapier(build):
    def trials(engine, inclines):
        driver = HostDriver(kart_definition(build), build, needs_engine(engine))
        return {t.name: t for t in run_vehicle_trials(driver, "kart", inclines, steepest=False)}

    bullet, rapier = trials("bullet", (20, 30, 40) if build == API1 else ()), trials("rapier", ())
    assert [name for name, trial in bullet.items() if not trial.ok] == []
    for name, figure, within in [
        ("settle", "height", 0.02),
        ("accelerate", "speed", 0.02),
        ("steer-left", "left", 0.1),
    ]:
        assert bullet[name].figures[figure] == approx(rapier[name].figures[figure], rel=within)


@pytest.mark.parametrize(
    ("load", "name"),
    [
        (TWO + "P.revolute('j', {body_a = 'a', body_b = 'b'})", "joints"),
        (TWO + "P.prismatic('j', {body_a = 'a', body_b = 'b'})", "joints"),
        ("spawn('a', {0, 1, 0}, {deformation = {}})", "deformation"),
        ("for n = 1, 30 do spawn('b' .. n, {n, 9, 0}, {membership = n}) end", "30 combinations"),
    ],
)
def test_what_it_does_not_cover_is_refused_by_name(tmp_path, load, name):
    with pytest.raises(SkatemodError, match=f"bullet engine .*{name}"):
        stage(tmp_path, load, "", 1, engine=needs_engine("bullet"))


@pytest.mark.parametrize(("place", "y"), [("{35, -1, -10}", -2.5), ("{0, 3, 28}", 2.0)])
def test_bodies_rest_on_the_park(tmp_path, place, y):
    game = stage(
        tmp_path, f"spawn('b', {place})", "", 90, map="park", engine=needs_engine("bullet")
    )
    assert body(game, "b")["position"][1] == approx(y, abs=0.01)
    assert "bullet stands in for Rapier" in game.journal.approximated[0]


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pybullet", None)
    with pytest.raises(SkatemodError, match=r"skatemod\[bullet\]"):
        new_world("bullet")


def test_an_unknown_engine_is_refused():
    with pytest.raises(SkatemodError, match="rapier or bullet"):
        new_world("havok")


def test_pybullet_prints_nothing():
    script = f"""
from skatemod.sim.maps.catalog import load_map
from skatemod.sim.physics.engines import new_world
from skatemod.sim.physics.world import add_ground
print("before")
world = new_world({needs_engine("bullet")!r})
add_ground(world, load_map("flat"))
world.step(0.01)
print("after")
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (run.stdout, run.stderr) == ("before\nafter\n", "")


def test_wheels_on_an_unknown_engine_fall_back_on_nothing():
    world = new_world()
    world.engine = "havok"

    with pytest.raises(SkatemodError, match="unknown physics engine 'havok'"):
        attach_wheels(world, None, [], None, 1.0)
