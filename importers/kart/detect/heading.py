"""Decides which end of a vehicle is its front, by a weighted vote of several clues.

Each clue gives a number from -1 to 1, positive if the stance's own third axis points forward.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ....base.geometry.transforms import Array
from ....base.gltf.placement import Part
from ..choices import Decision, Sureness
from .clutter import words
from .evidence import SLICES, VehicleViews, slice_of

_FRONT = re.compile(
    r"front.*|head(light|lamp)s?|hood|bonnet|grille?|windshield|windscreen|handlebars?|nose"
    r"|fl|fr|lf|rf|frnt|avant|vorne|delantera"
)
_REAR = re.compile(
    r"rear.*|back(wheel|light|tire|bumper)?s?|tail.*|brakelights?|trunk|boot|exhausts?|spoiler"
    r"|rl|rr|lr|bl|br|arriere|hinten|trasera"
)
_CONVENTION_WEIGHT = 0.5
_SURE_FROM, _LIKELY_FROM = 3.0, 1.5
_MIN_NAMED_VOTE = 0.3
_STRONG_OBJECTION = 1.0
_END_ZONE = 0.3
"""A part belongs to an end beyond this share of the half length."""
_MIN_SLOPE = 0.25
_MIN_STEERED_SINE = 0.05
_MAX_MIRROR_LENGTH = 0.35
_MIN_BED_DEPTH = 0.12
"""As a share of the half height."""


def _contrast(more: Any, less: Any, doubt: float) -> float:
    """The relative difference, from -1 to 1. A larger `doubt` weakens small amounts."""
    return float((more - less) / (more + less + doubt))


def _named_end(part: Part) -> int:
    """1 if the part's names put it at the front, -1 at the rear, else 0."""
    names = [node.name for node in part.node.ancestors(3)]
    if part.primitive.material:
        names.append(part.primitive.material.name)
    for name in names:
        found = words(name)
        if end := any(map(_FRONT.fullmatch, found)) - any(map(_REAR.fullmatch, found)):
            return end
    return 0


def _names(seen: VehicleViews) -> float:
    """Votes for the end whose parts have names such as "front" or "bonnet"."""
    surface = seen.surface
    starts = surface.part_starts[:-1]
    along = seen.place(seen.stance.local(surface.centres))[:, 2]
    middles = np.add.reduceat(along, starts) / np.diff(surface.part_starts)
    votes = np.array([_named_end(part) for part in surface.parts]) * middles
    votes[np.abs(middles) > 1] = 0
    return _contrast((votes > _END_ZONE).sum(), (votes < -_END_ZONE).sum(), 1)


def _lamps(seen: VehicleViews, is_lit: Callable[[Array, Array, Array], Array]) -> float:
    """Votes for the end that shows more of a colour. Paint, which shows from above, counts less."""
    ahead, behind, top = (
        float(np.sum(is_lit(*look.colours.T) & look.on_body)) / max(len(look.colours), 1)
        for look in (seen.ahead, seen.behind, seen.top)
    )
    return _contrast(ahead, behind, 0.004 + 4 * top)


def _red_lamps(seen: VehicleViews) -> float:
    return -_lamps(seen, lambda r, g, b: (r > 0.3) & (g < 0.5 * r) & (b < 0.5 * r))


def _pale_lamps(seen: VehicleViews) -> float:
    return _lamps(seen, lambda r, g, b: (r > 0.8) & (g > 0.7))


def _low_nose(seen: VehicleViews) -> float:
    return float(np.tanh(5 * (seen.roof_line[:5].mean() - seen.roof_line[-5:].mean())))


def _windscreen(seen: VehicleViews) -> float:
    """Votes for the end towards which more of the upper body slopes down."""
    x, y, _ = seen.place(seen.top.points).T
    lean = seen.top.normals[:, 2]
    upper = seen.top.on_body & (np.abs(x) < 0.7) & (y > -0.2)
    slopes = np.abs(lean) * (upper & (np.abs(lean) > _MIN_SLOPE))
    return _contrast(slopes[lean > 0].sum(), slopes[lean < 0].sum(), 0.01 * len(x) + 1)


def _glass(seen: VehicleViews) -> float:
    """Votes for the end whose upper half is darker or bluer, as a boxy vehicle's windscreen is."""
    shares = []
    for look in (seen.ahead, seen.behind):
        r, g, b = look.colours[seen.place(look.points)[:, 1] > 0].T
        shares.append(np.sum((r + g + b < 0.9) | (b > r + 0.1)) / max(len(r), 1))
    return _contrast(shares[0], shares[1], 0.15)


def _taper(seen: VehicleViews) -> float:
    """Votes for the end that is narrower when seen from above."""
    if not seen.stance.track:
        return 0.0
    along = seen.place(seen.top.points[seen.top.on_body])[:, 2]
    return float(np.tanh(4 * _contrast((along < -0.4).sum(), (along > 0.4).sum(), 1)))


def _wing(seen: VehicleViews) -> float:
    """Votes against an end with a short, raised section behind a dip, if the other end is low."""

    def rise(line: Array) -> float:
        return max(line[:3].max() - line[2:6].min() - 0.05, 0) * (line[-4:].max() < line[:3].max())

    return float(np.tanh(6 * (rise(seen.roof_line) - rise(seen.roof_line[::-1]))))


def _wheel_sizes(seen: VehicleViews) -> float:
    rear, front = seen.axles[0], seen.axles[-1]
    widths = _contrast(rear.wheels[0].width, front.wheels[0].width, 0.1 * rear.radius)
    return float(np.tanh(12 * _contrast(rear.radius, front.radius, 0) + 6 * widths))


