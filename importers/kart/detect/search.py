"""Searches a scene for a vehicle's wheels, trying the fastest methods first."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from ....base.geometry.transforms import Array
from ...models.surface import Surface, touching
from .clutter import find_scenery
from .discs import Disc, merged
from .stance import ScoredStance, Stance, judge_stances, stances_on
from .welded import ground_discs, sidewall_discs, stands_clear

_MAX_OBJECTS = 24
_OBJECT_GAP = 0.03
_SPREAD_POINTS = 100_000
_MAX_DIORAMA_STANCES = 8
_LEVEL_COSINE = 0.98
_CUTTING_PENALTY = 0.15
_MIN_SUBJECT_SHARE = 0.05

Accept = Callable[[Stance], bool]


def _objects(surface: Surface) -> Iterator[Array]:
    """The triangles of each separate object in the scene, largest first."""
    islands = surface.islands
    extents = np.sort(islands.high - islands.low, axis=1)
    # A floor would join everything that stands on it.
    flat = extents[:, 0] < 0.03 * extents[:, 1]
    free = ~flat | (islands.sizes < islands.sizes[~flat].max(initial=0))
    for _ in range(_MAX_OBJECTS):
        if not free.any():
            return
        seed = np.arange(len(islands)) == np.argmax(islands.sizes * free)
        reached = touching(islands.low, islands.high, seed, free, _OBJECT_GAP)
        free &= ~reached
        yield reached[islands.of]


def _best(
    surface: Surface, allowed: Array, discs: list[Disc], accept: Accept
) -> list[ScoredStance]:
    own = [disc for disc in discs if allowed[disc.triangles[0]]]
    verdicts = judge_stances(surface, allowed, own)
    return list(islice((v for v in verdicts if v.plausible and accept(v.stance)), 1))


def _amid_scenery(surface: Surface, discs: list[Disc], accept: Accept) -> Iterator[ScoredStance]:
    """Find vehicles in a diorama, where terrain or walls join everything into one object."""
    likely = (stance for stance in stances_on(discs) if len(stance.axles) > 1)
    for stance in islice(likely, _MAX_DIORAMA_STANCES):
        wheels = np.zeros(len(surface), bool)
        wheels[np.concatenate([disc.triangles for disc in stance.wheels])] = True
        vehicle = ~find_scenery(surface, stance, wheels)
        if not _MIN_SUBJECT_SHARE < vehicle.mean() < 1:
            continue
        # If the "scenery" reaches in among the wheels, it is the real body and they are details.
        x, y, z = stance.local(surface.sample(np.flatnonzero(~vehicle), _SPREAD_POINTS)[0]).T
        around = (np.abs(x) < stance.track / 2 + stance.radius) & (np.abs(z) < stance.span / 2)
        if not (around & (y > stance.radius) & (y < 0.6 * stance.span)).any():
            verdicts = _best(surface, vehicle, stance.wheels, accept)
            yield from (
                verdict
                for verdict in verdicts
                if verdict.is_clean and verdict.stance.frame[1] @ stance.frame[1] > 0.9
            )


def find_stance(surface: Surface, discs: list[Disc], accept: Accept) -> ScoredStance | None:
    """The best plausible stance that `accept` allows, on `discs` or on welded wheels."""
    objects = list(_objects(surface))
    everything = np.ones(len(surface), bool)
    found = [verdict for each in objects for verdict in _best(surface, each, discs, accept)]
    if not any(verdict.is_clean for verdict in found) and not any(o.all() for o in objects):
        found += _best(surface, everything, discs, accept)
    if not any(verdict.is_clean for verdict in found):
        found += islice(_amid_scenery(surface, discs, accept), 1)
    main = max(objects or [everything], key=np.count_nonzero)
    best = max(found, key=lambda verdict: verdict.score, default=None)
    if best and best.is_clean:
        return best
    spread = surface.sample(np.flatnonzero(main), _SPREAD_POINTS)[0]

    def accept_cut(stance: Stance) -> bool:
        cut = [disc for disc in stance.wheels if disc.welded]
        clear = all(stands_clear(disc, stance.frame[1], spread) for disc in cut)
        return clear and len(stance.axles) > 1 and accept(stance)

    for find_more in (sidewall_discs, partial(ground_discs, spread=spread)):
        for verdict in _best(surface, main, merged(discs + find_more(surface, main)), accept_cut):
            # Whole pieces come out cleaner than cut ones, so cutting has to be clearly better.
            if best is None or verdict.score > best.score + _CUTTING_PENALTY:
                best = verdict
        # Knobs and grips can make a clean stance too, but hardly a level one.
        if best and best.is_clean and np.abs(best.stance.frame[1]).max() > _LEVEL_COSINE:
            break
    return best
