"""Our collision rules as pybullet's groups and masks."""

from typing import NamedTuple

from ....base.errors import SkatemodError
from ..specs import BodyKind, ColliderSpec
from ..world import Filter

_RAY_BIT = 1  # a ray is in this group, and sees only colliders that have it in their mask
_MAX_CLASSES = 30


class ColliderClass(NamedTuple):
    kind: BodyKind
    sensor: bool
    membership: int
    filter: int

    @classmethod
    def of(cls, kind: BodyKind, spec: ColliderSpec) -> "ColliderClass":
        return cls(kind, spec.sensor, spec.membership, spec.filter)

    def notices(self, other: "ColliderClass") -> bool:
        allowed = self.membership & other.filter and other.membership & self.filter
        return bool(allowed) and "dynamic" in (self.kind, other.kind)


class Groups:
    """Each class of colliders gets a bit of its own."""

    def __init__(self) -> None:
        self._bits: dict[ColliderClass, int] = {}

    def admit(self, new: ColliderClass) -> bool:
        """Says whether the class is new, which changes the others' masks."""
        if new in self._bits:
            return False
        if len(self._bits) == _MAX_CLASSES:
            raise SkatemodError(
                f"the bullet engine takes {_MAX_CLASSES} combinations of body type, sensor, "
                "membership and filter",
                "run this mod without --engine",
            )
        self._bits[new] = _RAY_BIT << len(self._bits) + 1
        return True

    def group_and_mask(self, own: ColliderClass) -> tuple[int, int]:
        blocking = (
            bit
            for other, bit in self._bits.items()
            if own.notices(other) and not (own.sensor or other.sensor)
        )
        return self._bits[own], _RAY_BIT + sum(blocking)

    def ray_mask(self, only: Filter) -> int:
        return sum(
            bit
            for seen, bit in self._bits.items()
            if (only.sensors or not seen.sensor) and (seen.kind == "static" or not only.static_only)
        )
