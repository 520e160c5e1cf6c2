"""What a mod finds when it looks into something that the game gave it."""

from collections.abc import Mapping
from typing import Any

from ....game.formats.manifest import Setting
from ....game.sdk.catalog import Sdk
from ....game.sdk.model import SdkFunction
from ....game.sdk.names import sdk_names
from ....game.sdk.sandbox import KEPT_GLOBALS, LIBRARIES
from ....game.sdk.spec.lists import ListOf, MapOf, Vector
from ....game.sdk.spec.scalars import Boolean, Choice, Integer, Number, Text
from ....game.sdk.spec.tables import Table
from ..syntax.nodes import Expression
from .operators import MATH_CONSTANTS
from .values import ANY, SETTINGS, Builtin, Constant, Data, SettingValue, Typed, Value

_LUA_TYPES = (
    ((Number, Integer), "number"),
    ((Text, Choice), "string"),
    ((Boolean,), "boolean"),
    ((Vector, ListOf, MapOf, Table), "table"),
)


def described_type(spec: Any) -> str | None:
    """The Lua type of a value from the game."""
    return next((name for specs, name in _LUA_TYPES if isinstance(spec, specs)), None)


class GameValues:
    """Looks up the members of `sdk`, of Lua's libraries and of the game's tables."""

    def __init__(self, sdk: Sdk, settings: Mapping[str, Setting] | None) -> None:
        self.sdk, self.settings = sdk, settings
        self.names = sdk_names(sdk.build)

    def member(self, owner: Builtin | Data, key: Any, node: Expression) -> Value:
        """`owner[key]`, where a `key` of None is unknown."""
        if isinstance(owner, Data):
            spec = owner.spec
            if isinstance(spec, Table):
                return Data(spec.fields[key].spec) if key in spec.fields else ANY
            named = isinstance(key, str) and not isinstance(spec, MapOf)
            return (
                Data(spec.item) if isinstance(spec, ListOf | MapOf | Vector) and not named else ANY
            )
        if not isinstance(key, str):
            return ANY
        if owner == SETTINGS:
            return SettingValue(key) if key in (self.settings or ()) else ANY
        if owner.name == "_G":
            return Builtin(key) if key in KEPT_GLOBALS else ANY
        name = f"{owner.name}.{key}"
        if name == "sdk.snapshot":
            return Data(self.sdk.snapshot)
        if name in ("sdk.mod_id", "sdk.time.elapsed"):
            return Typed("string" if key == "mod_id" else "number")
        if name in MATH_CONSTANTS:
            return Constant(MATH_CONSTANTS[name], node)
        if name.startswith("sdk."):
            known = name.removeprefix("sdk.")
            if known in self.sdk.constants:
                return Typed("number")
            return Builtin(name) if known in self.names else ANY
        return Builtin(name) if key in LIBRARIES.get(owner.name, ()) else ANY

    def function(self, value: Value) -> SdkFunction | None:
        """The SDK function that `value` is, if it is one."""
        if isinstance(value, Builtin) and value.name.startswith("sdk."):
            return self.sdk.functions.get(value.name.removeprefix("sdk."))
        return None
