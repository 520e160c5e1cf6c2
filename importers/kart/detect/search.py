"""Looking for a vehicle's stance in a scene, from the cheapest evidence to the dearest."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from ....base.geometry.transforms import Array
from ...models.surface import Surface, touching
from .clutter import find_scenery
from .discs import Disc, merged
from .stance import Stance, Verdict, judge_stances, stances_on
from .welded import ground_discs, sidewall_discs, stands_clear

_MAX_OBJECTS = 24
_OBJECT_GAP = 0.03
_SPREAD_POINTS = 100_000
_MAX_SETTINGS = 8
_LEVEL = 0.98
_MIN_SUBJECT_SHARE = 0.05

Accept = Callable[[Stance], bool]


def _objects(surface: Surface) -> Iterator[Array]:
    """The triangles of each thing that stands apart from the rest, largest first."""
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


def _best(surface: Surface, allowed: Array, discs: list[Disc], accept: Accept) -> list[Verdict]:
    own = [disc for disc in discs if allowed[disc.triangles[0]]]
    verdicts = judge_stances(surface, allowed, own)
    return list(islice((v for v in verdicts if v.plausible and accept(v.stance)), 1))


def _amid_scenery(surface: Surface, discs: list[Disc], accept: Accept) -> Iterator[Verdict]:
    """Vehicles in a diorama, whose terrain or walls make one object of everything."""
    likely = (stance for stance in stances_on(discs) if len(stance.axles) > 1)
    for stance in islice(likely, _MAX_SETTINGS):
        wheels = np.zeros(len(surface), bool)
        wheels[np.concatenate([disc.triangles for disc in stance.wheels])] = True
        vehicle = ~find_scenery(surface, stance, wheels)
        if not _MIN_SUBJECT_SHARE < vehicle.mean() < 1:
            continue
        # What reaches in among the wheels is no scenery but the body, and they are its details.
        x, y, z = stance.local(surface.sample(np.flatnonzero(~vehicle), _SPREAD_POINTS)[0]).T
        around = (np.abs(x) < stance.track / 2 + stance.radius) & (np.abs(z) < stance.span / 2)
        if not (around & (y > stance.radius) & (y < 0.6 * stance.span)).any():
            verdicts = _best(surface, vehicle, stance.wheels, accept)
            yield from (
                verdict
                for verdict in verdicts
                if verdict.is_clean and verdict.stance.frame[1] @ stance.frame[1] > 0.9
            )


def find_stance(surface: Surface, discs: list[Disc], accept: Accept) -> Verdict | None:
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
            if best is None or verdict.score > best.score + 0.15:
                best = verdict
        # Knobs and grips can make a clean stance too, but hardly a level one.
        if best and best.is_clean and np.abs(best.stance.frame[1]).max() > _LEVEL:
            break
    return best
