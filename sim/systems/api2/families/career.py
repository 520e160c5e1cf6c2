"""The player's career. Its ids come from the disc, so any id is taken to exist."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from .....game.errors import Refusal
from .....game.limits import SOURCE_BYTES
from ....core.commands import Command, Handler
from ....core.host import Host
from ....core.system import SnapshotFields, System
from .challenges import Challenges
from .kept import given

MILESTONES = (10_000, 25_000, 50_000, 100_000, 250_000, 500_000, 1_000_000)
MAX_NAME_CHARACTERS = 16
_STAND_IN = (
    "career: it starts empty, with our own milestones; every id and teammate is taken to exist, "
    "and only a mod's own actions on board sales ever fire"
)


class _Condition(msgspec.Struct):
    type: str
    threshold: int = 0


class _Action(msgspec.Struct):
    conditions: list[_Condition] = []
    graph: str | None = None
    record_fired: bool = True


class _Progression(msgspec.Struct):
    actions: dict[str, _Action] = {}


class Career(System):
    family = "career"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._sales = self._money = 0
        self._lists: dict[str, list[Any]] = {
            name: [] for name in ("armed", "fired", "unlocks", "active", "achievements", "rewards")
        }
        self._flags: dict[str, bool] = {}
        self._team_name = ""
        self._teammates: dict[int, dict[str, Any]] = {}
        self._users: set[str] = set()
        self._view: dict[str, Any] | None = None
        host.reads.on_first("career", lambda: self.reporter.approximate(_STAND_IN))
        self._challenges = host.system(Challenges)

    def handlers(self) -> Mapping[str, Handler]:
        changes: dict[str, Handler] = {
            "add_sales": self._add_sales,
            "add_money": self._add_money,
            "arm_action": self._arm,
            "set_flag": self._set_flag,
            "grant_achievement": self._grant_achievement,
            "grant_unlock": self._grant_unlock,
            "grant_reward": lambda command: self._add("rewards", command.fields["id"]),
            "skip_start": lambda command: None,
            "activate_challenge": lambda command: self._add("active", command.fields["id"]),
            "activate_group": lambda command: self._add("active", command.fields["id"]),
            "team_name": self._rename_team,
            "teammate_name": self._rename_teammate,
            "teammate_preset": self._set_preset,
            "teammate_look": self._set_look,
        }
        return {f"career_{name}": self._guarded(change) for name, change in changes.items()}

    def _guarded(self, change: Handler) -> Handler:
        def handle(command: Command) -> None:
            if not self._challenges.on:
                raise Refusal(
                    "no career (the Challenges opt-in is off or progression.json is missing)",
                    "test sdk.career.on() first",
                )
            self.reporter.approximate(_STAND_IN)
            change(command)
            self._users.add(command.mod)
            self._view = None

        return handle

    def _add(self, name: str, item: object) -> bool:
        """Add to one of the lists. Returns whether the item is new."""
        new = item not in self._lists[name]
        self._lists[name] += [item] * new
        return new

    def _reached(self) -> int:
        return sum(threshold <= self._sales for threshold in MILESTONES)

    def _add_sales(self, command: Command) -> None:
        before = self._reached()
        self._sales += command.fields["amount"]
        for _ in range(before, self._reached()):
            self.host.queue_event("career_milestone")
        self._fire_actions()

    def _add_money(self, command: Command) -> None:
        self._money += command.fields["amount"]

    def _arm(self, command: Command) -> None:
        self._add("armed", command.fields["id"])
        self._fire_actions()

    def _fire_actions(self) -> None:
        for id, action in self._mods_actions().items() if self._lists["armed"] else ():
            met = (
                c.type == "board_sales" and c.threshold <= self._sales for c in action.conditions
            )
            if id in self._lists["armed"] and all(met):
                self._lists["armed"].remove(id)
                if action.record_fired:
                    self._add("fired", id)
                self.host.queue_event("career_action_fired", action=id, graph=action.graph)

    def _mods_actions(self) -> dict[str, _Action]:
        actions = {}
        for mod in self.host.running:
            files = self.host.packages[mod].files
            for name in files.names():
                if name.startswith("progression/") and name.endswith(".json"):
                    # The game, too, only logs a file that it cannot read.
                    with suppress(Refusal, msgspec.DecodeError, UnicodeDecodeError):
                        data = files.read(name, SOURCE_BYTES)
                        actions |= msgspec.json.decode(data, type=_Progression).actions
        return actions

    def _set_flag(self, command: Command) -> None:
        self._flags[f"{command.mod}:{command.fields['name']}"] = command.fields["value"]

    def _grant_achievement(self, command: Command) -> None:
        if self._add("achievements", name := command.fields["name"]):
            self.host.queue_event("career_achievement", achievement=name)

    def _grant_unlock(self, command: Command) -> None:
        kind, name = command.fields["category"], command.fields["name"]
        if self._add("unlocks", {"kind": kind, "name": name, "new": True}):
            self.host.queue_event("career_unlock", kind=kind, unlock=name)

    def _rename_team(self, command: Command) -> None:
        self._team_name = command.fields["name"][:MAX_NAME_CHARACTERS]
        self.host.queue_event("career_team_name", team_name=self._team_name)

    def _change_teammate(self, n: int, **changes: object) -> None:
        self._teammates[n] = {**self._teammates.get(n, {}), **changes}

    def _rename_teammate(self, command: Command) -> None:
        n, name = command.fields["n"], command.fields["name"][:MAX_NAME_CHARACTERS]
        self._change_teammate(n, name=name)
        self.host.queue_event("career_teammate_name", n=n, teammate_name=name)

    def _set_preset(self, command: Command) -> None:
        n, preset = command.fields["n"], command.fields["id"]
        self._change_teammate(n, look={"preset": preset})
        self.host.queue_event("career_teammate_look", n=n, set=True, preset=preset)

    def _set_look(self, command: Command) -> None:
        n, profile = command.fields["n"], command.fields["profile"]
        look = None if profile is None else {"mod": command.mod, "profile": profile}
        self._change_teammate(n, look=look)
        self.host.queue_event("career_teammate_look", n=n, set=bool(profile))

    def _state(self) -> dict[str, Any]:
        if not self._challenges.on:
            return {"on": False}
        if self._view is None:
            reached = self._reached()
            numbers = range(1, max(self._teammates, default=0) + 1)
            teammates = [
                {"joined": True, "name": "", **self._teammates.get(n, {})} for n in numbers
            ]
            self._view = {
                "on": True,
                "board_sales": self._sales,
                **dict.fromkeys(("money", "money_earned"), self._money),
                "milestone": {
                    "index": reached,
                    "count": len(MILESTONES),
                    "start": (0, *MILESTONES)[reached],
                    "goal": MILESTONES[min(reached, len(MILESTONES) - 1)],
                    "thresholds": MILESTONES,
                    "pending": (),
                },
                **{name: tuple(items) for name, items in self._lists.items() if name != "rewards"},
                "flags": dict(self._flags),
                "team": {"name": self._team_name, "teammates": given(teammates)},
                "unlock_all": False,
                "presets": (),
                "queue": (),
            }
        return self._view

    def snapshot(self, fields: SnapshotFields) -> None:
        fields["career"] = self._state()

    def release(self, mod: str) -> None:
        self._flags = {k: v for k, v in self._flags.items() if not k.startswith(f"{mod}:")}
        for n, teammate in self._teammates.items():
            if (teammate.get("look") or {}).get("mod") == mod:
                self._change_teammate(n, look=None)
        self._view = None

    def describe(self, mod: str) -> dict[str, Any]:
        state = {**self._state(), "rewards": tuple(self._lists["rewards"])}
        return {"career": state} if mod in self._users else {}
