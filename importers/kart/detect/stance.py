"""Chooses the road wheels among the discs: those that pair up and touch one ground plane."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ....base.geometry.transforms import Array, unit
from ...models.surface import Surface
from .discs import Disc

_MAX_STEERED = math.cos(math.radians(50))
_MAX_CAMBER = math.cos(math.radians(20))
_PARALLEL = math.cos(math.radians(12))
_SNAP = math.cos(math.radians(2.5))
_MAX_DISCS = 48
_MAX_AXLES = 120
_MAX_STANCES = 80
_SAMPLES = 4000
_MAX_UNDERGROUND_SHARE = 0.002
_MIN_PAIR_RADIUS_RATIO = 0.88
_MIN_AXLE_SPACING = 0.85
"""As a share of the two radii, so that wheels hardly overlap."""
_GROUND_SLACK = 0.2
"""In radii."""
_MIN_POINTS = 20
_USUAL_UP = np.array([0, 0.01, 0.005])
"""Breaks the tie, for +Y and then +Z, if a model would stand as well on its back."""


@dataclass(frozen=True, eq=False)
class Axle:
    """A left and a right wheel, or one wheel on the centre line."""

    wheels: tuple[Disc, ...]
    across: Array
    middle: Array
    radius: float
    track: float

    @cached_property
    def squareness(self) -> float:
        """The cosine of the widest angle between the axle and a wheel's own axis."""
        return min(abs(float(wheel.axis @ self.across)) for wheel in self.wheels)

    @property
    def is_straight(self) -> bool:
        """Whether the wheels are parallel. Steered wheels are not, nor is a diagonal pair."""
        return self.squareness > _MAX_CAMBER

    @staticmethod
    def of(*wheels: Disc) -> "Axle":
        first, last = wheels[0], wheels[-1]
        between = first.centre - last.centre
        track = float(np.linalg.norm(between))
        across = between / track if track else first.axis
        middle, radius = (first.centre + last.centre) / 2, (first.radius + last.radius) / 2
        return Axle(wheels, across, middle, radius, track)


@dataclass(frozen=True, eq=False)
class Stance:
    """A set of axles on a ground plane. Which end is the front is not yet known."""

    axles: tuple[Axle, ...]
    frame: Array
    """Its rows are across, up and along."""

    @property
    def wheels(self) -> list[Disc]:
        return [wheel for axle in self.axles for wheel in axle.wheels]

    @cached_property
    def origin(self) -> Array:
        """The point on the ground midway between the first and the last axle."""
        feet = np.array([self.frame @ axle.middle - (0, axle.radius, 0) for axle in self.axles])
        x, y = feet[:, :2].mean(axis=0)
        if self.has_sidecar:
            x = (self._sideways.min() + self._sideways.max()) / 2
        return np.array([x, y, np.ptp(feet[:, 2]) / 2 + feet[:, 2].min()]) @ self.frame

    @cached_property
    def _sideways(self) -> Array:
        return np.array([wheel.centre @ self.frame[0] for wheel in self.wheels])

    @cached_property
    def wheelbase(self) -> float:
        return float(np.ptp([axle.middle @ self.frame[2] for axle in self.axles]))

    @property
    def radius(self) -> float:
        return sum(axle.radius for axle in self.axles) / len(self.axles)

    @property
    def track(self) -> float:
        if self.has_sidecar:
            return float(np.ptp(self._sideways))
        return max(axle.track for axle in self.axles)

    @property
    def span(self) -> float:
        """The longer side of the patch that the wheels stand on."""
        return max(self.wheelbase, self.track) + 2 * self.radius

    @cached_property
    def has_sidecar(self) -> bool:
        """Whether it has three wheels that are not symmetrical about a centre line."""
        width = np.ptp(self._sideways)
        offset = np.ptp([axle.middle @ self.frame[0] for axle in self.axles])
        return len(self.wheels) == 3 and bool(width > self.radius and offset > 0.25 * width)

    @staticmethod
    def in_rows(wheels: Iterable[Disc], frame: Array) -> "Stance":
        """Group wheels into axles: two share one if they are about equally far forward."""
        rows: list[list[Disc]] = []
        for disc in sorted(wheels, key=lambda disc: disc.centre @ frame[2]):
            last = rows[-1] if rows else []
            if len(last) == 1 and (disc.centre - last[0].centre) @ frame[2] < 0.8 * disc.radius:
                last.append(disc)
            else:
                rows.append([disc])
        return Stance(tuple(Axle.of(*row) for row in rows), frame)

    def local(self, points: Array) -> Array:
        return (points - self.origin) @ self.frame.T

    def turned(self, *signs: int) -> "Stance":
        """The same wheels, with the frame's rows multiplied by `signs`."""
        return Stance(self.axles, self.frame * np.array(signs)[:, None])


