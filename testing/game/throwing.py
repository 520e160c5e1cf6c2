"""Moving a mod's body or vehicle from outside, to stage a jump, a roll-over or a crash."""

from ...base.errors import SkatemodError
from ...base.geometry.vectors import FORWARD, ZERO, Vec3, axis_angle, compose, from_heading
from ...base.hints import listing
from ...sim.games.game import SimGame


def throw(
    game: SimGame, mod: str, key: str, position: Vec3, velocity: Vec3, heading: float, roll: float
) -> None:
    state = game.describe(mod)
    known = state["vehicles" if game.build.api == 1 else "bodies"]
    if key not in known:
        raise SkatemodError(f"the mod has no body or vehicle {key!r}", f"it has {listing(known)}")
    if game.build.api == 1:
        from ...sim.systems.api1.vehicles.host import VehicleHost

        body = game.system(VehicleHost).vehicles[mod, key].vehicle.body
    else:
        from ...sim.systems.dynamics.system import Dynamics

        dynamics = game.system(Dynamics)
        body = dynamics.require(mod, key).edit()
        dynamics.revision += 1
    body.set_pose(position, compose(from_heading(heading), axis_angle(FORWARD, roll)))
    body.set_linvel(velocity)
    body.set_angvel(ZERO)
