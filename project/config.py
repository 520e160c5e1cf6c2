"""skatemod.toml: a project's own settings, since the game allows no extra field in mod.json."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from ..base.errors import SkatemodError
from ..base.hints import did_you_mean, quote
from ..base.source import Source
from ..game.builds import BUILDS
from ..game.limits import CONFIG_BYTES, size_text

CONFIG_FILE = "skatemod.toml"
CONFIG_VERSION = 1
DEFAULT_TEST_SECONDS = 120


@dataclass(frozen=True)
class Config:
    """The settings in skatemod.toml, with their defaults."""

    game: str | None = None
    inclines: tuple[float, ...] = (20, 30, 40)
    start: tuple[str, ...] = ()
    """The inputs that spawn a vehicle and get in, for trials on the mod's own Lua."""
    build: bool = False
    written_for: str | None = None
    """The API 1 build that the sources of a ported mod were written for."""
    timeout: float = DEFAULT_TEST_SECONDS
    bones: tuple[str, ...] | None = None
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    ignore: tuple[str, ...] = ()
    ignore_in: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) and item for item in value)


def _is_inclines(value: object) -> bool:
    return isinstance(value, list) and all(type(v) in (int, float) and 0 < v < 90 for v in value)


def _is_table_of(accepts: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda value: isinstance(value, dict) and all(map(accepts, value.values()))


_COMMON_MISTAKES = {
    "[“”‘’]": 'use straight quotes ("), not curly ones',
    "\xa0": "that line has a no-break space: retype its spaces",
    "```": "remove the Markdown code fence",
    r"\\": "write paths with forward slashes",
}
_API1 = [name for name, build in BUILDS.items() if build.api == 1]
_GLOBS = (_is_strings, 'a list of paths or patterns, such as ["art/", "*.blend"]')
_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "game": (lambda value: value in list(BUILDS), f"one of {', '.join(BUILDS)}, in quotes"),
    "trials.inclines": (_is_inclines, "a list of degrees between 0 and 90, such as [20, 30]"),
    "trials.start": (_is_strings, 'a list of keys or pad buttons, such as ["F10", "KeyE"]'),
    "build.written_for": (lambda value: value in _API1, f"one of {', '.join(_API1)}, in quotes"),
    "test.timeout": (
        lambda value: type(value) in (int, float) and 0 < value < 1e9,
        "the seconds of processor time that one test may take, such as 300",
    ),
    "rider.bones": (lambda value: _is_strings(value) and bool(value), "a list of bone names"),
    "stand_ins": (
        _is_table_of(lambda value: isinstance(value, str)),
        'a table of quoted paths, such as "kart.glb" = "kart"',
    ),
    "check.ignore": (_is_strings, 'a list of rule codes, such as ["no-steering-wheel"]'),
    "check.ignore_in": (
        _is_table_of(_is_strings),
        'a table of quoted paths, such as "cart.json" = ["no-steering-wheel"]',
    ),
    "pack.include": _GLOBS,
    "pack.exclude": _GLOBS,
}
"""Each key, with a test and a description of its value. Its last part is a field of `Config`."""
_TABLES = {"build", *(key.partition(".")[0] for key in _KEYS if "." in key)}


def parse_config(data: bytes, file: str = CONFIG_FILE) -> Config:
    """Read the settings, in whichever encoding they were saved."""
    if len(data) > CONFIG_BYTES:
        raise SkatemodError(f"{file} is larger than {size_text(CONFIG_BYTES)}", "shorten it")
    source = Source.decode(file, data)
    document = _parse_toml(source)
    version = document.pop("version", CONFIG_VERSION)
    if type(version) is not int or version != CONFIG_VERSION:
        help = f"write version = {CONFIG_VERSION} without quotes, or upgrade skatemod"
        _fail(source, "version", f"this skatemod reads only version {CONFIG_VERSION}", help)
    values: dict[str, Any] = {"build": "build" in document}
    for key, value in _flatten(source, document).items():
        if key not in _KEYS:
            name = key.rpartition(".")[2]
            moved = [known for known in _KEYS if known.rpartition(".")[2] == name]
            help = did_you_mean(key, [*_KEYS, *_TABLES], f"the keys are {', '.join(_KEYS)}")
            if moved or name == "version":
                table = moved[0].rpartition(".")[0] if moved else ""
                help = f"move it under [{table}]" if table else "move it above the first [table]"
            _fail(source, key, f"unknown key {quote(key)}", help)
        accepts, expected = _KEYS[key]
        if not accepts(value):
            _fail(source, key, f"`{key}` has a value that it cannot take", f"write {expected}")
        values[key.rpartition(".")[2]] = _frozen(value)
    return Config(**values)


def _parse_toml(source: Source) -> dict[str, Any]:
    import tomllib

    # tomllib needs memory in the square of a dotted key's length.
    if re.search(r"(?:\.[^.\n]*+){200}", source.text):
        raise SkatemodError(f"{source.file} has a line with over 200 dots", "split the line")
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", source.text))
    except RecursionError:
        raise SkatemodError(f"{source.file} is nested too deeply", "flatten it") from None
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        written = source.line(int(line[1])) if line else ""
        causes = (help for pattern, help in _COMMON_MISTAKES.items() if re.search(pattern, written))
        help = next(causes, "correct the TOML there")
        raise SkatemodError(f"{source.file} is not valid TOML: {error}", help) from None


def _flatten(source: Source, document: dict[str, Any]) -> dict[str, Any]:
    flat = {}
    for name, value in document.items():
        if name not in _TABLES:
            flat[name] = value
        elif isinstance(value, dict):
            flat.update({f"{name}.{key}": item for key, item in value.items()})
        else:
            _fail(source, name, f"`{name}` must be a table", f"write [{name}] on a line of its own")
    return flat


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(value) if isinstance(value, list) else value


def _fail(source: Source, key: str, message: str, help: str) -> NoReturn:
    name = re.escape(key.rpartition(".")[2])
    found = re.search(rf"(?m)^[^#\n]*?(?<![\w-]){name}[\"']?[ \t]*[=\].]", source.text)
    line = source.span(found.end(), found.end()).line if found else 1
    raise SkatemodError(f"{source.file}:{line}: {message}", help)
