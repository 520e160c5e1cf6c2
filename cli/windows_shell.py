"""Quotes, `~` and wildcards on Windows, whose shells leave them to the program."""

import glob
import os
import re
import sys
from pathlib import Path

_QUOTED_WITH_BACKSLASH = re.compile(r'(?<![^\s=])"([^"]*[^"\\]\\)"(?=\s|$)')


def typed_arguments() -> list[str]:
    """The program's arguments, with Windows quoting repaired and `~` expanded."""
    if sys.platform != "win32":
        return sys.argv[1:]
    import ctypes

    command_line = ctypes.WinDLL("kernel32").GetCommandLineW
    command_line.restype = ctypes.c_wchar_p
    line, arguments = command_line(), sys.argv[1:]
    if (closed := close_quotes(line)) != line:
        split = ctypes.WinDLL("shell32").CommandLineToArgvW
        split.restype = ctypes.POINTER(ctypes.c_wchar_p)
        count = ctypes.c_int()
        words = split(closed, ctypes.byref(count))
        arguments = words[len(sys.orig_argv) - len(arguments) : count.value]
    return [expand_home(argument) for argument in arguments]


def close_quotes(line: str) -> str:
    r"""Repair `".\my mod\"`, as tab completion writes it: Windows reads `\"` as a quote mark."""

    def close(match: re.Match[str]) -> str:
        is_folder = os.path.isdir(match[1])  # noqa: PTH112 (never raises)
        left_open = '"' not in line[match.end() :]
        return f'"{match[1]}\\"' if is_folder or left_open else match[0]

    return _QUOTED_WITH_BACKSLASH.sub(close, line)


def expand_home(argument: str) -> str:
    return str(Path.home()) + argument[1:] if argument.startswith(("~/", "~\\")) else argument


def expand_wildcards(paths: list[Path] | None) -> list[Path] | None:
    """Expand `*` and `?`. A path that exists, or that matches nothing, stays as it is."""
    return paths and [found for path in paths for found in _matches(path) or [path]]


def _matches(path: Path) -> list[Path]:
    if os.path.lexists(path):
        return []
    pattern = str(path).replace("[", "[[]")  # on Windows, only * and ? are wildcards
    return [Path(name) for name in sorted(glob.glob(pattern))]  # noqa: PTH207 (may be absolute)
