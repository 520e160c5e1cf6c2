"""Choosing a physics engine. Each is imported only when it is first used."""

from collections.abc import Sequence

from ...base.errors import SkatemodError
from .character import BallJoint, CharacterWorld, Ragdoll
from .specs import GRAVITY, BodySpec
from .vehicle import RaycastWheels, Suspension, WheelSpec
from .world import Body, PhysicsWorld


def _unknown(engine: str) -> SkatemodError:
    return SkatemodError(f"unknown physics engine {engine!r}", "use rapier or bullet")


def new_world(engine: str = "rapier") -> PhysicsWorld:
    if engine == "rapier":
        from .rapier.world import RapierWorld

        return RapierWorld(GRAVITY, clustering=True)
    if engine == "bullet":
        from .bullet.world import BulletWorld

        return BulletWorld(GRAVITY)
    raise _unknown(engine)


def attach_wheels(
    world: PhysicsWorld,
    body: Body,
    wheels: Sequence[WheelSpec],
    suspension: Suspension,
    grip: float,
) -> RaycastWheels:
    """Give a body raycast wheels, from the engine that runs its world."""
    if world.engine == "rapier":
        from .rapier.vehicle import RapierWheels

        return RapierWheels(world, body, wheels, suspension, grip)
    if world.engine == "bullet":
        from .bullet.vehicle import BulletWheels

        return BulletWheels(world, body, wheels, suspension, grip)
    raise _unknown(world.engine)


def new_character_world() -> CharacterWorld:
    """An empty world for the skater. It is always Rapier's, whatever runs the mods' bodies."""
    from .rapier.character import RapierCharacterWorld

    return RapierCharacterWorld()


def new_ragdoll(
    world: CharacterWorld, bodies: Sequence[BodySpec], joints: Sequence[BallJoint]
) -> Ragdoll:
    """Add jointed limbs to the skater's world."""
    from .rapier.ragdoll import RapierRagdoll

    return RapierRagdoll(world, bodies, joints)
