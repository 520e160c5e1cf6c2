"""Notices a body that is falling out of the world, and works out why."""

from ....base.geometry.vectors import DOWN, UP, Vec3
from ....game.codes import Code
from ....game.codes.sim import BODY_BURIED, BODY_FELL
from ...core.system import System
from .mod_body import ModBody
from .system import Dynamics

_TICKS_BETWEEN_LOOKS = 5
_LOST_DEPTH_M = 5.0
_FALLING_MPS = 0.5
_FAR_M = 1e6


class LostBodies(System):
    def after_step(self, dt: float) -> None:
        if self.host.tick % _TICKS_BETWEEN_LOOKS:
            return
        dynamics = self.host.system(Dynamics)
        if not dynamics.moving:
            return
        lost_below = self.host.map.bounds[0][1] - _LOST_DEPTH_M
        for record in dynamics.bodies.values():
            state = record.state
            if (
                state.position[1] < lost_below
                and state.linvel[1] < -_FALLING_MPS
                and not record.reported_lost
            ):
                record.reported_lost = True
                self.reporter.warn(*_diagnosis(dynamics, record), record.placed_by)


def _diagnosis(dynamics: Dynamics, record: ModBody) -> tuple[Code, str]:
    """A warning's code and message."""
    placing = record.placed_by
    start: Vec3 = placing.fields.get("position") or record.description["position"]
    roof = dynamics.ground_ray(start, UP, _FAR_M)
    if roof and not dynamics.ground_ray(start, DOWN, _FAR_M):
        help_text = "Find the ground's height with sdk.physics.raycast"
        if placing.callback != "on_fixed_update":
            help_text += f" in on_fixed_update: in {placing.callback} it returns nil"
        return BODY_BURIED, (
            f"body {record.key} was placed at y = {start[1]:.2f}, under the ground at "
            f"y = {roof.point[1]:.2f}, and is falling out of the world. {help_text}"
        )
    first = record.colliders[0]
    if first.sensor:
        cause = "a dynamic sensor passes through the ground. Make it kinematic, or joint it"
    elif not (first.membership and first.filter):
        cause = "with a membership or a filter of 0 it collides with nothing"
    elif not dynamics.ground_ray(record.position, UP, _FAR_M):
        cause = "it is beyond the edge of the map"
    else:
        cause = (
            "it went through the ground. It was forced into it, or the map's triangles face down "
            "there, or it is a hull that lay on a face with many corners, which Rapier can let sink"
        )
    return BODY_FELL, f"body {record.key} fell out of the world: {cause}"
