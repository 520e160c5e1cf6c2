"""`Game`, with every method that a test can call.

The signatures check a test's arguments. With the docstrings, they also generate the editor's
annotations and the reference page.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean
from ...sim.core.options import SettingValue
from .controls import TimeAndInput
from .driving import Driving
from .main_build import MainBuild
from .own_systems import OwnSystems
from .readings import Past, Readings
from .skating import Skating, staged
from .stage import ForcedRefusal, Stage
from .staging import Staging
from .throwing import throw
from .view import Coordinate, Count, Handle, Record, Vector, View, vec3

if TYPE_CHECKING:
    from ...sim.run.peers import ScriptedPeer


class WorldAndMod(View):
    """The world and the mod's life"""

    def start(
        self,
        *,
        map: str | None = None,
        settings: Mapping[str, SettingValue] | None = None,
        mods: Sequence[str] = (),
        peers: int | None = None,
        peer_ids: Sequence[str] | None = None,
        net_delay: Count | None = None,
        fps: float | None = None,
        seed: int | None = None,
        pairs_order: int | None = None,
        capabilities: Mapping[str, Count] | None = None,
    ) -> None:
        """Begin a new game with these options, at tick 0."""
        options: dict[str, Any] = {
            "map": map and self._stage.map_spec(map),
            "settings": settings,
            "peers": peers,
            "net_delay": net_delay,
            "fps": fps,
            "seed": seed,
            "pairs_order": pairs_order,
            "capabilities": capabilities,
        }
        self._stage.start(mods, peer_ids, **{k: v for k, v in options.items() if v is not None})
        constants = self._game.sdk.constants
        known = [name.partition(".")[2] for name in constants if name.startswith("capabilities.")]
        for name, level in (capabilities or {}).items():
            if level == 0 and name not in known:
                help_text = did_you_mean(name, known, f"it has {', '.join(known) or 'none'}")
                raise SkatemodError(f"the game has no capability {name!r} to take away", help_text)

    def play_recording(self, file: str, *, map: str | None = None) -> Record:
        """Begin a new game and play a log of `skatemod record`. Returns `sim`'s `comparison`."""
        from ...sim.playback.log import read_log

        stage, path = self._stage, self._stage.resolve(file)
        stage.start(recording=str(path), map=stage.map_spec(map) if map else "", peers=1)
        stage.run(read_log(path, self._mod).playing_ticks)
        return self._game.comparison() or {}

    def play_test(self, file: str, name: str | None = None) -> None:
        """Play a test of a file such as `tests/a_test.lua` in this game, to go on from its end."""
        assert self._stage.play_test is not None
        self._stage.play_test(file, name)

    def change_map(self, name: str) -> None:
        """Take every player to another map, named as for `sim --map`."""
        self._stage.session.change_map(self._stage.map_spec(name))
        self._run_one_tick()

    def reload(self) -> None:
        """Restart the mod, as saving one of its files or turning it on in the menu does."""
        self._game.reload(self._mod)
        self._run_one_tick()

    def disable(self) -> None:
        """Turn the mod off in the menu."""
        self._game.disable(self._mod)
        self._run_one_tick()

    def pause(self, paused: bool = True) -> None:
        """Open the pause screen, or with false close it."""
        self._game.paused = paused
        self._run_one_tick()

    def replay(self, playing: bool = True) -> None:
        """Enter the game's replay mode, or with false leave it."""
        self._game.replay = playing
        self._run_one_tick()

    def throw(
        self,
        key: str,
        position: Vector,
        *,
        velocity: Vector = (0, 0, 0),
        heading: Coordinate = 0.0,
        roll: Coordinate = 0.0,
    ) -> None:
        """Put a body or a vehicle there: in the air, on its roof, or on course for a crash."""
        throw(self._game, self._mod, key, vec3(position), vec3(velocity), heading, roll)
        self._run_one_tick()

    def tune(self, field: str, value: float, file: str | None = None) -> None:
        """Change a number of `vehicle.json`, such as `mass` or `seat.1`, as `play`'s sliders do."""
        from ...sim.run.tuning import tune

        tune(self._stage.session, self._mod, field, value, file)
        self._run_one_tick()

    def send_event(self, name: str, fields: Record | None = None) -> None:
        """Call the mod's `on_event` with an event that nothing in the game has caused."""
        if taken := {"name", "to"}.intersection(fields or ()):
            raise SkatemodError(f"an event cannot have a field {min(taken)!r}", "leave it out")
        self._game.reporter.approximate("an event was sent by the test, not by the game")
        self._game.send_event(name, self._mod, **fields or {})
        self._run_one_tick()


