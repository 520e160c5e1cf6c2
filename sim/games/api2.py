"""API 2's order of work within a frame, and its ranked apply pass."""

from collections.abc import Sequence

from ...project.mod import Mod
from ..core.journal import Journal
from ..core.options import GameOptions
from ..core.system import SnapshotFields
from ..systems.api2.assets import Assets
from ..systems.api2.families.audio_events import AudioEvents
from ..systems.api2.families.camera_angle import CameraAngle
from ..systems.api2.families.career import Career
from ..systems.api2.families.challenges import Challenges
from ..systems.api2.families.controllers import Controllers
from ..systems.api2.families.frame_stats import FrameStats
from ..systems.api2.families.game_audio import GameAudio
from ..systems.api2.families.instant_replay import InstantReplay
from ..systems.api2.families.kept import Hud, LoadingScreen, MenuScreens, Rumble, WaterLook
from ..systems.api2.families.living_world import LivingWorld
from ..systems.api2.families.music import Music
from ..systems.api2.families.retail_menus import RetailMenus
from ..systems.api2.families.session_marker import SessionMarker
from ..systems.api2.families.teleporters import Teleporters
from ..systems.api2.families.triggers import Triggers
from ..systems.api2.families.world_audio import WorldAudio
from ..systems.api2.first_snapshot import NO_PHYSICS, first_snapshot
from ..systems.api2.load_work import LoadWork
from ..systems.api2.lua_cars import LuaCars
from ..systems.api2.presentation.audio import Audio
from ..systems.api2.presentation.camera import Camera
from ..systems.api2.presentation.effects import Effects
from ..systems.api2.presentation.menus import Menus
from ..systems.api2.presentation.meshes import Meshes
from ..systems.api2.presentation.screen import Screen
from ..systems.api2.receipts import Receipts
from ..systems.basics import Basics
from ..systems.dynamics.denting import Denting
from ..systems.dynamics.forces import Forces
from ..systems.dynamics.joints import Joints
from ..systems.dynamics.lost_bodies import LostBodies
from ..systems.dynamics.queries import Queries
from ..systems.dynamics.spawning import Spawning
from ..systems.dynamics.system import Dynamics
from ..systems.limb_impacts import LimbImpacts
from ..systems.network.authority import Authority
from ..systems.network.published import Published
from ..systems.network.replicas import Replicas
from ..systems.skater.api2 import Api2Player
from ..systems.skater.attachment import Attachment
from ..systems.skater.engine import EngineAccess
from ..systems.skater.player import Player
from ..systems.skater.rig_access import RigAccess
from ..systems.skater.volumes import Volumes
from .game import SimGame


class Api2Game(SimGame):
    SYSTEMS = (
        Basics, Assets, Receipts,
        Player, LimbImpacts, Api2Player, Attachment, Volumes, RigAccess, EngineAccess,
        Dynamics, Spawning, Forces, Joints, Queries, Denting, LostBodies,
        Screen, Menus, Meshes, Effects, Camera, Audio,
        Published, Authority, Replicas,
        LuaCars,
        Controllers, FrameStats, SessionMarker, CameraAngle, Triggers, RetailMenus,
        AudioEvents, GameAudio, WorldAudio,
        Hud, Rumble, Teleporters, WaterLook, InstantReplay, LivingWorld,
        Music, Challenges, Career, MenuScreens, LoadingScreen,
    )  # fmt: skip

    def __init__(
        self, mods: Sequence[Mod], options: GameOptions, journal: Journal, peer: str = "0"
    ) -> None:
        super().__init__(mods, options, journal, peer)
        self.standing["physics"] = NO_PHYSICS
        self._to_release: dict[str, None] = {}
        self._load_work = LoadWork(self)
        self._after_apply = self._hooks("after_apply")

    def _first_snapshot(self) -> SnapshotFields:
        return {**first_snapshot(), **self.sdk.first_snapshot}

    def _begin_frame(self) -> None:
        if self._queued_events:
            self._send_queued_events()
        if self._next_map is not None:
            self._enter_next_map()
        else:
            self._apply()

    def _apply(self) -> None:
        if self._to_release:
            stopped, self._to_release = self._to_release, {}
            for mod in stopped:
                self._release(mod)
                # The game cannot tell a restarted mod's first commands from the old state's last.
                self._load_work.warn_of(self.mods[mod].pending)
                self.mods[mod].pending = []
        for run in self._runs:
            if run.pending:
                commands, run.pending = run.pending, []
                self._load_work.follow(commands)
                self._carry_out(run, commands)
        for hook in self._after_apply:
            hook()

    def _stopped(self, mod: str) -> None:
        self._to_release[mod] = None

    def settle(self) -> None:
        super().settle()
        self.system(Receipts).warn_of_unread()
        self._load_work.warn_of_unrepeated(self.running)
