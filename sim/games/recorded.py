"""A game that plays a recording: the mod gets the game's callbacks, and sees what it saw there.

Our bodies follow the mod's commands meanwhile, and are compared with the game's. Once the mod
does something else than it did, the game's bodies and answers no longer fit, so it gets ours.
"""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ...base.errors import SkatemodError
from ...base.geometry.vectors import ZERO, Vec3
from ...game.builds import TICKS_PER_SECOND
from ...game.errors import Refusal
from ...game.sdk.catalog import sdk_for
from ...project.mod import Mod
from ..core.commands import Command, Handler
from ..core.entries import SentEvent
from ..core.input import ACTION_INPUTS, Pad
from ..core.journal import Journal
from ..core.options import GameOptions
from ..core.system import SnapshotFields
from ..lua.wire import Layout, LazyTable
from ..maps.catalog import map_called
from ..mods.mod_run import ModRun
from ..physics.specs import BodyState
from ..physics.world import Body
from ..playback.comparison import TOLERANCE_M, Comparison, RecordedBody, locate_game_error
from ..playback.log import TICK, GameLog, RecordedCall, RecordedCallback, read_log
from ..playback.recorder import is_physics_query, source_checksum
from ..systems.api1.vehicles.host import VehicleHost
from ..systems.dynamics.system import Dynamics
from ..systems.skater.player import Player
from .api1 import Api1Game
from .api2 import Api2Game
from .game import SimGame

_Value = TypeVar("_Value")

_RESULTS_OF_COMMANDS = (
    "vehicles", "command_results", "volumes", "triggers",
    "attach", "detach_pending", "detach_error",
)  # fmt: skip
"""The roots that depend on what the mod has done, besides `physics`."""
_NOT_ROOTS = ("physics", "bodies", "rig")
"""The recorder logs these in parts, which are put together here."""
_SKATER_ROOTS = ("player", "skaters", "player_physics")


class _RecordedSkater(msgspec.Struct):
    position: Vec3
    heading: float = 0.0
    velocity: Vec3 = ZERO
    on_board: bool = True


def _typed(value: Any, kind: type[_Value]) -> _Value | None:
    """None for what the recorder has left out."""
    with suppress(msgspec.ValidationError):
        return msgspec.convert(value, kind)
    return None


def _recorded_options(
    options: GameOptions, log: GameLog, mod: Mod, known: list[str]
) -> GameOptions:
    header = log.header
    if header.api != mod.build.api:
        message = f"{log.path} was recorded on API {header.api}, and the mod is for {mod.build.api}"
        raise SkatemodError(message, "record the session again")
    first_tick = next((each for each in log.callbacks() if each.name == TICK), None)
    name = _map_name(first_tick.roots.get("map")) if first_tick else "flat"
    if not (spec := options.map or map_called(name)):
        raise SkatemodError(
            f"{log.path} was recorded on the map {name!r}, which was not found",
            "link the game that has it, or name a map with --map",
        )
    capabilities = dict.fromkeys(known, 0) | header.capabilities
    return replace(options, map=spec, seed=log.seed, pairs_order=0, capabilities=capabilities)


def _map_name(root: Any) -> str:
    return str(root.get("name")) if isinstance(root, dict) else ""