class Refusals(Past):
    """Refusals"""

    def expect_stop(self, text: str = "") -> None:
        """The mod has to stop during the test, with `text` in its error. Runs no tick."""
        self._stage.expected_stops.append((self._chosen_mod, text))

    def refuse(
        self,
        kind: str,
        *,
        key: str | None = None,
        error: str = "refused by the test",
        times: Count = 1,
    ) -> None:
        """Refuse the next command of this kind, which the mod has to send. Runs no tick."""
        self._check_kind(kind)
        refusal = ForcedRefusal(self._game.peer, self._mod, kind, key, error, times)
        self._stage.refusals.append(refusal)

    def delay_receipts(self, ticks: Count) -> None:
        """Hold every later receipt back for this long. Runs no tick."""
        from ...sim.systems.api2.receipts import Receipts

        if self._game.build.api == 1:
            raise SkatemodError("API 1 has no receipts to delay", "a refusal there stops the mod")
        self._game.system(Receipts).delay_ticks = ticks

    block_exit = staged(Staging.block_exit, then=None)


class Participant(Handle):
    """Any player"""

    _stage: Stage

    @property
    def _id(self) -> str:
        raise NotImplementedError

    def peer_id(self) -> str:
        """This player's id."""
        return self._id

    def become_host(self) -> None:
        """Make this player the host."""
        self._stage.session.change_host(self._id)
        self._stage.run(1)

    def leave(self) -> None:
        """Disconnect. If this was the host, whoever has been there longest takes over."""
        self._stage.session.leave(self._id)
        self._stage.run(1)


class ScriptedPlayer(Participant):
    """A player who runs no mod"""

    def __init__(self, stage: Stage, peer: "ScriptedPeer", mod: str) -> None:
        self._stage, self._scripted, self._mod = stage, peer, mod

    @property
    def _id(self) -> str:
        return self._scripted.id

    def publish(self, key: str, value: Any = None) -> None:
        """Send a value as the mod's `sdk.net.publish` would. Runs no tick."""
        self._scripted.publish(key, value, self._mod)

    def set_skater(self, fields: Record) -> None:
        """Appear as a skater with these fields of `sdk.player.read()` changed. Runs no tick."""
        self._scripted.set_skater(**fields)


class Others(View):
    """Other players and mods"""

    def join(self, peer_id: str | None = None) -> "Game":
        """Connect a player who has the same mods, and return their game."""
        game = self._stage.session.join(peer_id, prepare=self._stage.watch)
        self._run_one_tick()
        return Game(self._stage, game.peer, self._chosen_mod)

    def join_scripted(self, peer_id: str | None = None) -> ScriptedPlayer:
        """Connect a player who stays silent until the test says what they send."""
        scripted = ScriptedPlayer(
            self._stage, self._stage.session.join_scripted(peer_id), self._mod
        )
        self._run_one_tick()
        return scripted

    def peer(self, peer_id: str) -> "Game":
        """A connected player's game."""
        return Game(self._stage, self._stage.peer_game(peer_id).peer, self._chosen_mod)

    def peers(self) -> list[str]:
        """The ids of all connected players."""
        return self._stage.session.players

    def mod(self, id: str) -> "Game":
        """This game as it concerns another mod, one of the `mods` given to `start`."""
        return Game(self._stage, self._peer, View(self._stage, self._peer, id)._mod)


class Game(
    Driving,
    MainBuild,
    OwnSystems,
    Skating,
    WorldAndMod,
    Readings,
    Refusals,
    Others,
    Participant,
):
    """One player's game with a mod loaded."""

    @property
    def _id(self) -> str:
        return self._game.peer


SECTIONS = (
    TimeAndInput,
    Driving,
    Skating,
    WorldAndMod,
    Readings,
    Past,
    Refusals,
    MainBuild,
    OwnSystems,
    Others,
    Participant,
    ScriptedPlayer,
)
"""In the order of the reference page, where each one's docstring is its heading."""
