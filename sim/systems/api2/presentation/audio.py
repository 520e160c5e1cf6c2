"""Cached clips and the voices that play them."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from .....base.geometry.vectors import Vec3, add, to_world
from .....base.units import MIB
from .....game.codes.sim import SOUND_OUT_OF_REACH
from .....game.errors import Refusal
from .....game.formats.wav import Wav, load_wav
from ....core.commands import Command, Handler
from ....core.host import Host
from ...dynamics.system import Dynamics
from .camera import Camera
from .slots import Limit, Slots, SlotSystem
from .voice import DEFAULT_FALLOFF, FadeOut, Voice

VOICES = Limit("voices", "Audio voice limit reached (32 voices/mod, 128 total)", 32, 128)
CLIPS = Limit("audio clips", "Audio cache limit reached (32 clips/mod, 128 total)", 32, 128)
CLIP_BYTES = Limit(
    "bytes of audio clips",
    "Audio cache byte limit reached (32 MiB/mod, 128 MiB total)",
    32 * MIB,
    128 * MIB,
)
NATIVE_VOICES = 24
_WAV_HEADER_BYTES = 44  # the game caches a clip without its other chunks
_FRAMES_PER_REACH_CHECK = 10
"""A new voice is checked at once. Finding the camera in every frame would slow a car by 3%."""


class Audio(SlotSystem):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.clips: Slots[Wav] = self.slots(CLIPS)
        self.voices: Slots[Voice] = self.slots(VOICES)
        self.one_shots: Slots[Voice] = self.slots()
        """Sounds that the game plays for a mod, which take none of its voices."""
        self._default_reach: dict[Voice, Command] = {}
        """The calls that started voices without saying how far they carry."""
        self._frames_to_reach_check = 0
        self.on_frame: list[Callable[[float, list[Voice]], None]] = []
        """Called in every frame with its length and the voices, before their playheads move."""
        self._dynamics = host.system(Dynamics)
        self._dynamics.on_remove.append(self._body_removed)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "audio_preload": self._preload,
            "audio_play": self._play,
            "audio_update": self._update,
            "audio_stop": self._stop,
            "audio_stop_all": lambda command: self.voices.release(command.mod),
        }

    def _preload(self, command: Command) -> None:
        self._clip(command, command.fields["path"])

    def _clip(self, command: Command, path: str) -> Wav:
        if path not in self.clips.of(command.mod):
            self.clips.check_room(command, path)
            clip = load_wav(self.host.packages[command.mod].files, path)
            sizes = [
                (mod, _WAV_HEADER_BYTES + len(each.samples))
                for mod, _, each in (*self.clips, (command.mod, path, clip))
            ]
            own = sum(size for mod, size in sizes if mod == command.mod)
            CLIP_BYTES.admit(self.host, command, own, sum(size for _, size in sizes))
            self.clips.put(command, path, clip)
        return self.clips.of(command.mod)[path]

    def _play(self, command: Command) -> None:
        key, options = command.fields["key"], command.fields["options"]
        if options["body"] and not self._dynamics.find(command.mod, options["body"]):
            raise Refusal(
                "Audio emitter body does not exist", f"spawn the body {options['body']!r} first"
            )
        self.voices.check_room(command, key)
        voice = Voice(self._clip(command, options["path"]), options, self._plays_native(command))
        self._default_reach.pop(self.voices.of(command.mod).get(key, voice), None)
        self.voices.put(command, key, voice)
        if voice.native and options["spatial"] and not (options["falloff"] or options["native"]):
            self._default_reach[voice] = command
            self._frames_to_reach_check = 0

    def _plays_native(self, command: Command) -> bool:
        """Whether the game's own mixer takes the sound. Builds without one have no `native`."""
        wanted = command.fields["options"].get("native", False)
        if wanted is False:
            return False
        own_slot = command.mod, command.fields["key"]
        taken = sum(voice.native for mod, key, voice in self.voices if (mod, key) != own_slot)
        if taken >= NATIVE_VOICES and wanted:
            raise Refusal(
                f"all {NATIVE_VOICES} native voices are in use",
                "stop one first, or leave `native` out to fall back on Bevy's mixer",
            )
        return taken < NATIVE_VOICES

    def play_once(self, mod: str, key: str, voice: Voice) -> None:
        self.one_shots.put(Command(mod, kind="audio_play", fields={}), key, voice)

    def sounding(self) -> list[tuple[str, str, Voice]]:
        """Each voice that is to be mixed, with its mod and key."""
        return [*self.voices, *self.one_shots]

    def _warn_of_silent_voices(self) -> None:
        playing = {voice for _, _, voice in self.voices}
        listener, reach = self.host.system(Camera).view()[0], DEFAULT_FALLOFF["radius"]
        for voice, command in list(self._default_reach.items()):
            if voice not in playing:
                del self._default_reach[voice]
            elif voice.playing and voice.gain and math.dist(voice.emitter, listener) > reach:
                del self._default_reach[voice]
                self.reporter.warn(
                    SOUND_OUT_OF_REACH,
                    f"the sound {command.fields['key']!r} is silent, as it is over {reach:g} m "
                    "from the camera and the game's mixer ignores spatial_scale; give it "
                    "falloff = {radius = METRES}, or native = false",
                    command,
                )

    def _update(self, command: Command) -> None:
        if voice := self.voices.of(command.mod).get(command.fields["key"]):
            voice.update(command.fields["options"])

    def _stop(self, command: Command) -> None:
        key, seconds = command.fields["key"], command.fields["fade_out"]
        if seconds == 0:
            self.voices.remove(command.mod, key)
        elif (voice := self.voices.of(command.mod).get(key)) and not voice.fade_out:
            voice.fade_out = FadeOut(seconds, left=seconds)

    def _body_removed(self, mod: str, body: str) -> None:
        for key, voice in list(self.voices.of(mod).items()):
            if voice.options["body"] == body:
                self.voices.remove(mod, key)

    def _emitter(self, mod: str, options: Mapping[str, Any]) -> Vec3 | None:
        if options["body"] is None:
            return add(options["position"], options["offset"])
        body = self._dynamics.find(mod, options["body"])
        return to_world(body.pose, options["offset"]) if body else None

    def end_frame(self, dt: float) -> None:
        """Move each voice to its body and through its clip."""
        if not (self.voices or self.one_shots or self.on_frame):
            return
        silenced, sounding = self.host.paused or self.host.replay, []
        for slots in (self.voices, self.one_shots):
            for mod, key, voice in slots.listed() if slots else ():
                body = voice.options["body"]
                if body is None or self._dynamics.find(mod, body):
                    voice.begin_frame(dt, silenced)
                elif slots is self.voices:
                    slots.remove(mod, key)
                    continue
                sounding.append((slots, mod, key, voice))
        self._frames_to_reach_check -= 1
        checks_reach = self._default_reach and self._frames_to_reach_check <= 0
        if checks_reach or self.on_frame:  # nothing else asks where a voice is
            for _, mod, _, voice in sounding:
                voice.emitter = self._emitter(mod, voice.options) or voice.emitter
        if checks_reach:
            self._frames_to_reach_check = _FRAMES_PER_REACH_CHECK
            self._warn_of_silent_voices()
        for listener in self.on_frame:
            listener(dt, [voice for *_, voice in sounding])
        for slots, mod, key, voice in sounding:
            if not voice.end_frame(dt):
                slots.remove(mod, key)

    def describe(self, mod: str) -> dict[str, Any]:
        return {
            "clips": sorted(self.clips.of(mod)),
            "voices": {
                key: {
                    **voice.options,
                    **({"native": voice.native} if "native" in voice.options else {}),
                    "position": self._emitter(mod, voice.options),
                    "playhead": voice.playhead,
                    "gain": voice.gain,
                    "stopping": voice.fade_out is not None,
                }
                for key, voice in sorted(self.voices.of(mod).items())
            },
        }
