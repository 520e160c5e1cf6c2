"""The rule about what a ported mod's API 1 Lua cannot do on API 2."""

from collections.abc import Iterator
from dataclasses import replace

from ..game.builds import BUILDS
from ..game.codes import Diagnostic
from ..game.codes.entry import NOT_PORTED
from ..project.mod import Mod
from .lua.analysis import Analysis

_LOST = {
    "trainer.apply": "does nothing on API 2, which cannot change the skater's tuning",
    "animation.replace": "does nothing on API 2, which cannot replace the skater's clips",
    "animation.info": "lists no bones and no slots on API 2",
}


def without_wrapping(mod: Mod) -> Mod:
    """A ported mod's sources as the API 1 mod that they were written as."""
    build = BUILDS[mod.config.written_for or ""]
    return replace(mod, build=build, config=replace(mod.config, written_for=None))


def check_not_ported(analysis: Analysis) -> Iterator[Diagnostic]:
    """Each place that names a lost function, whether it calls it or passes it on."""
    for node in analysis.chunk.indexes:
        for value in analysis.candidates(node):
            if (function := analysis.game.function(value)) and function.name in _LOST:
                message = f"sdk.{function.name} {_LOST[function.name]}"
                yield NOT_PORTED.at(analysis.span(node), message, "remove it, or do without")
