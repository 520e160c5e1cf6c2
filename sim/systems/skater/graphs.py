"""Two small state graphs with the shape of the game's, whose gates act on the stand-in."""

from dataclasses import dataclass
from typing import Any

from ....game.builds import TICK_SECONDS
from ....game.errors import Refusal
from ....game.numbers import f32
from .ownership import OwnedSlots

Gate = tuple[str, str, int]
"""A graph, a kind of element and its index."""

_ROOT = "Root"
_STATES: dict[str, dict[str, tuple[str, ...]]] = {
    "action": {_ROOT: (), "Idle": (), "Trick": ("Score",)},
    "motion": {
        _ROOT: (),
        "Riding": ("Push", "Steer", "Brake"),
        "Air": (),
        "Grind": (),
        "Wipeout": (),
        "OnFoot": ("Walk",),
    },
}
"""Each state's behaviours. The root is every other state's parent, and has a transition to it."""


@dataclass(frozen=True)
class Visit:
    state: int
    since_tick: int
    previous: int | None


def _behaviors(graph: str) -> list[str]:
    return [behavior for behaviors in _STATES[graph].values() for behavior in behaviors]


def _elements(graph: str, target: str) -> list[str]:
    states = list(_STATES[graph])
    return {"state": states, "transition": states[1:], "behavior": _behaviors(graph)}[target]


class Graphs:
    def __init__(self) -> None:
        self.gates = OwnedSlots[Gate, bool]("graph gate is owned by another mod")
        self.visits = dict.fromkeys(_STATES, Visit(1, 0, None))
        """Replaced on a change."""

    def set_gate(self, mod: str, gate: Gate, enabled: bool | None) -> None:
        graph, target, index = gate
        count = len(_elements(graph, target))
        if index >= count:
            raise Refusal(
                "unknown graph element",
                f"the stand-in {graph} graph has {target}s 0 to {count - 1}, and the game's own has"
                " more; look the index up in the catalog of sdk.engine.inspect",
            )
        self.gates.write(mod, gate, enabled)

    def _open(self, graph: str, target: str, name: str) -> bool:
        return self.gates.values.get((graph, target, _elements(graph, target).index(name)), True)

    def can_enter(self, graph: str, state: str) -> bool:
        steps = (("state", _ROOT), ("transition", state), ("state", state))
        return not self.gates.values or all(self._open(graph, *step) for step in steps)

    def runs(self, graph: str, behavior: str) -> bool:
        if not self.gates.values:
            return True
        state = next(name for name, own in _STATES[graph].items() if behavior in own)
        steps = (("state", _ROOT), ("state", state), ("behavior", behavior))
        return all(self._open(graph, *step) for step in steps)

    def follow(self, graph: str, state: str, tick: int) -> None:
        """Move to the state that the skater is in, unless a gate disables it."""
        index, visit = list(_STATES[graph]).index(state), self.visits[graph]
        if index != visit.state and self.can_enter(graph, state):
            self.visits = {**self.visits, graph: Visit(index, tick, visit.state)}

    def snapshot_field(self, tick: int) -> dict[str, Any]:
        return {"tick": tick, **{graph: self._controller(graph, tick) for graph in _STATES}}

    def _controller(self, graph: str, tick: int) -> dict[str, Any]:
        visit, states = self.visits[graph], list(_STATES[graph])
        name = states[visit.state]
        ticks = {0: tick, visit.state: tick - visit.since_tick}
        return {
            "current": visit.state,
            "previous": visit.previous,
            "name": name,
            "dt": f32(TICK_SECONDS),
            "state_times": [f32(ticks.get(i, 0) * TICK_SECONDS) for i in range(len(states))],
            "active_behaviors": [
                _behaviors(graph).index(behavior)
                for behavior in _STATES[graph][name]
                if self.runs(graph, behavior)
            ],
        }

    def catalog(self) -> dict[str, Any]:
        return {graph: self._catalog(graph) for graph in _STATES}

    def _catalog(self, graph: str) -> dict[str, Any]:
        states, behaviors = list(_STATES[graph]), _behaviors(graph)
        return {
            "states": [
                {
                    "id": index,
                    "name": name,
                    "parent": 0 if index else None,
                    "children": [] if index else list(range(1, len(states))),
                    "behaviors": [behaviors.index(own) for own in _STATES[graph][name]],
                    "transitions": [] if index else list(range(len(states) - 1)),
                    "authored_enabled": True,
                    "enabled": self._open(graph, "state", name),
                }
                for index, name in enumerate(states)
            ],
            "transitions": [
                {
                    "id": index,
                    "owner": 0,
                    "target": index + 1,
                    "priority": 0,
                    "authored_enabled": True,
                    "enabled": self._open(graph, "transition", name),
                    "hooks": [],
                }
                for index, name in enumerate(states[1:])
            ],
            "behaviors": [
                {"id": index, "enabled": self._open(graph, "behavior", name), "operation_id": index}
                for index, name in enumerate(behaviors)
            ],
            "operations": [
                {"id": index, "name": name, "kind": "Behavior", "enabled": True}
                for index, name in enumerate(behaviors)
            ],
            "behavior_operation_ids": list(range(len(behaviors))),
        }
