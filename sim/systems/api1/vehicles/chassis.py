"""The rigid body and the raycast wheels of a vehicle."""

from .....base.geometry.shapes import Box, box_inertia
from .....base.geometry.vectors import Vec3, from_heading
from .....game.builds import Build
from .....game.formats.vehicle import VehicleDefinition
from ....physics.engines import attach_wheels
from ....physics.specs import BodySpec, ColliderSpec, MassProperties
from ....physics.vehicle import RaycastWheels, Suspension, WheelSpec
from ....physics.world import PhysicsWorld
from .controls import RELEASED, Controls

LINEAR_DAMPING = 0.08
ANGULAR_DAMPING = 0.5


def chassis_collider(definition: VehicleDefinition, build: Build) -> ColliderSpec:
    inertia_box = definition.inertia_half_extents or definition.half_extents
    return ColliderSpec(
        Box(definition.half_extents, definition.collider_rounding),
        offset=definition.collider_offset,
        mass=MassProperties(
            definition.mass, definition.center_of_mass, box_inertia(definition.mass, inertia_box)
        ),
        friction=definition.chassis_friction,
        lowest_friction=build.tyres,
    )


class Chassis:
    """The part of a vehicle that its handling and its rider act on."""

    def __init__(
        self,
        world: PhysicsWorld,
        build: Build,
        definition: VehicleDefinition,
        position: Vec3,
        heading_rad: float,
        label: str,
    ) -> None:
        self.world = world
        self.build = build
        self.definition = definition
        self.controls: Controls = RELEASED
        self.occupied = False
        chassis = BodySpec(
            "dynamic",
            (chassis_collider(definition, build),),
            position,
            from_heading(heading_rad),
            LINEAR_DAMPING,
            ANGULAR_DAMPING,
            ccd=True,
        )
        self.body = world.add_body(chassis, label)
        self.wheels = self._new_wheels()

    def _new_wheels(self) -> RaycastWheels:
        world, build, definition = self.world, self.build, self.definition
        return attach_wheels(
            world,
            self.body,
            [WheelSpec(wheel.position, wheel.radius) for wheel in definition.wheels],
            Suspension(
                definition.suspension_length,
                definition.suspension_stiffness,
                definition.suspension_damping,
            ),
            0.0 if build.tyres else definition.tire_grip,
        )

    def rebuild(self) -> None:
        """Make the collider and the wheels again from `definition`. The body keeps its motion."""
        for collider in list(self.body.colliders):
            self.world.remove_collider(collider)
        self.world.add_collider(self.body, chassis_collider(self.definition, self.build))
        self.wheels = self._new_wheels()
        self.body.wake()
