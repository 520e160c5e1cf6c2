"""Turns hard contacts into dents, for the bodies that were spawned with `deformation`."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ....base.errors import SkatemodError
from ....base.geometry.shapes import Shape
from ....base.geometry.vectors import ZERO, Vec3, add_scaled, normalized, scale, to_world
from ...core.host import Host
from ...core.system import System
from ...physics.specs import DegenerateShape
from ...physics.world import Collider, Filter, PhysicsWorld
from .mod_body import ModBody
from .system import Dynamics

if TYPE_CHECKING:
    from .deformation import Lattice


class Impact(NamedTuple):
    obstacle: Collider
    point: Vec3
    inward: Vec3
    depth: float


class Denting(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._dynamics = host.system(Dynamics)
        self._cooldowns: dict[ModBody, float] = {}

    def lattice_for(self, shape: Shape, options: dict[str, Any] | None) -> "Lattice | None":
        if options is None:
            return None
        if self.host.options.engine != "rapier":
            raise SkatemodError(
                f"the {self.host.options.engine} engine does not simulate deformation",
                "run this mod without --engine",
            )
        from .deformation import Lattice

        return Lattice(shape, options)

    def watch(self, record: ModBody, lattice: "Lattice") -> None:
        record.lattice = lattice
        if record.kind == "dynamic":
            self._cooldowns[record] = 0.0
            hooks = self._dynamics.after_substep
            if self._after_substep not in hooks:
                hooks.append(self._after_substep)

    def _after_substep(self, seconds: float) -> None:
        dynamics = self._dynamics
        dented: list[tuple[ModBody, Lattice]] = []
        for record, remaining in list(self._cooldowns.items()):
            if record.removed or (lattice := record.lattice) is None:
                del self._cooldowns[record]
            elif remaining > seconds:
                self._cooldowns[record] = remaining - seconds
            else:
                self._cooldowns[record] = 0.0
                impact = strongest_impact(dynamics.world, record, lattice.options)
                if impact and strike(dynamics.world, record, lattice, impact):
                    dented.append((record, lattice))
        # Reshape last, so that two bodies in one crash each meet the other as it was.
        for record, lattice in dented:
            try:
                record.body.colliders[0].set_shape(lattice.shape())
            except DegenerateShape:
                lattice.undo()
                continue
            self._cooldowns[record] = lattice.options["cooldown"]
            record.reshaped()
            dynamics.revision += 1


def strongest_impact(
    world: PhysicsWorld, record: ModBody, options: dict[str, Any]
) -> Impact | None:
    """The last step's hardest contact on the first collider, if it is hard enough to dent."""
    if record.body.is_sleeping():
        return None
    best, most = None, options["yield_speed"] * record.mass
    for contact in world.contacts(record.body.colliders[0]):
        impulse = sum(point.impulse for point in contact.points)
        if impulse > most:
            best, most = contact, impulse
    if best is None:
        return None
    # The game places the impact at the first point of each face in contact, not at their middle.
    faces: dict[Vec3, Vec3] = {}
    centre = outward = ZERO
    for point in best.points:
        centre = add_scaled(
            centre, faces.setdefault(point.normal, point.point), point.impulse / most
        )
        outward = add_scaled(outward, point.normal, point.impulse)
    depth = (most / record.mass - options["yield_speed"]) * options["compliance"]
    return Impact(best.b, centre, normalized(scale(outward, -1)), min(depth, options["max_step"]))


def strike(world: PhysicsWorld, record: ModBody, lattice: "Lattice", impact: Impact) -> bool:
    """Press the obstacle's own outline into the lattice. Says whether anything moved."""
    only_obstacle = Filter(accept=lambda collider: collider is impact.obstacle)
    outward = scale(impact.inward, -1)

    def distance_to_obstacle(origin: Vec3, reach: float) -> float | None:
        hit = world.cast_ray(origin, outward, reach, only_obstacle)
        return hit.distance if hit else None

    pose = record.body.pose()
    frame = (to_world(pose, record.colliders[0].offset), pose[1])
    return lattice.dent(frame, impact.point, impact.inward, impact.depth, distance_to_obstacle)
