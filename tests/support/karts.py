"""The game's reference kart as numbers, with a stand-in model and rider clips."""

import json

from skatemod.base.gltf.builders import rounded_box
from skatemod.game.builds import API1
from skatemod.game.formats.vehicle import parse_vehicle
from skatemod.game.rider.bones import BONES
from skatemod.sim.maps.grounds import flat
from skatemod.sim.systems.api1.vehicles.simulation import Simulation
from skatemod.templates.assets.painted import Paint, painted_glb, painted_node
from support.mods import write_mod

_WHEELS = [
    ("wheel_rl", [0.5815213608992547, 0.057323790779298445, -0.673016238225116], 0.33386630639),
    ("wheel_rr", [-0.5302057197312625, 0.06093891045413358, -0.6730162402958683], 0.33386630639),
    ("wheel_fl", [0.5573244172948093, 0.016883687342375997, 0.4261990809959044], 0.31535000391),
    ("wheel_fr", [-0.5201046643741327, 0.01739195285686146, 0.4231450809914261], 0.31535000391),
]

REFERENCE_KART = {
    "version": 1,
    "model": "kart.glb",
    "half_extents": [0.5, 0.14, 0.65],
    "collider_offset": [0, 0, 0],
    "collider_rounding": 0.1,
    "chassis_friction": 0.05,
    "center_of_mass": [0, -0.2, 0],
    "inertia_half_extents": [0.7, 0.2, 1.05],
    "mass": 220,
    "engine_force": 1800,
    "max_speed": 25,
    "brake_impulse": 90,
    "steering_angle": 0.5,
    "tire_grip": 3,
    "suspension_length": 0.25,
    "suspension_stiffness": 30,
    "suspension_damping": 4,
    "wheels": [
        {"node": node, "position": at, "radius": radius, "steering": at[2] > 0, "driven": at[2] < 0}
        for node, at, radius in _WHEELS
    ],
    "seat": [0, 0.18, -0.2],
    "exit": [1.8, 0, 0],
}

TWO_WHEELER = {
    "half_extents": [0.2, 0.14, 0.75],
    "center_of_mass": [0, 0, 0],
    "inertia_half_extents": [0.2, 0.4, 1],
    "wheels": [
        {"position": [0, 0.05, z], "radius": 0.33, "steering": z > 0, "driven": z < 0}
        for z in (-0.7, 0.7)
    ],
}

RIDER_SLOTS = {
    "file": "rider.json",
    **{slot: slot for slot in ("enter", "exit", "drive", "steer_left", "steer_right")},
    **dict.fromkeys(("idle", "reverse", "brake"), "drive"),
}


def kart_definition(build=API1, **fields):
    return parse_vehicle(json.dumps({**REFERENCE_KART, **fields}).encode(), build)


class Bench:
    """The kart on its own, stepped at 120 Hz with no host."""

    def __init__(self, build=API1, ground=None, position=(0, 1, 0), **fields):
        self.simulation = Simulation(build, ground or flat(100))
        self.kart = self.simulation.spawn(kart_definition(build, **fields), position)

    @property
    def position(self):
        return self.kart.body.pose()[0]

    def run(self, steps, controls=None):
        if controls is not None:
            self.kart.controls = controls
        for _ in range(steps):
            self.simulation.step(1 / 120)
        return self


def stand_in_model():
    """Boxes the size of the reference kart: 1.4 m wide and 2.1 m long."""
    paint = Paint("paint", (0.8, 0.1, 0.1))
    parts = [painted_node("body", {paint: [rounded_box((1.2, 0.6, 2.1), 0.05)]})]
    for node, (x, y, z), radius in _WHEELS:
        tyre = rounded_box((0.24, 2 * radius, 2 * radius), 0.05)
        parts.append(painted_node(node, {paint: [tyre]}, (x, y - 0.25, z)))
    return painted_glb(parts)


def stand_in_rider(enter_frames=15, exit_frames=9):
    """Clips at 30 fps in which nothing moves."""
    frame = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]] * len(BONES)
    lengths = {"enter": enter_frames, "exit": exit_frames, "drive": 1}
    lengths |= {"steer_left": 1, "steer_right": 1}
    clips = {name: {"fps": 30, "frames": [frame] * frames} for name, frames in lengths.items()}
    return json.dumps({"version": 1, "bone_names": list(BONES), "clips": clips})


def kart_files(**fields):
    """A definition and the files that it names. Pass `animations=RIDER_SLOTS` for clips."""
    files = {"vehicle.json": {**REFERENCE_KART, **fields}, "kart.glb": stand_in_model()}
    return {**files, "rider.json": stand_in_rider()} if "animations" in fields else files


def write_kart_mod(folder, lua="return {}", **fields):
    return write_mod(folder, lua, api=1, files=kart_files(**fields))
