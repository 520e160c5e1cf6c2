"""Raycast wheels for pybullet, which has none. The forces follow the game's wheel model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from msgspec import structs

from ....base.geometry import vectors as v
from ....base.geometry.vectors import ZERO, Vec3
from ..vehicle import MAX_WHEEL_LOAD_N, Suspension, WheelSpec, WheelState
from ..world import Body, Filter, Hit, PhysicsWorld
from .bodies import BulletBody

_GLANCING = 0.1
_SIDE_DAMPING = 0.2
_ROLL_INFLUENCE = 0.1
_AIRBORNE_SPIN_KEPT = 0.99


@dataclass
class _Wheel:
    spec: WheelSpec
    length: float
    steering: float = 0.0
    engine_force: float = 0.0
    brake: float = 0.0
    spin: float = 0.0
    spin_step: float = 0.0
    hit: Hit | None = None
    mount: Vec3 = ZERO
    axle: Vec3 = ZERO
    load: float = 0.0
    forward_impulse: float = 0.0
    side_impulse: float = 0.0


class BulletWheels:
    def __init__(
        self,
        world: PhysicsWorld,
        body: Body,
        wheels: Sequence[WheelSpec],
        suspension: Suspension,
        grip: float,
    ) -> None:
        self._world = world
        self._body = cast(BulletBody, body)
        self._others = Filter(exclude=body)
        self._wheels = [_Wheel(spec, suspension.length) for spec in wheels]
        self._suspension = suspension
        self._grip = grip

    def set_steering(self, wheel: int, angle_rad: float) -> None:
        self._wheels[wheel].steering = angle_rad

    def set_engine_force(self, wheel: int, force: float) -> None:
        self._wheels[wheel].engine_force = force

    def set_brake(self, wheel: int, impulse: float) -> None:
        self._wheels[wheel].brake = impulse

    def set_grip(self, grip: float) -> None:
        self._grip = grip

    def push(self, impulse: Vec3, point: Vec3 | None = None) -> None:
        self._body.apply_impulse(impulse, point)

    def update(self, seconds: float) -> float:
        body = self._body
        rotation, velocity = body.pose()[1], body.state().linvel
        up, forward = v.rotate(rotation, v.UP), v.rotate(rotation, v.FORWARD)
        for wheel in self._wheels:
            self._probe(wheel, up)
        grounded = [(wheel, wheel.hit) for wheel in self._wheels if wheel.hit]
        for wheel, hit in grounded:
            self.push(v.scale(hit.normal, min(wheel.load, MAX_WHEEL_LOAD_N) * seconds), hit.point)
        # Every tyre is solved from the same velocities, and only then do they push.
        tyres = [self._tyre(wheel, hit, len(grounded), seconds) for wheel, hit in grounded]
        for (_, hit), (along, across) in zip(grounded, tyres, strict=True):
            height = v.dot(up, v.sub(hit.point, body.center_of_mass()))
            self.push(along, hit.point)
            self.push(across, v.add_scaled(hit.point, up, -height * (1 - _ROLL_INFLUENCE)))
        for wheel in self._wheels:
            self._roll(wheel, forward, seconds)
        return -v.length(velocity) if v.dot(velocity, forward) < 0 else v.length(velocity)

    def _probe(self, wheel: _Wheel, up: Vec3) -> None:
        """Find the ground under a wheel, and the force of its spring and damper."""
        body, (rest, stiffness, damping) = self._body, self._suspension
        pose, radius = body.pose(), wheel.spec.radius
        wheel.mount = v.to_world(pose, wheel.spec.mount)
        wheel.axle = v.rotate(pose[1], (-math.cos(wheel.steering), 0.0, math.sin(wheel.steering)))
        wheel.forward_impulse = wheel.side_impulse = wheel.load = 0.0
        wheel.length = rest
        hit = self._world.cast_ray(wheel.mount, v.scale(up, -1), rest + radius, self._others)
        wheel.hit = hit = structs.replace(hit, normal=up) if hit and not hit.distance else hit
        if hit is not None:
            wheel.length = max(hit.distance - radius, 0.0)
            facing = v.dot(hit.normal, up)
            rate = v.dot(hit.normal, body.velocity_at(hit.point)) if facing > _GLANCING else 0.0
            lift = (stiffness * (rest - wheel.length) - damping * rate) / max(facing, _GLANCING)
            wheel.load = max(0.0, lift * body.mass_properties().mass)

    def _tyre(self, wheel: _Wheel, hit: Hit, grounded: int, seconds: float) -> tuple[Vec3, Vec3]:
        """The impulses along and across the tyre."""
        across = v.normalized(v.add_scaled(wheel.axle, hit.normal, -v.dot(wheel.axle, hit.normal)))
        along = v.cross(hit.normal, across)
        support = cast(BulletBody, hit.collider.body)
        bodies = [self._body, support] if support.spec.kind == "dynamic" else [self._body]
        slip = self._body.velocity_at(hit.point)
        if support.spec.kind == "dynamic":
            slip = v.sub(slip, support.velocity_at(hit.point))
        give_along = give_across = 0.0
        for body in bodies:
            arm = v.sub(hit.point, body.center_of_mass())
            lever, spin = v.cross(arm, along), body.spin_from(v.cross(arm, across))
            give_along += 1 / body.mass_properties().mass + v.dot(lever, body.spin_from(lever))
            give_across += 1 / body.mass_properties().mass + v.dot(spin, spin)  # sic, as in Rapier
        side = -_SIDE_DAMPING * v.dot(across, slip) / give_across
        stopping = -v.dot(along, slip) / (give_along * grounded)
        drive = wheel.engine_force * seconds or max(-wheel.brake, min(stopping, wheel.brake))
        wanted, available = math.hypot(drive / 2, side), wheel.load * seconds * self._grip
        share = available / wanted if wanted > available else 1.0
        wheel.forward_impulse, wheel.side_impulse = drive * share, side * share
        return v.scale(along, wheel.forward_impulse), v.scale(across, wheel.side_impulse)

    def _roll(self, wheel: _Wheel, forward: Vec3, seconds: float) -> None:
        if wheel.hit is not None:
            normal = wheel.hit.normal
            ahead = v.normalized(v.add_scaled(forward, normal, -v.dot(forward, normal)))
            speed = v.dot(ahead, self._body.velocity_at(wheel.mount))
            wheel.spin_step = speed * seconds / wheel.spec.radius
        wheel.spin += wheel.spin_step
        wheel.spin_step *= _AIRBORNE_SPIN_KEPT

    def states(self) -> list[WheelState]:
        return [
            WheelState(
                wheel.length,
                wheel.steering,
                wheel.spin,
                wheel.hit.collider if wheel.hit else None,
                wheel.hit.point if wheel.hit else wheel.mount,
                wheel.hit.normal if wheel.hit else v.UP,
                wheel.axle,
                wheel.load,
                wheel.forward_impulse,
                wheel.side_impulse,
            )
            for wheel in self._wheels
        ]