@dataclass(frozen=True)
class ScoredStance:
    """A stance with its score. A higher score is a likelier vehicle."""

    stance: Stance
    score: float
    below: float
    """The share of the vehicle that would be under the ground."""
    plausible: bool

    @property
    def is_clean(self) -> bool:
        """Whether it is plausible, has several axles, and has nothing under the ground."""
        # A sidecar may yet turn out to be a car whose fourth wheel is welded on.
        whole = len(self.stance.axles) > 1 and not self.stance.has_sidecar
        return self.plausible and self.below < _MAX_UNDERGROUND_SHARE and whole


def frame_from(across: Array, up: Array) -> Array:
    """A right-handed frame, snapped to the file's axes if it is within a few degrees of them."""
    across = unit(across - up * (across @ up))
    frame = np.array([across, up, np.cross(across, up)])
    if np.abs(frame).max(axis=1).min() > _SNAP:
        return np.rint(frame) + 0.0
    return frame


def _axles(discs: list[Disc]) -> list[Axle]:
    pairs = []
    for a, b in combinations(discs, 2):
        alike = min(a.radius, b.radius) > _MIN_PAIR_RADIUS_RATIO * max(a.radius, b.radius)
        if alike and abs(a.width - b.width) < 0.3 * a.radius + 0.2 * a.width:
            axle = Axle.of(a, b)
            if axle.squareness > _MAX_STEERED and axle.track > max(a.width, 0.5 * axle.radius):
                pairs.append(axle)
    pairs.sort(key=lambda axle: (-float(f"{axle.radius:.2g}"), -axle.track))
    return pairs[:_MAX_AXLES] + [Axle.of(disc) for disc in discs]


def _in_line(a: Axle, b: Axle) -> bool:
    """Whether `b` could be another axle of a vehicle whose direction `a` gives."""
    between = b.middle - a.middle
    distance = math.sqrt(between @ between)
    return bool(
        (a.is_straight or (b.is_straight and abs(a.across @ b.across) > _PARALLEL))
        and abs(between @ a.across) < 0.1 * (a.track or 0.7 * distance)
        and abs(a.across @ b.across) > (_PARALLEL if b.track else _MAX_STEERED)
        and distance > _MIN_AXLE_SPACING * (a.radius + b.radius)
        and min(a.radius, b.radius) > 0.2 * max(a.radius, b.radius)
        and not set(a.wheels) & set(b.wheels)
    )


def stances_on(discs: list[Disc]) -> Iterator[Stance]:
    """Every candidate stance. Two axles have two tangent planes, and either may be the ground."""
    axles = _axles(discs[:_MAX_DISCS])
    lines = [
        (a, b)
        for first, second in combinations(axles, 2)
        for a, b in [_straighter_first(first, second)]
        if _in_line(a, b)
    ]
    lines.sort(
        key=lambda line: -_size(line, float(np.linalg.norm(line[0].middle - line[1].middle)))
    )
    for a, b in lines[:_MAX_STANCES]:
        between = b.middle - a.middle
        between -= a.across * (between @ a.across)
        along, sine = unit(between), (b.radius - a.radius) / np.linalg.norm(between)
        for side in (1, -1):
            up = sine * along + side * math.sqrt(max(1 - sine**2, 0)) * np.cross(along, a.across)
            yield (stance := _with_further_axles([a, b], axles, frame_from(a.across, up)))
            if len(stance.wheels) == 2:
                yield from _with_sidecar(stance, discs[:_MAX_DISCS])
    for axle in axles[:8]:
        for up in np.vstack([np.eye(3), -np.eye(3)]):
            if axle.track and axle.squareness > _PARALLEL and abs(up @ axle.across) < 0.1:
                yield Stance((axle,), frame_from(axle.across, up))


def _straighter_first(a: Axle, b: Axle) -> tuple[Axle, Axle]:
    """Put first the axle whose direction is more reliable: a pair, and one that is not steered."""
    if a.track:
        return (b, a) if b.track and b.squareness > a.squareness else (a, b)
    between = b.middle - a.middle
    return (a, b) if abs(between @ a.across) <= abs(between @ b.across) else (b, a)


def _with_further_axles(chosen: list[Axle], axles: list[Axle], frame: Array) -> Stance:
    first = chosen[0]
    ground = first.middle @ frame[1] - first.radius
    smallest = 0.5 * min(axle.radius for axle in chosen)
    for axle in axles:
        if (
            axle.radius > smallest
            and abs(axle.middle @ frame[1] - axle.radius - ground) < _GROUND_SLACK * axle.radius
            and _in_line(first, axle)
            and all(
                abs((axle.middle - other.middle) @ frame[2])
                > _MIN_AXLE_SPACING * (axle.radius + other.radius)
                for other in chosen
            )
        ):
            chosen.append(axle)
    return Stance(tuple(chosen), frame)


