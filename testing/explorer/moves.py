"""What a player could do next, and how likely `explore` is to try it."""

from collections.abc import Sequence
from random import Random
from typing import Any

from ...project.mod import Mod
from ...sim.core.input import PAD_INPUTS
from ...sim.games.game import SimGame
from ...sim.run.session import Session
from ...sim.run.timeline import menus_of
from ...sim.systems.skater.movement.controls import FORWARD_KEYS, JUMP_KEY, LEFT_KEYS
from .actions import keys_named_in, setting_steps
from .lines import LINES, TO_THE_TEST_WORLD
from .main_build import family_actions
from .own_systems import own_system_steps
from .steps import GameCall, Memory

_MAPS = ("raised", "park", "ramp:20", "flat")
_GAPS = (2, 2, 2, 2, 6, 6, 20, 70)
_HOLDS = (15, 40, 150)
_WAITS = (90, 200, 420)
_MAX_PLAYERS = 3
_LINE_CHANCE = 0.02
_PLAYER_ROOTS = {"player", "skaters", "player_physics"}
_SKATING = (
    GameCall("land", ("Kickflip",)),
    GameCall("land", ("360 Flip",)),
    GameCall("announce", ("Heelflip",)),
    GameCall("bail"),
    GameCall("recover"),
    GameCall("grind", ("50-50",)),
    GameCall("end_grind"),
    GameCall("set_on_board", (False,)),
    GameCall("set_on_board", (True,)),
    GameCall("set_velocity", ((0, 0, 12),)),
    GameCall("teleport", ((30, 4, -10),)),
    *(GameCall("hold", (key,)) for key in (FORWARD_KEYS[0], LEFT_KEYS[0], JUMP_KEY)),
)
_CONTACTS = tuple(
    GameCall("contact", (limb, 9, 400)) for limb in ("HEAD", "LEFTFOREARM", "RIGHTLEG")
)


