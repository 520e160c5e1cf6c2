"""The load on each joint, worked out from how the limbs moved.

A solver's own joint impulses leave out limits, drives and part of the load under leverage. So we
take the change in momentum of the limbs beyond a joint, less what gravity and contacts gave them.
"""

from collections.abc import Collection, Sequence

from .....base.geometry.vectors import ZERO, Vec3, add, add_scaled, cross, scale, sub, to_world
from ....physics.specs import GRAVITY, BodyState
from ..anatomy import HIPS, HOSTED, JOINTS, PARTS, chain_to_hips
from .contacts import Touch

Wrench = tuple[Vec3, Vec3]
"""A linear and an angular impulse."""


def joint_loads(
    before: Sequence[BodyState],
    after: Sequence[BodyState],
    touches: Sequence[Touch],
    supports: Collection[int],
    cut: Collection[int],
    dt: float,
) -> dict[int, Wrench]:
    """By joint: the impulses on its child, about the joint.

    `supports` are held from outside, and share equally what is missing. `cut` joints carry nothing.
    """
    origin = after[HIPS].position
    needs = {
        part: _unexplained(part, before[part], after[part], origin, dt)
        for part in range(1, HIPS + 1)
    }
    for touch in touches:
        if touch.member.host in needs:
            pushed = _at(sub(touch.point, origin), touch.impulse)
            needs[touch.member.host] = _plus(needs[touch.member.host], pushed, -1.0)

    chains = {part: _chain_to_cut(part, cut) for part in needs}
    for top in {chain[-1] for chain in chains.values()}:
        piece = [part for part, chain in chains.items() if chain[-1] == top]
        held = [part for part in piece if part in supports]
        _support(needs, piece, {part: sub(after[part].position, origin) for part in held})

    loads = {}
    for index, joint in enumerate(JOINTS):
        if index not in cut:
            linear, angular = _total(needs, [p for p in needs if joint.child in chains[p]])
            child = after[joint.child]
            anchor = to_world(child.pose, sub(joint.anchor, PARTS[joint.child].centre))
            loads[index] = linear, sub(angular, cross(sub(anchor, origin), linear))
    return loads


def _unexplained(part: int, before: BodyState, after: BodyState, origin: Vec3, dt: float) -> Wrench:
    mass = sum(member.mass for member in HOSTED[part])
    inertia = sum(member.inertia for member in HOSTED[part])
    gained = scale(add_scaled(sub(after.linvel, before.linvel), GRAVITY, -dt), mass)
    spun = scale(sub(after.angvel, before.angvel), inertia)
    return _plus(_at(sub(after.position, origin), gained), (ZERO, spun))


def _chain_to_cut(part: int, cut: Collection[int]) -> list[int]:
    chain = []
    for link in chain_to_hips(part):
        chain.append(link)
        if link - 1 in cut:
            return chain
    return [*chain, HIPS]


def _support(needs: dict[int, Wrench], piece: list[int], arms: dict[int, Vec3]) -> None:
    if not arms:
        return
    force = scale(_total(needs, piece)[0], 1 / len(arms))
    for part, arm in arms.items():
        needs[part] = _plus(needs[part], _at(arm, force), -1.0)
    torque = _total(needs, piece)[1]
    for part in arms:
        needs[part] = _plus(needs[part], (ZERO, torque), -1 / len(arms))


def _at(arm: Vec3, impulse: Vec3) -> Wrench:
    return impulse, cross(arm, impulse)


def _plus(a: Wrench, b: Wrench, factor: float = 1.0) -> Wrench:
    return add_scaled(a[0], b[0], factor), add_scaled(a[1], b[1], factor)


def _total(needs: dict[int, Wrench], parts: list[int]) -> Wrench:
    linear = angular = ZERO
    for part in parts:
        linear, angular = add(linear, needs[part][0]), add(angular, needs[part][1])
    return linear, angular