def _with_sidecar(bike: Stance, discs: list[Disc]) -> Iterator[Stance]:
    """The two-wheeler with a third wheel, if exactly one stands on its ground beside it."""
    beside = []
    for disc in discs:
        x, y, z = bike.local(disc.centre)
        if (
            0.5 < disc.radius / bike.radius < 1.2
            and abs(disc.axis @ bike.frame[0]) > _PARALLEL
            and abs(y - disc.radius) < _GROUND_SLACK * disc.radius
            and 1.5 * bike.radius < abs(x) < bike.span
            and abs(z) < (bike.wheelbase + disc.radius) / 2
        ):
            beside.append(disc)
    if beside and np.ptp([disc.centre for disc in beside], axis=0).max() < beside[0].radius:
        yield Stance.in_rows([*bike.wheels, beside[0]], bike.frame)


def _size(axles: tuple[Axle, ...], wheelbase: float) -> float:
    """A score that grows with wheel size and spacing, as road wheels are large and far apart."""
    radii = sum(axle.radius * len(axle.wheels) for axle in axles)
    track = sum(axle.track + axle.radius for axle in axles) / len(axles)
    return math.log(radii) + 0.5 * math.log(wheelbase + axles[0].radius) + 0.1 * math.log(track)


def judge_stances(surface: Surface, allowed: Array, discs: list[Disc]) -> list[ScoredStance]:
    """Every way to stand the `allowed` triangles on some of `discs`, best first."""
    if len(discs) < 2:
        return []
    points, faces = surface.sample(np.flatnonzero(allowed), _SAMPLES)
    islands = surface.islands
    low, high = islands.low[islands.of[faces]], islands.high[islands.of[faces]]
    verdicts = [_judge(stance, points, low, high) for stance in stances_on(discs)]
    return sorted(verdicts, key=lambda verdict: -verdict.score)


def _hanging(stance: Stance, x: Array, y: Array) -> float:
    """How much further the body reaches below the hubs than above them, from 0 to 1.

    It tells which way up a racing car is when the body is no taller than the wheels.
    """
    heights = y[np.abs(x) < 0.25 * stance.track] / stance.radius - 1
    if len(heights) < _MIN_POINTS:
        return 0.0
    return float(np.clip(-3 * np.percentile(heights, [1, 99]).sum(), 0, 1))


def _is_two_wheeler(stance: Stance, width: float, height: float, askew: float) -> bool:
    """Whether two discs in line have a bike's proportions. Any two discs share a ground plane."""
    apart = stance.wheelbase > 2.3 * stance.radius or askew < 0.1
    return width < stance.span and stance.radius > 0.07 * max(stance.span, height) and apart


def _judge(stance: Stance, points: Array, island_low: Array, island_high: Array) -> ScoredStance:
    """Score a stance by how well the sampled `points` of the model stand on it."""
    up, radius, span = stance.frame[1], stance.radius, stance.span
    x, y, z = stance.local(points).T
    tops = np.maximum(island_low * up, island_high * up).sum(axis=1) - stance.origin @ up
    # A floor or a plinth that the wheels stand on does not count against them.
    plinth = np.abs(tops) < 0.15 * radius
    # Nor does a backdrop. But a vast island nearby is the real body, and the discs are details.
    vast = ~plinth & (np.linalg.norm(island_high - island_low, axis=1) > 6 * span)
    close = (x**2 + y**2 + z**2 < (1.5 * span) ** 2) & (np.abs(y) > radius)
    near = ~plinth if (vast & close).any() else ~plinth & ~vast
    if near.sum() < _MIN_POINTS:
        return ScoredStance(stance, -math.inf, 1.0, False)
    below = float(np.mean(y[near] < -_GROUND_SLACK * radius))
    (left, back), (right, front) = np.percentile([x[near], z[near]], [3, 97], axis=1)
    off_centre = abs(left + right) / 2 / max(right - left, radius)
    askew = math.acos(min(np.abs(up).max(), 1))
    width, length = right - left, front - back
    if len(stance.axles) == 1:
        # One axle is weak evidence, so its wheels have to be large and at the very sides.
        outermost = stance.track + stance.wheels[0].width > 0.9 * width
        shaped = below < _MAX_UNDERGROUND_SHARE and radius > 0.1 * max(width, length) and outermost
    else:
        # A track, a stand or a low bumper may reach below the tyres of a model that sits square.
        shaped = below < (0.05 if askew < 0.1 else _MAX_UNDERGROUND_SHARE) and radius > 0.02 * max(
            width, length
        )
        # But not by a whole radius: then the discs are rivets or knobs on something larger.
        shaped &= np.mean(y[near] < -radius) < 2 * _MAX_UNDERGROUND_SHARE
        shaped &= stance.track > 0 or _is_two_wheeler(stance, width, float(y[near].max()), askew)
    plausible = bool(shaped and off_centre < 0.25 and span > 0.3 * length)
    penalty = 15 * below + 2 * off_centre + 0.2 * float(plinth.mean()) + 0.5 * askew
    penalty += 0.2 * _hanging(stance, x[near], y[near]) - float(up @ _USUAL_UP)
    return ScoredStance(stance, _size(stance.axles, stance.wheelbase) - penalty, below, plausible)
