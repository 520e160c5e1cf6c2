"""What `link` and `doctor` print."""

from dataclasses import asdict
from typing import Any

from ...base.hints import listing
from ...game.installation import InstalledGame
from ...sim.doctor import Health
from ..terminal import plain


def game_json(game: InstalledGame | None) -> dict[str, Any] | None:
    if game is None:
        return None
    places = {"path": str(game.path), "mods": str(game.mods)}
    return {**places, "revision": game.revision, "api": game.api, "maps": list(game.maps)}


def game_lines(game: InstalledGame) -> list[str]:
    maps = listing(game.maps, 40) if game.assets else "none: the game's set-up has not run yet"
    return [
        f"game      {game.path} ({'download' if game.is_download else 'checkout'})",
        f"revision  {game.revision or 'unknown'}, for API {game.api} mods",
        f"mods      {game.mods}",
        f"maps      {maps}",
    ]


def health_json(health: Health) -> dict[str, Any]:
    return {"game": game_json(health.game), "checks": [asdict(check) for check in health.checks]}


def print_health(health: Health) -> None:
    lines = [*game_lines(health.game), ""] if health.game else []
    for check in health.checks:
        lines.append(f"{check.status:<8}{check.name}: {check.message}")
        if check.help:
            lines.append(f"{'':<8}help: {check.help}")
    print("\n".join(map(plain, lines)))
