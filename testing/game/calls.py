"""Calling a method of the game by name, with arguments that come from a test."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, get_origin

import msgspec

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean
from .view import Handle, Vector

_Parameter = inspect.Parameter


@cache
def methods_of(kind: type[Handle]) -> dict[str, Callable[..., Any]]:
    members = inspect.getmembers(kind, inspect.isfunction)
    return {name: method for name, method in members if not name.startswith("_")}


@cache
def signature_of(method: Callable[..., Any]) -> inspect.Signature:
    """A method's signature without `self`."""
    signature = inspect.signature(method, eval_str=True)
    return signature.replace(parameters=list(signature.parameters.values())[1:])


def options_of(method: Callable[..., Any]) -> list[str]:
    parameters = signature_of(method).parameters.values()
    return [each.name for each in parameters if each.kind is _Parameter.KEYWORD_ONLY]


def method_named(kind: type[Handle], name: str) -> Callable[..., Any]:
    methods = methods_of(kind)
    if name not in methods:
        help_text = did_you_mean(name, methods, f"it has {', '.join(methods)}")
        raise SkatemodError(f"the game has no method {name!r}", help_text)
    return methods[name]


def usage(method: Callable[..., Any]) -> str:
    """A call in Lua's form, where options go in a table at the end."""
    parts = []
    for each in signature_of(method).parameters.values():
        if each.kind is _Parameter.VAR_POSITIONAL:
            parts.append("...")
        elif each.kind is not _Parameter.KEYWORD_ONLY:
            parts.append(each.name if each.default is _Parameter.empty else f"[{each.name}]")
    if options := options_of(method):
        parts.append("{" + ", ".join(options) + "}")
    return f"{method.__name__}({', '.join(parts)})"


def _has_huge_integer(value: Any) -> bool:
    if isinstance(value, Mapping | list | tuple):
        return any(map(_has_huge_integer, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, int) and not -(2**63) <= value < 2**63


def _converted(method: Callable[..., Any], parameter: _Parameter, value: Any) -> Any:
    kind = parameter.annotation
    if get_origin(kind) is Callable:
        if callable(value):
            return value
        problem = "expected a function"
    elif _has_huge_integer(value):
        problem = "an integer has to fit into 64 bits"
    else:
        # Lua has one kind of table, and its `/` always gives a float.
        whole = [int(value)] if isinstance(value, float) and value.is_integer() else []
        problem = ""
        for candidate in [value, *whole, *([[]] if value == {} else [])]:
            try:
                return msgspec.convert(candidate, kind)
            except msgspec.ValidationError as error:
                problem = problem or str(error).replace("`$", f"`{parameter.name}")
        if kind == Vector:
            problem = "give a list of three numbers within ±100000: x, y and z"
    raise SkatemodError(
        f"{method.__name__}: {parameter.name} cannot be {value!r:.60}",
        f"{problem[0].lower()}{problem[1:]}; the form is {usage(method)}",
    )


def call(target: Any, method: Callable[..., Any], args: Sequence[Any], options: Mapping) -> Any:
    """Call a method after checking and converting its arguments by their annotations."""
    signature = signature_of(method)
    for name in options:
        if name not in signature.parameters:
            help_text = did_you_mean(str(name), options_of(method), f"the form is {usage(method)}")
            raise SkatemodError(f"{method.__name__} has no option {name!r}", help_text)
    try:
        bound = signature.bind(*args, **options)
    except TypeError as error:
        raise SkatemodError(f"{method.__name__}: {error}", f"the form is {usage(method)}") from None
    for name, value in bound.arguments.items():
        parameter = signature.parameters[name]
        if parameter.kind is _Parameter.VAR_POSITIONAL:
            bound.arguments[name] = tuple(_converted(method, parameter, item) for item in value)
        else:
            bound.arguments[name] = _converted(method, parameter, value)
    return method(target, *bound.args, **bound.kwargs)


def plain_data(value: Any) -> Any:
    """A result as lists, dicts and scalars that the test may keep and change."""
    if isinstance(value, Mapping):
        return {key: plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    return plain_data(value.tolist()) if hasattr(value, "tolist") else value