def _axle_layout(seen: VehicleViews) -> float:
    """Votes for the end with fewer wheels."""
    places = [seen.stance.local(wheel.centre)[2] for wheel in seen.stance.wheels]
    return float(np.tanh(-12 * np.mean(places) / seen.stance.span))


def _steered_wheels(seen: VehicleViews) -> float:
    across, _, along = seen.stance.frame
    rear, front = (
        abs(sum((w.axis @ along) * np.sign(w.axis @ across) for w in axle.wheels))
        / len(axle.wheels)
        for axle in (seen.axles[0], seen.axles[-1])
    )
    return _contrast(front, rear, 0.05) if max(front, rear) > _MIN_STEERED_SINE else 0.0


def _overhang(seen: VehicleViews) -> float:
    return float(np.tanh(-10 * (seen.high[2] + seen.low[2]) / seen.size[2]))


def _steering_wheel(seen: VehicleViews) -> float:
    """Votes for the end towards which the steering column runs down."""
    if seen.steering_wheel is None:
        return 0.0
    _, y, z = seen.stance.frame @ seen.steering_wheel.axis
    return float(-np.sign(y * z))


def _spare_wheel(seen: VehicleViews) -> float:
    for disc in seen.discs:
        if abs(disc.radius / seen.stance.radius - 1) < 0.15 and disc.width < 1.2 * disc.radius:
            return float(-seen.place(seen.stance.local(disc.centre))[2])
    return 0.0


def _mirrors(seen: VehicleViews) -> float:
    """Votes for the end nearer to the mirrors or handlebars: the widest parts of the upper half."""
    x, y, z = seen.place(seen.side.points).T
    upper = seen.side.on_body & (y > 0)
    if upper.sum() < 10:
        return 0.0
    widest = z[upper & (x > x[upper].max() - 0.05)]
    if np.ptp(widest) > _MAX_MIRROR_LENGTH or abs(widest.mean()) > 0.9:
        return 0.0
    cabin = z[upper & (y > y[upper].max() / 2)].mean() if seen.stance.track else 0
    return float(np.tanh(6 * (widest.mean() - cabin)))


def _load_bed(seen: VehicleViews) -> float:
    """Votes against an end with a load bed: a stretch that is lower than its sides."""
    if not seen.stance.track:
        return 0.0
    x, y, z = seen.place(seen.top.points).T
    middle = seen.top.on_body & (np.abs(x) < 0.4)
    rim = seen.top.on_body & (np.abs(x) > 0.55)
    steps = slice_of(z)
    hollow = np.zeros(SLICES)
    for step in range(SLICES):
        inner, outer = y[middle & (steps == step)], y[rim & (steps == step)]
        if len(inner) and len(outer):
            hollow[step] = outer.max() - np.median(inner) > _MIN_BED_DEPTH
    return float(hollow[1:7].mean() - hollow[-7:-1].mean())


CLUES: dict[str, tuple[Callable[[VehicleViews], float], float]] = {
    "the parts' names": (_names, 5.0),
    "red lamps": (_red_lamps, 3.0),
    "pale lamps": (_pale_lamps, 1.0),
    "the lower nose": (_low_nose, 1.0),
    "the windscreen": (_windscreen, 2.0),
    "the larger rear wheels": (_wheel_sizes, 2.0),
    "the axles' layout": (_axle_layout, 2.0),
    "the steered wheels": (_steered_wheels, 4.0),
    "the longer rear overhang": (_overhang, 0.4),
    "the glass": (_glass, 1.5),
    "the narrower nose": (_taper, 0.7),
    "the rear wing": (_wing, 1.5),
    "the steering wheel": (_steering_wheel, 2.5),
    "the spare wheel": (_spare_wheel, 1.5),
    "the mirrors or handlebars": (_mirrors, 1.5),
    "the load bed": (_load_bed, 1.5),
}
"""What each clue is called, and how much it counts."""


def weigh_clues(seen: VehicleViews) -> dict[str, float]:
    return {name: weight * clue(seen) for name, (clue, weight) in CLUES.items()}


def decide_heading(votes: dict[str, float], convention: float, usual: bool) -> tuple[int, Decision]:
    """1 for the stance's own direction or -1 for the other, and how far that can be trusted.

    `convention` is the vote of glTF's axes: it settles a close case, but is no evidence. The clues
    are those of road vehicles, so they prove little for one that is not `usual`.
    """
    sign = 1 if sum(votes.values()) + _CONVENTION_WEIGHT * convention >= 0 else -1
    support = {name: sign * vote for name, vote in votes.items()}
    ranked = sorted(support, key=lambda name: -support[name])
    margin = sum(support.values())
    objected = support[ranked[-1]] < -_STRONG_OBJECTION
    # Any one clue can mislead: authors even swap the names of front and rear.
    corroborated = margin - support[ranked[0]] > _MIN_NAMED_VOTE
    if not usual or margin < _LIKELY_FROM:
        sureness = Sureness.GUESS
    elif margin >= _SURE_FROM and corroborated and not objected:
        sureness = Sureness.SURE
    else:
        sureness = Sureness.LIKELY
    reasons = [name for name in ranked[:3] if support[name] > _MIN_NAMED_VOTE]
    if not reasons:
        return sign, Decision(sureness, "both ends look alike")
    return sign, Decision(
        sureness, f"from {', '.join(reasons)}" + f", despite {ranked[-1]}" * objected
    )
