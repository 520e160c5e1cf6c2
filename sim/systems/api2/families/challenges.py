"""The map's challenges. Which exist depends on the disc, so any id is taken to be one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from .....game.errors import Refusal
from ....core.commands import Handler
from ....core.host import Host
from ....core.system import SnapshotFields
from .kept import Kept, KeptState

STAND_IN_ID = "stand_in_spot"
OWNED_POINTS, KILLED_POINTS = 1000, 5000
_STAND_IN = (
    "challenges: the opt-in starts on, the map lists one of our own, any id that a mod starts is "
    "taken to exist, and a run ends only when a test ends it"
)
_RESULTS = (None, "abandoned", "owned", "killed")
"""Worst first."""


@dataclass
class _Record:
    high_score: int = 0
    completion: str | None = None


class Challenges(KeptState):
    family = "challenges"
    KEPT: ClassVar = {
        "challenge_enable": Kept("challenges_enabled", "{id}", "enabled"),
        "challenge_configure": Kept("challenge_options", "{id}", "options"),
    }

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.on = True
        """The player's Challenges opt-in, which the career needs too."""
        self.running: str | None = None
        self._records = {STAND_IN_ID: _Record()}
        host.reads.on_first("challenges", lambda: self.reporter.approximate(_STAND_IN))

    def handlers(self) -> Mapping[str, Handler]:
        return {
            **super().handlers(),
            "challenge_start": lambda command: self.start(command.fields["id"]),
            "challenge_abort": lambda command: self.finish(0),
        }

    def opt_in(self, on: bool) -> None:
        self.on = on
        if not on:
            self.running = None

    def start(self, id: str) -> None:
        self.reporter.approximate(_STAND_IN)
        if not self.on:
            text = "challenges are switched off (Opt-Ins: Challenges)"
            raise Refusal(text, "test sdk.challenges.on() first")
        if self.running:
            raise Refusal(f"challenge {self.running} is running", "test sdk.challenges.run() first")
        self._records.setdefault(id, _Record())
        self.running = id
        self.host.queue_event("challenge_started", challenge=id)

    def finish(self, points: int) -> None:
        """End the run with that score."""
        if self.running is None:
            raise Refusal("no challenge is running", "test sdk.challenges.run() first")
        id, self.running = self.running, None
        record, entry = self._records[id], self._entry(id)
        reached = [name for name in ("owned", "killed") if 0 < points >= entry[f"{name}_points"]]
        completion = reached[-1] if reached else "abandoned"
        if points > record.high_score:
            record.high_score = points
            self.host.queue_event("challenge_personal_best", challenge=id, points=points)
        if reached:
            record.completion = max(record.completion, completion, key=_RESULTS.index)
        self.host.queue_event("challenge_ended", challenge=id, points=points, completion=completion)

    def _entry(self, id: str) -> dict[str, Any]:
        points = {"owned_points": OWNED_POINTS, "killed_points": KILLED_POINTS}
        for _, key, options in self.sections["challenge_options"]:
            if key == id:
                points = {name: options.get(name, value) for name, value in points.items()}
        return {
            **dict.fromkeys(("id", "title_id", "title"), id),
            **points,
            **vars(self._records[id]),
            "family": "own_the_spot",
            "map": self.host.map.name,
            "position": self.host.map.spawn,
            "enabled": all(on for _, key, on in self.sections["challenges_enabled"] if key == id),
            "discovery": True,
        }

    def snapshot(self, fields: SnapshotFields) -> None:
        listed = [self._entry(id) for id in self._records] if self.on else []
        state: dict[str, Any] = {"on": self.on, "list": listed}
        if self.running:
            entry = self._entry(self.running)
            goal = {"requirement": entry["owned_points"], "personal_best": entry["high_score"]}
            state["run"] = {"id": self.running, "points": 0, **goal}
        fields["challenges"] = state

    def change_world(self) -> None:
        self.running = None
