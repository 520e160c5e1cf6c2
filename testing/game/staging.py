"""Makes the player do what a test needs. `Skating` offers these methods to tests.

Their annotations give the ranges of the arguments, which `calls.py` checks.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from ...base.errors import SkatemodError
from ...base.geometry.vectors import heading_of, to_world
from ...base.hints import closest, did_you_mean, propose
from ...game.codes.skating import GRIND_ON_BODY, UNKNOWN_TRICK
from ...sim.systems.dynamics.system import Dynamics
from ...sim.systems.skater.anatomy import MEMBERS, PARTS, RigBody
from ...sim.systems.skater.grinds.kinds import GRIND_NAMES, KINDS, GrindKind, GrindStyle, kind_named
from ...sim.systems.skater.movement.capsule import MAX_SPEED_MPS
from ...sim.systems.skater.movement.gaits import WALK_SPEED_MPS, Route, level
from ...sim.systems.skater.player import Player
from ...sim.systems.skater.rig.rig import StagedHit
from ...sim.systems.skater.skater import RECOVERY_SECONDS
from ...sim.systems.skater.tricks.catalog import CATALOG
from ...sim.systems.skater.tricks.naming import Trick, clipped, known_trick, staged_trick
from .view import Vector, vec3

if TYPE_CHECKING:
    from ...sim.games.game import SimGame

Quality = Literal["clean", "plain", "sketchy"]
KindName = Literal["boardslide", "50-50", "tipslide", "5-0", "backslash", "darkslide"]
Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f\x7f-\x9f]+\Z")]
Heading = Annotated[float, Meta(ge=-1000, le=1000)]
Speed = Annotated[float, Meta(ge=0.01, le=MAX_SPEED_MPS)]
Velocity = Annotated[
    Sequence[Annotated[float, Meta(ge=-MAX_SPEED_MPS, le=MAX_SPEED_MPS)]],
    Meta(min_length=3, max_length=3),
]
Waypoints = Annotated[Sequence[Vector], Meta(min_length=1)]
Spin = Annotated[int, Meta(ge=-100_000, le=100_000)]
Points = Annotated[float, Meta(ge=0, le=1e9)]
Total = Annotated[int, Meta(ge=0, lt=2**32)]
_GRIND_NAME_BYTES = 16


class Staging:
    """Stages the player's actions in one game, without running a tick.

    Most of them take effect in the next tick; `busy` tells when the longer ones are over.
    """

    def __init__(self, game: "SimGame") -> None:
        self._game = game
        self._player = game.system(Player)

    @property
    def busy(self) -> bool:
        """Whether a route, a teleport, a trick or a landing is still under way."""
        player = self._player
        waiting = player.staged or player.teleport_pending or player.skater.scorer.landing
        return bool(waiting) or player.skater.route is not None

    @property
    def held(self) -> bool:
        """Whether a mod carries or has suspended the player."""
        return bool(self._player.carried or self._player.suspended)

    def place(
        self,
        position: Vector,
        heading: Heading | None = None,
        *,
        on_board: bool | None = None,
    ) -> None:
        """Stand the player there. Mods see no teleport."""
        player = self._free_player("be placed")
        player.place(
            vec3(position),
            player.heading if heading is None else heading,
            on_board=player.skater.on_board if on_board is None else on_board,
        )

    def place_near(self, body: str, offset: Vector, mod: str | None = None) -> None:
        """Stand the player at `offset` in a body's own frame, facing the way it does."""
        bodies = self._game.system(Dynamics).bodies if self._game.build.api == 2 else {}
        found = [b for (owner, key), b in bodies.items() if key == body and mod in (None, owner)]
        if len(found) != 1:
            known = ", ".join(f"{owner}/{key}" for owner, key in bodies) or "none"
            problem = "several mods have" if found else "no mod has"
            raise SkatemodError(f"{problem} a body {body!r}", f"bodies: {known}")
        pose = found[0].pose
        self.place(to_world(pose, vec3(offset)), heading_of(pose[1]))

    def teleport(
        self,
        position: Vector,
        heading: Heading = 0.0,
        *,
        velocity: Velocity | None = None,
        on_board: bool = True,
    ) -> None:
        """Use the game's own teleport, which mods can see."""
        self._free_player("teleport").teleport(
            vec3(position), heading, vec3(velocity) if velocity else None, on_board=on_board
        )

    def set_velocity(self, velocity: Velocity, *, keep: bool = False) -> None:
        """Launch the player. With `keep`, the level part lasts until the next velocity."""
        launch = vec3(velocity)
        player = self._upright_player("be given a velocity")
        player.skater.mover.velocity = launch
        player.skater.route, player.skater.course = None, level(launch) if keep else None
        player.wake()

    def follow(self, points: Waypoints, speed: Speed | None = None) -> None:
        """Head for each point in turn, over the ground. A wall in the way stops the player."""
        route = Route([*map(vec3, points)], speed or WALK_SPEED_MPS)
        player = self._upright_player("move")
        player.skater.route, player.skater.course = route, None
        player.wake()

    def set_on_board(self, on_board: bool) -> None:
        """Step on or off the board."""
        player = self._upright_player("get on or off the board")
        player.skater.on_board = on_board
        player.wake()

    def set_stance(
        self, *, switch: bool | None = None, fakie: bool | None = None, nollie: bool | None = None
    ) -> None:
        """Change the stance."""
        fields = self._player.skater.scorer.fields
        stance = {"switch": switch, "fakie": fakie, "nollie": nollie}
        fields.update({name: value for name, value in stance.items() if value is not None})
        self._player.wake()

    def set_name(self, name: Name) -> None:
        """Rename the player."""
        self._player.name = name

    def set_counters(
        self,
        *,
        tricks: Total | None = None,
        landings: Total | None = None,
        bails: Total | None = None,
    ) -> None:
        """Start the counters above 0, as if the player had skated before."""
        counters = {"trick_seq": tricks, "landing_seq": landings, "bail_seq": bails}
        self._player.skater.scorer.fields.update(
            {k: v for k, v in counters.items() if v is not None}
        )
        self._player.wake()

    def announce(
        self,
        name: Name,
        *,
        base: Name | None = None,
        spin: Spin = 0,
        points: Points | None = None,
        converts: bool = False,
    ) -> None:
        """Pop into a trick without landing it. With `converts`, it replaces the open one."""
        trick = staged_trick(name, base, spin, points)
        self._upright_player("do a trick")
        if base is None and known_trick(name) is None:
            self._warn_of_name("trick", name, CATALOG)
        self._next_step(lambda: self._pop(trick, converts))

    def _pop(self, trick: Trick, converts: bool) -> None:
        skater = self._player.skater
        if skater.bailing or not skater.graphs.can_enter("action", "Trick"):
            return
        mover = skater.mover
        skater.on_board = True
        if mover.footing and not skater.grind and skater.graphs.can_enter("motion", "Air"):
            mover.jump()
        scored = trick if skater.graphs.runs("action", "Score") else trick._replace(points=0)
        skater.scorer.announce(scored, converts=converts)

    def land(
        self,
        name: Name | None = None,
        *,
        base: Name | None = None,
        spin: Spin = 0,
        quality: Quality = "clean",
        points: Points | None = None,
    ) -> None:
        """Land this trick, or the announced one."""
        player = self._upright_player("land a trick")
        if name is not None:
            self.announce(name, base=base, spin=spin, points=points)
        elif not (player.skater.scorer.sequence_open or player.staged):
            raise SkatemodError("there is no trick to land", "name one, or announce it first")
        self.end_grind()
        self._next_step(lambda: player.skater.scorer.land(quality))

    def bail(self, *, velocity: Velocity | None = None, recover: bool = True) -> None:
        """Fall off. With `recover` false, the player stays down until `recover`."""
        launch = vec3(velocity) if velocity else None
        seconds = RECOVERY_SECONDS if recover else float("inf")
        skater = self._upright_player("bail").skater

        def fall() -> None:
            skater.mover.velocity = launch or skater.mover.velocity
            skater.bail(seconds=seconds)

        self._next_step(fall)

    def recover(self) -> None:
        """Get up from a bail."""
        self._next_step(self._free_player("recover").skater.recover)

    def grind(
        self, name: Name, kind: Annotated[int, Meta(ge=0, le=5)] | KindName | None = None
    ) -> None:
        """Grind the nearest rail to its end. With none near, grind until `end_grind` or `land`."""
        shown, named = clipped(name, _GRIND_NAME_BYTES), kind_named(name)
        style = GrindStyle(named if named and kind is None else self._kind(kind or 0), shown, shown)
        player = self._upright_player("grind")
        if named is None:
            self._warn_of_name("grind", name, GRIND_NAMES)

        def begin() -> None:
            skater = player.skater
            if skater.bailing or not skater.graphs.can_enter("motion", "Grind"):
                return
            skater.on_board = True
            if body := player.body_underfoot():
                self._game.reporter.warn(
                    GRIND_ON_BODY,
                    f"a grind is staged on the body {body.key!r}, but the game grinds only a map's"
                    " own rails and never a mod's body",
                    body.placed_by,
                )
            skater.riding.stage_grind(style)

        self._next_step(begin)

    def _kind(self, kind: int | str) -> GrindKind:
        """A kind by its name, or by its number: API 1's `kind`, or API 2's `state` less 400."""
        if isinstance(kind, int) and self._game.build.api == 2:
            return KINDS[kind]
        return next(each for each in KINDS if kind in (each.name, each.api1_number))

    def _warn_of_name(self, what: str, name: str, names: Iterable[str]) -> None:
        advice = did_you_mean(name, names, "docs/tricks.md lists the names")
        self._game.reporter.warn(UNKNOWN_TRICK, f"no {what} is called {name!r:.70}; {advice}")

    def end_grind(self) -> None:
        """Stop grinding."""
        player = self._free_player("end a grind")
        self._next_step(lambda: player.skater.riding.end_grind())

    def contact(
        self,
        limb: str | Annotated[int, Meta(ge=0, lt=len(PARTS))],
        closing_speed: Annotated[float, Meta(ge=0, le=1000)],
        impulse: Annotated[float, Meta(ge=0, le=1e6)],
        ticks: Annotated[int, Meta(ge=1, le=1_000_000)] = 1,
    ) -> None:
        """Report a contact of a limb with the map, in m/s and N·s, that lasts `ticks`."""
        member = _limb_named(limb) if isinstance(limb, str) else PARTS[limb]
        hit = StagedHit(member, closing_speed, impulse, ticks)
        rig = self._free_player("be hit").skater.rig
        self._next_step(lambda: rig.staged_hits.append(hit))

    def block_exit(self, blocked: bool = True) -> None:
        """Leave no room to get out of a vehicle or off a body."""
        self._player.exit_blocked = blocked

    def _next_step(self, action: Callable[[], None]) -> None:
        self._player.staged.append(action)

    def _free_player(self, action: str) -> Player:
        player = self._player
        if self.held:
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


def _limb_named(value: str) -> RigBody:
    """A part of the skater or the board, by a name such as `left forearm`."""
    by_name = {_normalised(member.name): member for member in MEMBERS}
    by_name["HEAD"] = by_name["NECK1"]
    if _normalised(value) not in by_name:
        guess = closest(_normalised(value), list(by_name))
        names = ", ".join(member.name for member in MEMBERS if member.collides)
        raise SkatemodError(
            f"the skater has no limb {value!r:.60}",
            propose(guess and by_name[guess].name, f"use one of {names}"),
        )
    return by_name[_normalised(value)]


def _normalised(name: str) -> str:
    return name.upper().replace("_", "").replace(" ", "")
