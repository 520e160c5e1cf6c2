"""Staging what the game's own audio, music, popups, teleporters and challenges do."""

from typing import Annotated

from msgspec import Meta

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean, listing
from ...game.sdk.api2.audio_values import EVENT_TAGS
from ...sim.systems.api2.families.audio_events import AudioEvents
from ...sim.systems.api2.families.challenges import Challenges
from ...sim.systems.api2.families.kept import MenuScreens
from ...sim.systems.api2.families.music import Music
from ...sim.systems.api2.families.teleporters import Teleporters
from .main_build import family_system
from .view import Count, Record, View

_Exit = Annotated[int, Meta(ge=1)]

HELD = (
    *("audio_posts", "audio_globals", "audio_rules", "audio_subscription", "audio_settings"),
    *("audio_tuning", "mixmap_inputs", "world_audio", "world_audio_settings"),
    *("hud", "minimap_icons", "rumble", "water_look", "replay", "teleporters"),
    *("world_tuning", "props", "music", "music_variables"),
    *("challenges_enabled", "challenge_options", "career"),
    *("backdrops", "trick_guide", "popups", "profile", "credits"),
    *("loading", "loading_lines", "loading_holds"),
)
"""The sections of a mod's state that are present only while they have something in them."""


class OwnSystems(View):
    """The game's own audio, music, challenges and screens"""

    def held(self, section: str) -> Record:
        """What the mod has set up in `world_audio`, `audio_posts`, `music`, `career` and so on."""
        if section not in HELD:
            help_text = did_you_mean(section, HELD, f"use one of {', '.join(HELD)}")
            raise SkatemodError(f"there is no section {section!r}", help_text)
        return self._game.describe(self._mod).get(section, {})

    def audio_event(self, tag: str, fields: Record | None = None) -> None:
        """Have the game make a sound at the player, such as a `footstep`. Runs two ticks."""
        if tag not in EVENT_TAGS:
            help_text = did_you_mean(tag, EVENT_TAGS, f"use one of {', '.join(EVENT_TAGS)}")
            raise SkatemodError(f"the game has no audio event {tag!r}", help_text)
        family_system(self, AudioEvents).emit_at_player(tag, fields or {})
        self._run_one_tick()
        self._run_one_tick()

    def end_track(self) -> None:
        """Let the music's track come to its end. Runs two ticks."""
        family_system(self, Music).end_track()
        self._run_one_tick()
        self._run_one_tick()

    def answer_popup(self, key: str, choice: Count | None = None) -> None:
        """Choose an answer of the mod's popup, from 0. With none, cancel it."""
        screens = family_system(self, MenuScreens)
        popups = screens.sections["popups"].of(self._mod)
        if key not in popups:
            raise SkatemodError(f"no popup {key!r} is showing", f"showing: {listing(popups)}")
        if choice not in (choices := screens.choices(popups[key])):
            allowed = ", ".join("nil" if each is None else str(each) for each in choices)
            raise SkatemodError(f"the popup {key!r} has no such answer", f"use one of {allowed}")
        screens.answer(self._mod, key, choice)
        self._run_one_tick()

    def use_teleporter(self, key: str, exit: _Exit = 1) -> None:
        """Take an exit, counted from 1, of the mod's teleporter in which the player stands."""
        system = family_system(self, Teleporters)
        if key not in (near := system.in_reach(self._mod)):
            made = listing(system.teleporters.of(self._mod))
            help_text = f"place the player in its volume first; the mod's teleporters are: {made}"
            raise SkatemodError(f"the player is not in a teleporter {key!r}", help_text)
        if exit > (exits := len(near[key]["exits"])):
            raise SkatemodError(f"the teleporter {key!r} has no exit {exit}", f"it has {exits}")
        system.use(self._mod, key, exit)
        self._run_one_tick()

    def allow_challenges(self, allowed: bool = True) -> None:
        """Set the player's Challenges opt-in, which the career needs too. It starts on."""
        family_system(self, Challenges).opt_in(allowed)
        self._run_one_tick()

    def start_challenge(self, id: str) -> None:
        """Sign the player up for a challenge. Any id is taken to exist."""
        challenges = family_system(self, Challenges)
        if not challenges.on or challenges.running:
            why = "another is running" if challenges.running else "challenges are switched off"
            raise SkatemodError(f"the challenge {id!r} cannot start", why)
        challenges.start(id)
        self._run_one_tick()

    def finish_challenge(self, points: Count) -> None:
        """End the running challenge with that score. 1,000 owns it and 5,000 kills it."""
        challenges = family_system(self, Challenges)
        if not challenges.running:
            raise SkatemodError("no challenge is running", "start one with start_challenge")
        challenges.finish(points)
        self._run_one_tick()
