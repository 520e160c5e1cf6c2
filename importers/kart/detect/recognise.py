"""Recognises a vehicle in a surface: its wheels, its body, and its up and forward axes."""

from dataclasses import dataclass

import numpy as np

from ....base.errors import SkatemodError
from ....base.geometry.transforms import Array
from ...models.raster import Painter
from ...models.surface import Surface
from ..choices import SAME_AXIS_COSINE, Choices, Decision, Sureness, axis_name
from .clutter import find_scenery
from .discs import Disc, piece_discs
from .evidence import VehicleViews
from .given import given_stance, refuse_wheelless
from .heading import decide_heading, weigh_clues
from .members import DetectedWheel, gather_wheel
from .search import find_stance
from .stance import Stance

_MAX_AXLES = 4
_ABOVE_THE_WHEELS = 1.1


@dataclass(frozen=True)
class Recognised:
    """A vehicle as it was found in the source model."""

    surface: Surface
    painter: Painter
    stance: Stance
    """Its frame is left, up and forward."""
    axles: list[list[DetectedWheel]]
    """Front first, left first."""
    body: Array
    scenery: Array
    steering_wheel: Array | None
    """Its centre, in the source's space."""
    decisions: dict[str, Decision]
    warnings: list[str]

    @property
    def wheels(self) -> list[DetectedWheel]:
        return [wheel for axle in self.axles for wheel in axle]


def is_whole_vehicle(surface: Surface) -> bool:
    discs = piece_discs(surface, np.ones(len(surface), bool))
    return find_stance(surface, discs, lambda stance: len(stance.axles) > 1) is not None


def recognise(surface: Surface, choices: Choices, file_up: Array | None, advice: str) -> Recognised:
    """Find the vehicle. If there are no wheels, the error's help starts with `advice`."""
    discs = piece_discs(surface, np.ones(len(surface), bool))
    warnings: list[str] = []
    if choices.wheel_nodes or choices.wheel_cylinders:
        stance, on_wheels = given_stance(surface, choices), Decision(Sureness.GIVEN, "by flags")
    else:
        stance, on_wheels = _search(surface, discs, choices, advice)
    stance = _at_most_eight_wheels(stance, warnings)
    free = np.ones(len(surface), bool)
    wheels: dict[Disc, DetectedWheel] = {}
    for disc in stance.wheels:
        wheels[disc] = gather_wheel(surface, disc, free)
        free &= ~wheels[disc].triangles
    scenery = find_scenery(surface, stance, ~free) & free
    body, painter = free & ~scenery, Painter(surface)
    if not body.any() or not all(wheel.triangles.any() for wheel in wheels.values()):
        raise SkatemodError("the wheels overlap, or leave no body", advice or "check the flags")
    seen = VehicleViews(painter, surface, stance, body, ~scenery, discs)
    sign, on_forward = _heading(seen, choices, on_wheels)
    stance = stance.turned(sign, 1, sign)
    left, _, forward = stance.frame
    axles = [
        [wheels[disc] for disc in sorted(axle.wheels, key=lambda disc: -disc.centre @ left)]
        for axle in sorted(stance.axles, key=lambda axle: -axle.middle @ forward)
    ]
    if np.abs(stance.frame).max(axis=1).min() < 1:
        warnings.append("the model stood askew to its file's axes, and was straightened")
    decisions = {
        "wheels": on_wheels,
        "up": _on_up(seen, choices, file_up, on_wheels),
        "forward": on_forward,
    }
    steering = seen.steering_wheel.centre if seen.steering_wheel else None
    return Recognised(surface, painter, stance, axles, body, scenery, steering, decisions, warnings)


def _search(
    surface: Surface, discs: list[Disc], choices: Choices, advice: str
) -> tuple[Stance, Decision]:
    verdict = find_stance(surface, discs, lambda stance: True)
    if verdict is None:
        refuse_wheelless(surface, discs, advice)
    stance = verdict.stance
    if not choices.allows(stance.frame):
        if choices.allows(stance.turned(-1, -1, 1).frame):
            stance = stance.turned(-1, -1, 1)
        elif other := find_stance(surface, discs, lambda each: choices.allows(each.frame)):
            verdict, stance = other, other.stance
        else:
            across, up, along = (axis_name(axis) for axis in stance.frame)
            raise SkatemodError(
                f"the wheels turn about {across[1]} and follow one another along {along[1]}, "
                "so they cannot roll with the given --up and --forward",
                f"try --up {up} with --forward +{along[1]} or -{along[1]}, or use --wheel",
            )
    if any(disc.welded for disc in stance.wheels):
        return stance, Decision(Sureness.LIKELY, "cut out of the body, to which they were welded")
    if verdict.is_clean:
        return stance, Decision(Sureness.SURE, "round, in line and on one ground")
    if stance.has_sidecar:
        return stance, Decision(Sureness.LIKELY, "two in line, and a sidecar's beside them")
    doubt = "some of the body is lower" if len(stance.axles) > 1 else "there is only one axle"
    return stance, Decision(Sureness.GUESS, f"round and in line, but {doubt}")


def _at_most_eight_wheels(stance: Stance, warnings: list[str]) -> Stance:
    if len(stance.wheels) <= 2 * _MAX_AXLES:
        return stance
    axles = sorted(stance.axles, key=lambda axle: axle.middle @ stance.frame[2])
    kept = np.linspace(0, len(axles) - 1, _MAX_AXLES).round().astype(int)
    warnings.append(
        f"the model has {len(stance.wheels)} wheels and the game allows 8, so the rest do not turn"
    )
    return Stance(tuple(axles[index] for index in kept), stance.frame)


def _on_up(
    seen: VehicleViews, choices: Choices, file_up: Array | None, wheels: Decision
) -> Decision:
    if choices.up is not None:
        return Decision(Sureness.GIVEN, "by --up")
    agrees = file_up is not None and bool(file_up @ seen.stance.frame[1] > SAME_AXIS_COSINE)
    if seen.high[1] < _ABOVE_THE_WHEELS * 2 * min(axle.radius for axle in seen.axles):
        reason = "it would stand on its back as well" + ", but this is the file's up" * agrees
        return Decision(Sureness.LIKELY if agrees else Sureness.GUESS, reason)
    sure = agrees or wheels.sureness is Sureness.SURE
    reason = "the body stands above the wheels' ground"
    return Decision(
        Sureness.SURE if sure else Sureness.LIKELY, reason + ", as in the file" * agrees
    )


def _heading(seen: VehicleViews, choices: Choices, wheels: Decision) -> tuple[int, Decision]:
    """Whether the stance faces forward (1) or backward (-1)."""
    _, up, along = seen.stance.frame
    if choices.forward is not None:
        return (1 if along @ choices.forward > 0 else -1), Decision(Sureness.GIVEN, "by --forward")
    convention = float(along[2]) if up[1] > 0.9 else 0.0
    return decide_heading(weigh_clues(seen), convention, wheels.sureness is not Sureness.GUESS)
