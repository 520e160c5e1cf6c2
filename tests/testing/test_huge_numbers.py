"""An absurd number in any argument of any of the game's methods fails the test, not the tool."""

import inspect
import math
from contextlib import suppress

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.testing.failures import GameFailure
from skatemod.testing.game.api import Game
from skatemod.testing.game.calls import call, methods_of, signature_of
from skatemod.testing.game.stage import Stage
from skatemod.testing.setup import Setup
from support.mods import write_mod

HUGE = [2**63 - 1, -(2**63), 10**400, 1e308, math.inf, math.nan]
LUA = """return {
  on_load = function()
    sdk.physics.spawn("a", { body_type = "dynamic", shape = { type = "sphere", radius = 1 } })
  end,
  on_event = function() end,
  on_fixed_update = function() sdk.log(tostring(sdk.player.read().speed)) end,
}"""
WORDS = {"kind": "log", "key": "a", "part": "HEAD"}
NUMBER = {"type": "number", "label": "", "description": "", "default": 1, "min": 0, "max": 2}


def example(parameter, number):
    """A value of the parameter's type with `number` in it, or None if the type has no numbers."""
    kind = str(parameter.annotation)
    if "Mapping" in kind or "dict" in kind:
        return {"a": number}
    if "float" not in kind and "int" not in kind:
        return None
    return [number] * 3 if "Sequence" in kind else number


def ordinary(parameter):
    if "Callable" in str(parameter.annotation):
        return lambda: True
    return example(parameter, 1) or WORDS.get(parameter.name, "a")


NUMERIC = [
    (method, each.name)
    for method in methods_of(Game).values()
    for each in signature_of(method).parameters.values()
    if example(each, 1) is not None
]


@pytest.mark.parametrize(("method", "name"), NUMERIC, ids=lambda v: getattr(v, "__name__", v))
def test_a_huge_number_is_refused_or_harmless(tmp_path, method, name):
    mod = write_mod(tmp_path, LUA, settings={"a": NUMBER | {"step": 1}})
    parameters = signature_of(method).parameters
    given = {
        each.name: ordinary(each)
        for each in parameters.values()
        if each.default is each.empty and each.kind is not inspect.Parameter.VAR_POSITIONAL
    }
    if method.__name__ == "hold":
        given["key"] = "PadLeftX"
    game = Game(Stage(Setup((mod,))))

    for number in HUGE:
        with suppress(SkatemodError, GameFailure):
            call(game, method, [], given | {name: example(parameters[name], number)})
            game.run(2)

    game.start()
    assert game.running()
