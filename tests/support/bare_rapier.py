"""The reference kart on Rapier's own vehicle controller, with none of skatemod in between."""

import math

import numpy as np
import rapier3d as rp

from .karts import REFERENCE_KART

STEP = 1 / 120


def strip(half_width, *profile):
    """Ground through the (z, y) points of `profile`."""
    vertices = [(x, y, z) for z, y in profile for x in (-half_width, half_width)]
    quads = range(0, len(vertices) - 2, 2)
    triangles = [t for n in quads for t in ((n, n + 2, n + 3), (n, n + 3, n + 1))]
    return rp.SharedShape.trimesh(np.array(vertices, "f4"), np.array(triangles, "u4"))


def level():
    return strip(100, (-100, 0), (100, 0))


def ramp(degrees):
    return strip(20, (-30, 0), (3, 0), (23, 20 * math.tan(math.radians(degrees))))


class BareKart:
    def __init__(self, ground, position, kart=REFERENCE_KART):
        self.kart, self.speed = kart, 0.0
        self.world = world = rp.PhysicsWorld(gravity=(0, -9.81, 0))
        world.add_collider(
            rp.Collider.new(ground).friction(1), world.add_body(rp.RigidBody.fixed())
        )
        world.step()
        world.integration_parameters.dt = STEP

        body = rp.RigidBody.dynamic().translation(position).ccd_enabled(True)
        handle = world.add_body(body.linear_damping(0.08).angular_damping(0.5))
        rounding, squares = kart["collider_rounding"], np.square(kart["inertia_half_extents"])
        box = rp.SharedShape.round_cuboid(*np.subtract(kart["half_extents"], rounding), rounding)
        inertia = tuple(kart["mass"] / 3 * (squares.sum() - squares))
        mass = rp.MassProperties(tuple(kart["center_of_mass"]), kart["mass"], inertia)
        collider = rp.Collider.new(box).friction(kart["chassis_friction"]).mass_properties(mass)
        world.add_collider(collider, handle)
        self.body = world.rigid_bodies[handle]

        length = kart["suspension_length"]
        tuning = rp.WheelTuning(
            suspension_stiffness=kart["suspension_stiffness"],
            suspension_compression=kart["suspension_damping"],
            suspension_damping=kart["suspension_damping"],
            max_suspension_travel=length,
            friction_slip=kart["tire_grip"],
        )
        self.wheels = rp.DynamicRayCastVehicleController(handle)
        self.wheels.index_up_axis, self.wheels.index_forward_axis = 1, 2
        for wheel in kart["wheels"]:
            mount = tuple(wheel["position"])
            self.wheels.add_wheel(mount, (0, -1, 0), (-1, 0, 0), length, wheel["radius"], tuning)

    def drive(self, seconds, throttle=0, steering=0, brake=0):
        """The position after each step."""
        kart, wheels, world, path = self.kart, self.wheels, self.world, []
        for _ in range(round(seconds / STEP)):
            angle = steering * kart["steering_angle"] / (1 + 0.025 * abs(self.speed))
            force = throttle * kart["engine_force"] / 2 * (abs(self.speed) < kart["max_speed"])
            for index, wheel in enumerate(kart["wheels"]):
                wheels.set_steering(index, angle * wheel["steering"])
                wheels.apply_engine_force(index, force * wheel["driven"])
                wheels.set_brake(index, brake * kart["brake_impulse"])
            wheels.update_vehicle(STEP, world.rigid_bodies, world.colliders, world.query_pipeline)
            self.speed = wheels.current_vehicle_speed
            world.step()
            path.append(self.body.translation.to_tuple())
        return np.array(path)
