"""Makes the player do what a test needs."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ...base.errors import SkatemodError
from ...base.geometry.vectors import UP, ZERO, Vec3, heading_of, scale, to_world
from ...sim.systems.dynamics.system import Dynamics
from ...sim.systems.skater.movement.capsule import JUMP_SPEED_MPS, MAX_SPEED_MPS
from ...sim.systems.skater.movement.gaits import WALK_SPEED_MPS, Route, level
from ...sim.systems.skater.player import Player
from ...sim.systems.skater.rig.rig import StagedHit
from ...sim.systems.skater.rounding import clipped
from ...sim.systems.skater.scoring import Trick, trick_named
from ...sim.systems.skater.skater import RECOVERY_SECONDS, Grind
from . import staging_arguments as arguments

if TYPE_CHECKING:
    from ...sim.games.game import SimGame

QUALITIES = ("clean", "plain", "sketchy")
GRIND_KINDS = ("boardslide", "50-50", "tipslide", "5-0", "backslash", "darkslide")
_GRIND_NAME_BYTES = 16


class Staging:
    """No method runs a tick. Most of what is staged shows in the next one; see `busy`."""

    def __init__(self, game: "SimGame") -> None:
        self._game = game
        self._player = game.system(Player)

    @property
    def moving(self) -> bool:
        """The player has not reached the end of a route yet."""
        return self._player.skater.route is not None

    @property
    def busy(self) -> bool:
        """Something staged has not shown yet: a route's end, a teleport, a trick or a landing."""
        player = self._player
        waiting = player.errands or player.teleport_pending or player.skater.scorer.landing
        return bool(waiting) or self.moving

    def place(
        self, position: Any, heading: float | None = None, *, on_board: bool | None = None
    ) -> None:
        """Stand the player there at once. Mods see no teleport."""
        player = self._free_player("be placed")
        player.place(
            arguments.point("position", position),
            player.heading if heading is None else arguments.number("heading", heading),
            on_board=arguments.flag("on_board", on_board, player.skater.on_board),
        )

    def place_near(self, body: str, offset: Any, mod: str | None = None) -> None:
        """Stand the player at `offset` in a body's own frame, facing the way it does."""
        bodies = self._game.system(Dynamics).bodies if self._game.build.api == 2 else {}
        found = [b for (owner, key), b in bodies.items() if key == body and mod in (None, owner)]
        if len(found) != 1:
            known = ", ".join(f"{owner}/{key}" for owner, key in bodies) or "none"
            problem = "several mods have" if found else "no mod has"
            raise SkatemodError(f"{problem} a body {body!r}", f"bodies: {known}")
        pose = found[0].pose
        self.place(to_world(pose, arguments.point("offset", offset)), heading_of(pose[1]))

    def teleport(
        self, position: Any, heading: float = 0.0, velocity: Any = None, on_board: bool = True
    ) -> None:
        """As the game's own teleport, which mods can see."""
        self._free_player("teleport").teleport(
            arguments.point("position", position),
            arguments.number("heading", heading),
            None if velocity is None else _velocity(velocity),
            on_board=arguments.flag("on_board", on_board, True),
        )

    def set_velocity(self, velocity: Any, *, keep: bool = False) -> None:
        """Give the player a velocity. With `keep` its level part lasts until `stop`."""
        velocity, keep = _velocity(velocity), arguments.flag("keep", keep, False)
        player = self._upright_player("be given a velocity")
        player.skater.mover.velocity = velocity
        player.skater.route, player.skater.course = None, level(velocity) if keep else None
        player.wake()

    def stop(self) -> None:
        self.set_velocity(ZERO)

    def move_to(self, position: Any, speed: float = WALK_SPEED_MPS) -> None:
        self.follow([position], speed)

    def follow(self, points: Sequence[Any], speed: float = WALK_SPEED_MPS) -> None:
        """Head for each point in turn, over the ground. A wall in the way stops the player."""
        route = Route(
            arguments.points("the route", points),
            arguments.number("speed", speed, 0.01, MAX_SPEED_MPS),
        )
        player = self._upright_player("move")
        player.skater.route, player.skater.course = route, None
        player.wake()

    def set_on_board(self, on_board: bool) -> None:
        player = self._upright_player("get on or off the board")
        player.skater.on_board = arguments.flag("on_board", on_board, True)
        player.wake()

    def set_stance(
        self, *, switch: bool | None = None, fakie: bool | None = None, nollie: bool | None = None
    ) -> None:
        fields = self._player.skater.scorer.fields
        stance = {"switch": switch, "fakie": fakie, "nollie": nollie}
        fields.update({k: arguments.flag(k, v, fields[k]) for k, v in stance.items()})
        self._player.wake()

    def set_name(self, name: str) -> None:
        self._player.name = arguments.text("name", name)

    def set_counters(
        self, *, tricks: int | None = None, landings: int | None = None, bails: int | None = None
    ) -> None:
        """As if the player had skated before the test began."""
        counters = {"trick_seq": tricks, "landing_seq": landings, "bail_seq": bails}
        self._player.skater.scorer.fields.update(
            {k: arguments.whole(k, v, 0, 2**32 - 1) for k, v in counters.items() if v is not None}
        )
        self._player.wake()

    def announce(
        self,
        name: str,
        base: str | None = None,
        spin: int = 0,
        points: float | None = None,
        *,
        converts: bool = False,
    ) -> None:
        """Pop into a trick, which stays open until `land` or a bail. `converts` replaces one."""
        trick = trick_named(
            arguments.text("the trick's name", name),
            None if base is None else arguments.text("base", base),
            arguments.whole("spin", spin, -100_000, 100_000),
            None if points is None else arguments.number("points", points, 0, 1e9),
        )
        converts = arguments.flag("converts", converts, False)
        self._upright_player("do a trick")
        self._next_step(lambda: self._pop(trick, converts))

    def _pop(self, trick: Trick, converts: bool) -> None:
        skater = self._player.skater
        if skater.bailing or not skater.graphs.can_enter("action", "Trick"):
            return
        mover = skater.mover
        skater.on_board = True
        if mover.footing and not skater.grind and skater.graphs.can_enter("motion", "Air"):
            mover.nudge(scale(UP, JUMP_SPEED_MPS))
            mover.footing = None
        scored = trick if skater.graphs.runs("action", "Score") else trick._replace(points=0)
        skater.scorer.announce(scored, converts=converts)

    def land(
        self,
        name: str | None = None,
        base: str | None = None,
        spin: int = 0,
        quality: str = "clean",
        points: float | None = None,
    ) -> None:
        """Announce a trick, if one is named, and bank the sequence shortly after the touchdown."""
        arguments.choice("quality", quality, QUALITIES)
        player = self._upright_player("land a trick")
        if name is not None:
            self.announce(name, base, spin, points)
        elif not (player.skater.scorer.sequence_open or player.errands):
            raise SkatemodError("there is no trick to land", "name one, or announce it first")
        self.end_grind()
        self._next_step(lambda: player.skater.scorer.land(quality))

    def bail(self, velocity: Any = None, recover_after: float | None = RECOVERY_SECONDS) -> None:
        """Fall off. With `recover_after=None` the player stays down until `recover`."""
        velocity = None if velocity is None else _velocity(velocity)
        seconds = float("inf")
        if recover_after is not None:
            seconds = arguments.number("recover_after", recover_after, 0.1, 86_400)
        skater = self._upright_player("bail").skater

        def fall() -> None:
            skater.mover.velocity = velocity or skater.mover.velocity
            skater.bail(seconds=seconds)

        self._next_step(fall)

    def recover(self) -> None:
        self._next_step(self._free_player("recover").skater.recover)

    def grind(self, name: str, kind: int | str = 0) -> None:
        """Grind on the spot or along the present velocity, until `end_grind`, `land` or a bail."""
        if isinstance(kind, str):
            kind = GRIND_KINDS.index(arguments.choice("kind", kind, GRIND_KINDS))
        kind = arguments.whole("kind", kind, 0, len(GRIND_KINDS) - 1)
        grind = Grind(clipped(arguments.text("the grind's name", name), _GRIND_NAME_BYTES), kind)
        skater = self._upright_player("grind").skater

        def begin() -> None:
            if not skater.bailing and skater.graphs.can_enter("motion", "Grind"):
                skater.grind, skater.on_board = grind, True

        self._next_step(begin)

    def end_grind(self) -> None:
        self._free_player("end a grind")
        self._next_step(lambda: setattr(self._player.skater, "grind", None))

    def contact(
        self, limb: str | int, closing_speed: float, impulse: float, ticks: int = 1
    ) -> None:
        """Report this very contact of a limb with the map. It moves nothing."""
        hit = StagedHit(
            arguments.limb(limb),
            arguments.number("closing_speed", closing_speed, 0, 1000),
            arguments.number("impulse", impulse, 0, 1e6),
            arguments.whole("ticks", ticks, 1, 1_000_000),
        )
        rig = self._free_player("be hit").skater.rig
        self._next_step(lambda: rig.staged_hits.append(hit))

    def block_exit(self, blocked: bool = True) -> None:
        """Make every search for a place to get out at fail."""
        self._player.exit_blocked = arguments.flag("blocked", blocked, True)

    def _next_step(self, errand: Callable[[], None]) -> None:
        self._player.errands.append(errand)

    def _free_player(self, action: str) -> Player:
        player = self._player
        if player.carried or player.suspended:
            state = "suspended" if player.suspended else "in a vehicle or attached to a body"
            raise SkatemodError(
                f"the player cannot {action} while {state}", "wait until the mod lets go"
            )
        player.relied_on()
        return player

    def _upright_player(self, action: str) -> Player:
        if self._player.bailing:
            raise SkatemodError(
                f"the player cannot {action} during a bail", "recover first, or wait for the end"
            )
        return self._free_player(action)


def _velocity(value: Any) -> Vec3:
    return arguments.vector("velocity", value, MAX_SPEED_MPS)
