"""Raycast wheels on Rapier's own vehicle controller, as in the game."""

from collections.abc import Sequence
from typing import cast

import rapier3d as rp

from ....base.geometry.vectors import DOWN, Vec3
from ..vehicle import Suspension, WheelSpec, WheelState
from ..world import Body, PhysicsWorld
from .bodies import RapierBody
from .world import RapierWorld

_AXLE: Vec3 = (-1.0, 0.0, 0.0)


class RapierWheels:
    def __init__(
        self,
        world: PhysicsWorld,
        body: Body,
        wheels: Sequence[WheelSpec],
        suspension: Suspension,
        grip: float,
    ) -> None:
        self._world = cast(RapierWorld, world)
        self._body = cast(RapierBody, body)
        raw = self._world.raw
        self._scene = (raw.rigid_bodies, raw.colliders, raw.query_pipeline)
        self._wheels = wheels
        self._suspension = suspension
        self._earlier_spin = [0.0] * len(wheels)
        self._controller = self._new_controller(grip)
        self._updated = self._controller

    def _new_controller(self, grip: float) -> rp.DynamicRayCastVehicleController:
        length, stiffness, damping = self._suspension
        tuning = rp.WheelTuning(
            suspension_stiffness=stiffness,
            suspension_compression=damping,
            suspension_damping=damping,
            max_suspension_travel=length,
            friction_slip=grip,
            side_friction_stiffness=None if grip else 0.0,
        )
        controller = rp.DynamicRayCastVehicleController(self._body.handle)
        controller.index_up_axis = 1
        controller.index_forward_axis = 2
        for mount, radius in self._wheels:
            controller.add_wheel(mount, DOWN, _AXLE, length, radius, tuning)
        return controller

    def set_steering(self, wheel: int, angle_rad: float) -> None:
        self._controller.set_steering(wheel, angle_rad)

    def set_engine_force(self, wheel: int, force: float) -> None:
        self._controller.apply_engine_force(wheel, force)

    def set_brake(self, wheel: int, impulse: float) -> None:
        self._controller.set_brake(wheel, impulse)

    def set_grip(self, grip: float) -> None:
        # The bindings cannot change a wheel's grip. A controller keeps nothing between updates
        # but the inputs and the spin, so a new one with those moves the body the same way.
        old, self._controller = self._controller, self._new_controller(grip)
        for index, wheel in enumerate(old.wheels()):
            self.set_steering(index, wheel.steering)
            self.set_engine_force(index, wheel.engine_force)
            self.set_brake(index, wheel.brake)

    def update(self, seconds: float) -> float:
        controller = self._controller
        if controller is not self._updated:
            self._earlier_spin = [state.spin for state in self.states()]
            self._updated = controller
        controller.update_vehicle(seconds, *self._scene)
        return controller.current_vehicle_speed

    def states(self) -> list[WheelState]:
        states = []
        for wheel, earlier_spin in zip(self._updated.wheels(), self._earlier_spin, strict=True):
            ray = wheel.raycast_info
            hit = ray.ground_object
            states.append(
                WheelState(
                    ray.suspension_length,
                    wheel.steering,
                    earlier_spin + wheel.rotation,
                    None if hit is None else self._world.collider_of.get(hit),
                    ray.contact_point_ws.to_tuple(),
                    ray.contact_normal_ws.to_tuple(),
                    wheel.axle.to_tuple(),
                    wheel.wheel_suspension_force,
                    wheel.forward_impulse,
                    wheel.side_impulse,
                )
            )
        return states

    def push(self, impulse: Vec3, point: Vec3 | None = None) -> None:
        if point is None:
            self._body.raw.apply_impulse(impulse, False)
        else:
            self._body.raw.apply_impulse_at_point(impulse, point, False)
