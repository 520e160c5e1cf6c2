"""Frames stored over time. All of it is picklable, and none of it refers to a running game."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from ...game.formats.vehicle import VehicleDefinition
from ...game.package.files import PackageFiles
from ..maps.game_map import GameMap
from .frame import NO_OVERRIDE, Actor, ActorId, Channel, Frame, HudKey
from .tracks import Peaks, Samples, Track, Tracks

MAX_ACTORS = 4000
MAX_HUD_ELEMENTS = 1000
_SHOWN, _HIDDEN = (1,), (0,)


class RecordedActor:
    """An actor over time: a track for each of its channels, wheels and node overrides."""

    def __init__(self, samples: Samples, actor: Actor, parent: "RecordedActor | None") -> None:
        self.name, self.peer, self.private = actor.name, actor.peer, actor.private
        self.look = actor.look
        self.parent = parent
        self.tracks: dict[Channel, Track] = Tracks(samples)
        self.wheels: dict[str, Track] = Tracks(samples)
        self.overrides: dict[str, Track] = Tracks(samples)

    def add(self, actor: Actor) -> None:
        for channel, values in actor.channels.items():
            self.tracks[channel].put(values)
        for node, values in actor.wheels.items():
            self.wheels[node].put(values)
        if actor.overrides or self.overrides:
            for node in {**self.overrides, **actor.overrides}:
                self.overrides[node].put(actor.overrides.get(node, NO_OVERRIDE))


class SceneRecording:
    """The actors of the run, or of one trial, over time."""

    def __init__(self, max_bytes: int) -> None:
        self.samples = Samples(max_bytes)
        self.actors: dict[ActorId | None, RecordedActor] = {}
        """Parents come before their children."""
        self.ticks = 0
        self.overflowed = False
        self._shown: set[RecordedActor] = set()

    def add(self, frame: Frame) -> None:
        self.samples.tick = self.ticks = frame.tick
        shown = set()
        for actor in frame.actors:
            recorded = self.actors.get(actor.id)
            if recorded is None:
                if len(self.actors) >= MAX_ACTORS:
                    self.overflowed = True
                    continue
                parent = self.actors.get(actor.parent)
                recorded = self.actors[actor.id] = RecordedActor(self.samples, actor, parent)
            if actor.channels:
                recorded.add(actor)
            shown.add(recorded)
        for recorded in shown ^ self._shown:
            recorded.tracks["shown"].put(_SHOWN if recorded in shown else _HIDDEN)
        self._shown = shown
        self.samples.thin_if_full()


class HudRecording:
    """The HUD over time. It is thinned apart, so that a busy canvas leaves the motion smooth."""

    def __init__(self, max_bytes: int) -> None:
        self.samples = Samples(max_bytes)
        self.tracks: dict[HudKey, Track] = Tracks(self.samples)
        """The values are JSON, and `null` while the element is hidden."""
        self.overflowed = False
        self._shown: dict[HudKey, object] = {}

    def add(self, frame: Frame) -> None:
        self.samples.tick, hud = frame.tick, frame.hud
        if hud != self._shown:
            for key in [*hud, *self._shown.keys() - hud.keys()]:
                if key not in self.tracks and len(self.tracks) >= MAX_HUD_ELEMENTS:
                    self.overflowed = True
                elif hud.get(key) != self._shown.get(key):
                    self.tracks[key].put_bytes(json.encode(hud.get(key)))
            self._shown = hud
        self.samples.thin_if_full()


@dataclass
class TrialRecording:
    """One trial of one vehicle."""

    vehicle: str
    name: str
    definition: VehicleDefinition
    ground: GameMap
    scene: SceneRecording
    chassis: RecordedActor


class BudgetUse(NamedTuple):
    """A mod's costliest callback of each tick, and the most memory that it has held so far."""

    instructions: Peaks
    commands: Peaks
    memory: Peaks


@dataclass
class Replay:
    """All that the report page and the replay GLB are made from."""

    run: SceneRecording
    hud: HudRecording
    budgets: dict[str, BudgetUse]
    names: dict[str, str]
    """The mods' names by id."""
    files: dict[str, PackageFiles]
    trials: list[TrialRecording]
    notes: list[str]
    """What the recording had to leave out."""
    shipped: list[tuple[Path, str]]
    """Each output that lies in a mod's folder and would be packed with it, and that mod."""
