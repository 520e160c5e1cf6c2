"""What `skatemod build` prints."""

from ...project.build import BuildResult
from ...project.bundle.entry import EntryState
from ..terminal import count, plain, print_json

_REPLACED = {
    EntryState.STALE: "; the old one was stale",
    EntryState.EDITED: "; the old one was edited by hand",
}


def print_build(result: BuildResult) -> None:
    for problem in result.problems:
        print(plain(f"error[{problem.code}]: {problem.message}"))
        print(plain(f" --> {problem.span}"))
        print(plain(f"  = help: {problem.help}"))
    if result.problems:
        print(plain(f"{result.entry} was not written."))
    elif result.written:
        size = f"{count(len(result.modules), 'module')}, {count(result.size, 'byte')}"
        kept = f" and is kept as {result.backup}" if result.backup else ""
        print(plain(f"Built {result.entry} ({size}){_REPLACED.get(result.found, '')}{kept}."))
    else:
        print(plain(f"{result.entry} is up to date."))


def print_build_json(result: BuildResult) -> None:
    diagnostics = [
        {
            "code": problem.code,
            "severity": "error",
            "file": problem.span.file,
            "line": problem.span.line,
            "column": problem.span.column,
            "message": problem.message,
            "help": problem.help,
        }
        for problem in result.problems
    ]
    fields = {"entry": result.entry, "found": result.found, "written": result.written}
    fields |= {"backup": result.backup, "modules": result.modules, "diagnostics": diagnostics}
    print_json(not result.problems, fields)
