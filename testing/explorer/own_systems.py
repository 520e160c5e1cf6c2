"""The steps by which the game's own audio, music, popups and challenges reach a mod."""

from ...game.sdk.api2.audio_values import EVENT_TAGS
from ...sim.games.game import SimGame
from ...sim.systems.api2.families import challenges
from ...sim.systems.api2.families.audio_events import AudioEvents
from ...sim.systems.api2.families.kept import MenuScreens
from ...sim.systems.api2.families.teleporters import Teleporters
from .steps import GameCall


def own_system_steps(game: SimGame, mod: str, source: str) -> list[GameCall]:
    """Those that are possible now, and that the mod shows an interest in."""
    if not game.build.has("game_audio"):
        return []
    tags = game.system(AudioEvents).subscriptions.get(mod)
    steps = [
        GameCall("audio_event", (tag,)) for tag in (() if tags is None else tags or EVENT_TAGS)
    ]
    if game.build.has("music") and "music_track_started" in source:
        steps.append(GameCall("end_track"))
    if game.build.has("more_menus"):
        steps += _answers(game, mod)
    if game.build.has("teleporters"):
        steps += _exits(game, mod)
    if game.build.has("challenges") and ("challenge" in source or "career" in source):
        steps += _challenge_steps(game)
    return steps


def _answers(game: SimGame, mod: str) -> list[GameCall]:
    screens = game.system(MenuScreens)
    return [
        GameCall("answer_popup", (key,) if choice is None else (key, choice))
        for key, popup in screens.sections["popups"].of(mod).items()
        for choice in screens.choices(popup)
    ]


def _exits(game: SimGame, mod: str) -> list[GameCall]:
    return [
        GameCall("use_teleporter", (key, number + 1))
        for key, teleporter in game.system(Teleporters).in_reach(mod).items()
        for number in range(len(teleporter["exits"]))
    ]


def _challenge_steps(game: SimGame) -> list[GameCall]:
    system = game.system(challenges.Challenges)
    if system.running:
        scores = (0, challenges.OWNED_POINTS, challenges.KILLED_POINTS)
        return [GameCall("finish_challenge", (points,)) for points in scores]
    start = [GameCall("start_challenge", (challenges.STAND_IN_ID,))] if system.on else []
    return [*start, GameCall("allow_challenges", (not system.on,))]
