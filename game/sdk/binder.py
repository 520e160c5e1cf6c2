"""Compiles a function's description into the check that the game makes at the call."""

from collections.abc import Callable
from typing import Any

from .model import CommandSpec, Immediate, Queues, SdkFunction
from .spec.base import CheckStage
from .values import UNKNOWN, ArgumentError, Mismatch, OpenTable, Unknown, path_text

Fields = dict[str, Any]
Binder = Callable[[list[Any]], tuple[str, Fields]]


def compile_binder(function: SdkFunction, command: CommandSpec | None, stage: CheckStage) -> Binder:
    """A function from Lua arguments to (kind, fields), which raises `ArgumentError`."""
    steps = [
        (position, None if param.flattened else param.name, *param.converters(stage))
        for position, param in enumerate(function.params)
    ]
    kind = command.kind if command else function.name
    preset = _preset_fields(function, command, stage) if command else {}
    requested = isinstance(function.effect, Queues) and function.effect.requested
    compose = function.effect.compose if isinstance(function.effect, Queues) else None
    rules = [rule for rule in command.table.rules if not rule.execution_error] if command else []

    def bind(args: list[Any]) -> tuple[str, Fields]:
        fields = preset.copy()
        count = len(args)
        for position, name, convert, quick in steps:
            given = args[position] if position < count else None
            try:
                value = quick(given) if given else convert(given)
            except Mismatch as mismatch:
                mismatch.inside(function.params[position].name)
                raise _argument_error(function, mismatch) from None
            if name:
                fields[name] = value
            elif type(value) is dict:
                fields.update(value)
            elif command:  # the table is unknown, so the fields that it fills are too
                fields.update(dict.fromkeys(function.params[position].copied_names or (), value))
        if compose or rules:
            try:
                fields = compose(fields) if compose else fields
                for rule in rules:
                    rule.apply(fields)
            except Mismatch as mismatch:
                raise _argument_error(function, mismatch) from None
        if requested:
            return "request", {"key": fields.pop("key"), "command": (kind, fields)}
        return kind, fields

    return bind


def route_mod_bodies(native: Binder, own: Binder, first_param: str) -> Binder:
    """A binder that hands a reference to one of the mod's own bodies to `own`, as its key."""

    def bind(args: list[Any]) -> tuple[str, Fields]:
        reference = args[0] if args else None
        if isinstance(reference, dict) and isinstance(reference.get("kind"), Unknown):
            return native([UNKNOWN, *args[1:]])
        if not isinstance(reference, dict) or reference.get("kind") != "mod":
            return native(args)
        key = reference.get("key", UNKNOWN if isinstance(reference, OpenTable) else None)
        try:
            return own([key, *args[1:]])
        except ArgumentError as error:
            if error.path[0] == "key":
                error.path = (first_param, *error.path)
            raise

    return bind


def _preset_fields(function: SdkFunction, command: CommandSpec, stage: CheckStage) -> Fields:
    """The fields that a call starts with: the command's defaults and the wrapper's fixed values."""
    fields = command.table.fields.values()
    defaults = {field.name: field.converter(stage)(None) for field in fields if field.optional}
    return defaults | dict(function.effect.fixed if isinstance(function.effect, Queues) else {})


def _argument_error(function: SdkFunction, mismatch: Mismatch) -> ArgumentError:
    message = f"sdk.{function.name}: {path_text(mismatch.path)} {mismatch.problem}"
    if isinstance(effect := function.effect, Queues):
        kind = "request" if effect.requested else effect.kind
        message += f" [{mismatch.game_text or f'Invalid command arguments ({kind})'}]"
    elif mismatch.game_text and isinstance(effect, Immediate):
        message += f" [{mismatch.game_text}]"
    return ArgumentError(message, mismatch)