class RecordedGame(SimGame):
    """Each `step()` plays one tick of the log. After the last, it goes on as an ordinary game."""

    def __init__(
        self, mods: Sequence[Mod], options: GameOptions, journal: Journal, peer: str = "0"
    ) -> None:
        if len(mods) > 1 or peer != "0":
            raise SkatemodError("a recording is of one mod and one player", "play it with those")
        (mod,) = mods
        log = self._log = read_log(Path(options.recording or ""), mod.manifest.id)
        constants = sdk_for(mod.build).constants.items()
        own = {
            n.partition(".")[2]: level for n, level in constants if n.startswith("capabilities.")
        }
        super().__init__(mods, _recorded_options(options, log, mod, list(own)), journal, peer)
        self._run = self.mods[mod.manifest.id]
        self._comparison = Comparison(self.sdk)
        self._callbacks = log.callbacks()
        self._playing: RecordedCallback | None = next(self._callbacks)
        self._ahead: deque[RecordedCallback] = deque()
        self._commands: list[Command] = []
        self._answers: deque[RecordedCall] = deque()
        self._incomplete: set[str] = set()
        self._usual_dts = self._tick_dt, self._frame_dt
        for key, value in log.header.settings.items():
            if (setting := mod.manifest.settings.get(key)) and setting.accepts(value):
                self._run.settings[key] = value
        for name in [name for name, f in self.sdk.functions.items() if is_physics_query(f)]:
            self.handlers[name] = partial(self._answer, self.handlers[name])
        self._before_mods.append(self._follow_skater)
        self._mod_snapshot.append(self._show_recorded_physics)
        self.reads.drop_first_hooks(_SKATER_ROOTS)
        for note in log.notes:
            self._note(note)
        if own != log.header.capabilities:
            self._note(f"the game's capabilities are not those of {self.build.name}")

    @abstractmethod
    def _recorded_bodies(self, roots: dict[str, Any]) -> dict[str, Any]: ...

    @abstractmethod
    def _own_bodies(self) -> dict[str, BodyState]: ...

    @abstractmethod
    def _body_to_move(self, key: str) -> Body: ...

    def comparison(self) -> dict[str, Any]:
        return self._comparison.to_json()

    def start(self, tick: int = 0) -> None:
        assert self._playing is not None
        super().start(tick)
        with suppress(Refusal):  # an entry that cannot be read has stopped the mod already
            package = self._run.package
            if source_checksum(package.entry_source()) != self._log.header.checksum:
                self._note("the mod's Lua has changed since it was recorded")
            if self._log.error:
                self._comparison.game_error = locate_game_error(self._log.error, package)
        self._check(self._playing, already_pending=0)

    def step(self) -> None:
        if self._playing is None:
            return super().step()
        self.tick = self._comparison.ticks = self.tick + 1
        while self.staged:
            self.staged.pop(0)()
        for callback in self._callbacks_of_tick():
            self._play(callback)
        if not self._ahead:
            self._finish()
        for observer in self.observers:
            observer()
        return None

    def _callbacks_of_tick(self) -> list[RecordedCallback]:
        """A fixed update, the events before it, and the frames up to the next one."""
        ahead = self._ahead
        ticks = sum(callback.name == TICK for callback in ahead)
        while ticks < 2 and (callback := next(self._callbacks, None)):
            ahead.append(callback)
            ticks += callback.name == TICK
        count = len(ahead)
        if ticks == 2:
            count -= 1
            while ahead[count - 1].name in ("on_event", "on_settings"):
                count -= 1
        return [ahead.popleft() for _ in range(count)]

    def _play(self, callback: RecordedCallback) -> None:
        self._playing, argument = callback, callback.argument
        self._commands, self._answers = [], deque(callback.queries)
        already_pending = len(self._run.pending)
        if callback.name == TICK:
            self._tick_dt = argument["dt"]
            self._take_input(callback.roots)
            self._compare_bodies(callback)
            self._fixed_tick()
        elif callback.is_frame:
            self._frame_dt, self.paused = argument["dt"], bool(argument.get("paused"))
            self._finish_frame()
            self.paused = False
        elif callback.name == "on_settings":
            self._build_snapshot()
            self._change_setting(self._run, argument["key"], argument.get("value", ""))
            self._apply()
        else:
            self._play_event(dict(argument))
        self._check(callback, already_pending)

    def _play_event(self, fields: dict[str, Any]) -> None:
        name = fields.pop("name")
        if name == "world_changed":
            map_name = _map_name(fields.get("map"))
            if not (spec := map_called(map_name)):
                self._note(f"the map {map_name!r} was not found, so the one before it stays")
            self.change_map(spec or self.options.map)
            self._enter_next_map()
        else:
            self.reporter.add(SentEvent(name, fields))
        self._build_snapshot()
        self._run.send("on_event", {"name": name, **fields}, self.snapshot)
        if name == "menu_action":  # the menu has its turn just before an apply pass
            self._apply()

    def send_event(self, name: str, to: str | None = None, **fields: Any) -> None:
        if self._playing is None:  # until then, the game's events take the place of ours
            super().send_event(name, to, **fields)
        elif name == "world_changed":
            self.reporter.add(SentEvent(name, fields))

    def queue_event(self, name: str, to: str | None = None, **fields: Any) -> None:
        if self._playing is None:
            super().queue_event(name, to, **fields)

    def _take_input(self, roots: dict[str, Any]) -> None:
        pad = roots.get("pad")
        pad = (
            _typed([pad.get(name) for name in Pad._fields], Pad) if isinstance(pad, dict) else None
        )
        self.input.replace(_typed(roots.get("keys"), dict[str, bool]) or (), pad or Pad())
        if self.build.api == 1:  # which shows no pad, only the actions that come of it
            actions = _typed(roots.get("actions"), list[float]) or ()
            self.input.overrides = dict(zip(ACTION_INPUTS, actions, strict=False))

    def _follow_skater(self, dt: float) -> None:
        """Keep our skater where the game's was, to draw it and to let it push our bodies."""
        player, roots = self.system(Player), self._playing.roots if self._playing else {}
        real = _typed(roots.get("player"), _RecordedSkater)
        if not real or player.carried or player.suspended or roots.get("attach"):
            return
        if math.dist(real.position, player.position) > TOLERANCE_M:
            player.place(real.position, real.heading, on_board=real.on_board)
            player.skater.mover.velocity = real.velocity

    def _first_snapshot(self) -> SnapshotFields:
        return self._with_recorded_roots(dict(super()._first_snapshot()))

    def _build_snapshot(self) -> None:
        super()._build_snapshot()
        self._with_recorded_roots(self.snapshot)

    def _with_recorded_roots(self, fields: SnapshotFields) -> SnapshotFields:
        if (callback := self._playing) is None:
            return fields
        skipped = (*_NOT_ROOTS, *(() if self._comparison.same_calls else _RESULTS_OF_COMMANDS))
        if "rig" in callback.roots:
            fields["player_physics"] = partial(
                _merged, fields["player_physics"], callback.roots["rig"]
            )
        for root, value in callback.roots.items():
            if root not in skipped:
                whole = root not in callback.incomplete
                fields[root] = value if whole else partial(_merged, fields.get(root), value)
        return fields

    def _show_recorded_physics(self, mod: str, fields: SnapshotFields) -> None:
        callback, own = self._playing, fields.get("physics")
        if callback is None or own is None or not self._comparison.same_calls:
            return
        physics = {**callback.roots.get("physics", {}), "bodies": callback.roots.get("bodies", {})}
        if callback.incomplete & {"physics", "bodies"}:
            own = _merged(own, {})
            physics = own | physics | {"bodies": own["bodies"] | physics["bodies"]}
        fields["physics"] = physics

    def _answer(self, handler: Handler, query: Command) -> object:
        """Our world is asked too, as a query can push a body, but the game's answer counts."""
        ours, comparison = handler(query), self._comparison
        if self._playing is None or not (self._answers or self._playing.finished):
            return ours
        theirs = self._answers.popleft() if self._answers else None
        comparison.check_call("a query", theirs, query)
        if not comparison.same_calls or theirs is None or theirs.arguments is None:
            return ours
        if query.kind == "physics.raycast":
            is_packed = isinstance(ours, msgspec.msgpack.Ext)
            comparison.check_ray(theirs.answer, Layout.unpack(ours) if is_packed else ours)
        return theirs.answer

    def _carry_out(self, run: ModRun, commands: list[Command]) -> None:
        if self._playing is not None:
            self._commands += commands
        super()._carry_out(run, commands)

    def _check(self, callback: RecordedCallback, already_pending: int) -> None:
        comparison = self._comparison
        self._incomplete |= callback.incomplete
        if callback.finished and not self._run.running:
            errors = self.journal.errors
            comparison.differs("an error", None, errors[-1].message if errors else None)
            comparison.same_calls = False
        elif callback.finished:
            if self._answers:
                comparison.check_call("a query", self._answers[0], None)
            ours = [*self._commands, *self._run.pending][already_pending:]
            comparison.check_commands(callback.commands, ours)

    def _compare_bodies(self, callback: RecordedCallback) -> None:
        comparison = self._comparison
        if not comparison.same_calls:
            return
        recorded, own = self._recorded_bodies(callback.roots), self._own_bodies()
        game = {key: _typed(body, RecordedBody) for key, body in recorded.items()}
        # The game may apply the commands of `on_load` only within the first tick.
        all_known = self.tick > 1 and not callback.incomplete & {"bodies", "vehicles"}
        for key in sorted({*game, *(own if all_known else ())}):
            comparison.check_body(key, game.get(key), own.get(key))
        if self.tick % TICKS_PER_SECOND:
            return
        for key, real in game.items():
            if real and (ours := own.get(key)):
                comparison.end_second(key, real.position, ours.position)
                if comparison.bodies_strayed:
                    body = self._body_to_move(key)
                    body.set_pose(real.position, real.rotation)
                    body.set_linvel(real.linvel or ours.linvel)
                    body.set_angvel(real.angvel or ours.angvel)

    def _finish(self) -> None:
        assert self._playing is not None
        comparison = self._comparison
        if (comparison.game_error or self._playing.failed) and self._run.running:
            if not self._playing.failed:
                self._guess_last_tick()
            if self._run.running:
                comparison.differs(
                    "an error", (comparison.game_error or {}).get("message", "?"), None
                )
        self._note_gaps()
        self._playing = None
        self._frames = self._frame_of(self.tick)
        self._tick_dt, self._frame_dt = self._usual_dts

    def settle(self) -> None:
        super().settle()
        if self._playing is not None:
            self._note_gaps()

    def _note_gaps(self) -> None:
        comparison = self._comparison
        if self._incomplete:
            roots = ", ".join(sorted(self._incomplete))
            self._note(f"the recorder left out part of {roots}; ours was used")
        if comparison.left_out:
            self._note(
                f"{comparison.left_out:,} calls were too large to record, and were not compared"
            )
        if not comparison.same_calls:
            self._note(
                "since its calls first differed, the mod has seen our bodies, not the game's"
            )

    def _guess_last_tick(self) -> None:
        """A refused command takes the rest of its batch with it, the recorder's lines included."""
        assert self._playing is not None
        self._note(
            "the tick in which the game stopped the mod is not in the log; "
            "it was run with the input of the one before"
        )
        roots = {
            name: value for name, value in self._playing.roots.items() if name in ("player", "map")
        }
        self._playing = RecordedCallback(TICK, {}, roots, {"physics", "bodies"})
        self._finish_frame()
        self.tick = self._comparison.ticks = self.tick + 1
        self._fixed_tick()
        self._finish_frame()

    def _note(self, text: str) -> None:
        self.reporter.approximate(f"recording: {text}")