class Chooser:
    """Chooses random moves, preferring those tried least, alone and after the previous move."""

    def __init__(self, mod: Mod, memory: Memory, random: Random) -> None:
        self._memory, self._random = memory, random
        self._id = mod.manifest.id
        self._settings = setting_steps(mod)
        self._source = mod.entry_source()
        self._named_keys = keys_named_in(self._source)
        self.previous: GameCall | None = None

    def start(self, run: int) -> dict[str, Any]:
        """The options of run number `run`. The first runs try each setting's values in turn."""
        random, start = self._random, {}
        if run == 0:
            return start
        if run <= 4:
            chosen = [steps[(run - 1) % len(steps)] for steps in self._settings.values()]
        else:
            share = random.choice((0, 0.2, 0.6))
            chosen = [self._pick(s) for s in self._settings.values() if random.random() < share]
            for option, chance, value in (
                ("map", 0.3, random.choice(_MAPS[:-1])),
                ("pairs_order", 0.5, random.randrange(1, 1000)),
                ("seed", 0.7, random.randrange(1, 1000)),
                ("fps", 0.1, random.choice((30, 144))),
                ("peers", 0.15 if "sdk.net" in self._source else 0.02, 2),
            ):
                if random.random() < chance:
                    start[option] = value
        return {**start, "settings": dict(step.args for step in chosen)} if chosen else start

    def next_steps(self, session: Session, first_peer: str) -> list[GameCall]:
        random = self._random
        peer = random.choice([first_peer, *session.games])
        game = session.games[peer]
        inputs, clicks = self._inputs(game), self._clicks(game)
        leads = [step for step in self._memory.productive if step in inputs or step in clicks]
        if leads and random.random() < 0.25:
            steps = self._follow_up(random.choice(leads), inputs + clicks)
        else:
            steps = self._any_move(session, game, first_peer, inputs, clicks)
        actor = None if peer == first_peer else peer
        steps = [step._replace(peer=step.peer or actor) for step in steps]
        return [*steps, GameCall("run", (random.choice(_GAPS),))]

    def actions(self, game: SimGame) -> list[GameCall]:
        """The inputs and clicks that the mod may react to now."""
        return self._inputs(game) + self._clicks(game)

    def _any_move(
        self,
        session: Session,
        game: SimGame,
        first_peer: str,
        inputs: list[GameCall],
        clicks: list[GameCall],
    ) -> list[GameCall]:
        sees_player = bool(_PLAYER_ROOTS & game.reads.fields) or "on_event" in self._source
        if sees_player and self._random.random() < _LINE_CHANCE:
            return [*TO_THE_TEST_WORLD, *self._random.choice(LINES)]
        contacts = _CONTACTS if "player_physics" in game.reads.fields else ()
        world = [GameCall("reload"), *(GameCall("change_map", (name,)) for name in _MAPS)]
        groups: list[tuple[float, Sequence[GameCall]]] = [
            (min(3 + len(inputs), 12), inputs),
            (min(2 + len(clicks), 8), clicks),
            (2, [step for steps in self._settings.values() for step in steps]),
            (1.2, [*world, GameCall("pause", (True,)), GameCall("replay", (True,))]),
            (2.5 if sees_player else 0.3, [*_SKATING, *contacts]),
            (1.5, self._approaches(game)),
            (1 if "sdk.net" in self._source else 0.1, _comings_and_goings(session, first_peer)),
            (0.6, [GameCall("run", (ticks,)) for ticks in _WAITS]),
            (12 * game.paused, [GameCall("pause", (False,))]),
            (12 * game.replay, [GameCall("replay", (False,))]),
        ]
        weights = [weight * bool(steps) for weight, steps in groups]
        step = self._take(self._random.choices(groups, weights)[0][1])
        if step.method == "press" and self._random.random() < 0.3:
            step = step._replace(method="hold")
        if step.method != "hold":
            return [step]
        ticks, key = self._random.choice(_HOLDS), step.args[0]
        release = [] if self._random.random() < 0.15 else [GameCall("release", (key,))]
        return [step, GameCall("run", (ticks,)), *release]

    def _follow_up(self, lead: GameCall, candidates: list[GameCall]) -> list[GameCall]:
        """A step that had an effect, then at once a second input: a sequence or a chord."""
        if lead.method == "press" and self._random.random() < 0.25:
            self.previous = lead = lead._replace(method="hold")
            return [
                lead,
                GameCall("run", (2,)),
                self._take(candidates),
                GameCall("release", lead.args),
            ]
        self.previous = lead
        return [lead, GameCall("run", (2,)), self._take(candidates)]

    def _pick(self, steps: Sequence[GameCall]) -> GameCall:
        tries, pairs = self._memory.tries, self._memory.pair_tries
        weights = [1 / (1 + tries[s]) / (1 + 3 * pairs[self.previous, s]) ** 3 for s in steps]
        step = self._random.choices(steps, weights)[0]
        tries[step] += 1
        return step

    def _take(self, steps: Sequence[GameCall]) -> GameCall:
        step = self._pick(steps)
        self._memory.pair_tries[self.previous, step] += 1
        self.previous = step
        return step

    def _inputs(self, game: SimGame) -> list[GameCall]:
        names = [*game.input.polled, *self._named_keys]
        # A mod that reads the snapshot's own tables polls nothing by name.
        if "pad" in game.reads.fields or (not game.input.polled and "actions" in game.reads.fields):
            names += PAD_INPUTS
        steps = []
        for name in sorted(set(names)):
            if name in PAD_INPUTS and name.endswith(("tX", "tY")):
                steps += [GameCall("hold", (name, 1)), GameCall("hold", (name, -1))]
            else:
                steps.append(GameCall("press", (name,)))
        return steps

    def _clicks(self, game: SimGame) -> list[GameCall]:
        items = menus_of(game).clickable(self._id) if game.build.api == 2 else []
        clicks = [GameCall("click", (item.menu, item.id)) for item in items]
        clicks += family_actions(game, self._id, self._source)
        return clicks + own_system_steps(game, self._id, self._source)

    def _approaches(self, game: SimGame) -> list[GameCall]:
        """Steps that put the player beside the mod's objects, since much happens only there."""
        state = game.describe(self._id)
        sides = ((1.5, 0, 0), (-1.5, 0, 0), (0, 0, 0))
        steps = [GameCall("place_near", (key, side)) for key in state["bodies"] for side in sides]
        for kind in ("volumes", "cubes"):
            for thing in state.get(kind, {}).values():
                steps.append(GameCall("place", (tuple(round(v, 1) for v in thing["position"]),)))
        return steps


def _comings_and_goings(session: Session, first_peer: str) -> list[GameCall]:
    guests = [peer for peer in session.games if peer != first_peer]
    steps = [GameCall("join")] if len(session.games) < _MAX_PLAYERS else []
    steps += [GameCall("leave", (), peer) for peer in guests]
    return steps + [GameCall("become_host", (), p) for p in guests if p != session.host_id]