def _merged(own: Any, recorded: dict[str, Any]) -> dict[str, Any]:
    """A root of our snapshot, which may not be built yet, with the game's fields on top."""
    fields: Any = own() if callable(own) else own
    return {**(fields.whole() if isinstance(fields, LazyTable) else fields or {}), **recorded}


class RecordedApi1Game(RecordedGame, Api1Game):
    def _recorded_bodies(self, roots: dict[str, Any]) -> dict[str, Any]:
        vehicles = roots.get("vehicles", {}).get(self._run.id, {})
        return {
            key: {**each, "linvel": each.get("velocity"), "angvel": each.get("angular_velocity")}
            for key, each in vehicles.items()
        }

    def _own_bodies(self) -> dict[str, BodyState]:
        return {key: each.state for (_, key), each in self.system(VehicleHost).vehicles.items()}

    def _body_to_move(self, key: str) -> Body:
        return self.system(VehicleHost).vehicles[self._run.id, key].vehicle.body


class RecordedApi2Game(RecordedGame, Api2Game):
    def _recorded_bodies(self, roots: dict[str, Any]) -> dict[str, Any]:
        return roots.get("bodies", {})

    def _own_bodies(self) -> dict[str, BodyState]:
        owned = self.system(Dynamics).owned_by(self._run.id)
        return {key: record.state for key, record in owned.items()}

    def _body_to_move(self, key: str) -> Body:
        dynamics = self.system(Dynamics)
        dynamics.revision += 1
        return dynamics.require(self._run.id, key).edit()
