"""Diagnostics for programs: JSON, GitHub annotations and SARIF."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from ...base.source import Span
from ...game.builds import BUILDS
from ...game.codes import Diagnostic, Severity
from ...game.package.folder import WHOLE_PACKAGE
from ...validators.catalog import all_codes
from ...validators.check import CheckReport
from ..terminal import plain

_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def json_fields(reports: Sequence[CheckReport], strict: bool) -> dict[str, object]:
    """`game` is null when the mods are for different builds. `builds` is true where all run."""
    games = {report.game for report in reports}
    return {
        "game": games.pop() if len(games) == 1 else None,
        "builds": {
            name: all(report.builds.get(name, False) for report in reports)
            for name in BUILDS
            if any(name in report.builds for report in reports)
        },
        "diagnostics": [
            {
                "code": found.code,
                "severity": found.severity,
                "file": found.file,
                "line": found.line,
                "column": found.column,
                "message": found.message,
                "help": found.help,
                **({"call": _place(found.call)} if found.call else {}),
                "mod": report.path.as_posix(),
                "fixable": bool(found.edits),
            }
            for report in reports
            for found in report.diagnostics
        ],
        "mods": [
            {
                "path": report.path.as_posix(),
                "id": report.id,
                "game": report.game,
                "ok": report.ok(strict),
                "suppressed": len(report.suppressed),
                "builds": report.builds,
                "errors_on_other_builds": [
                    {
                        "game": name,
                        "code": found.code,
                        "file": found.file,
                        "line": found.line,
                        "message": found.message,
                    }
                    for name in report.builds
                    for found in report.errors_only_on(name)
                ],
            }
            for report in reports
        ],
    }


def _place(span: Span) -> dict[str, object]:
    return {"file": span.file, "line": span.line, "column": span.column}


def annotation(level: str, message: str, **properties: object) -> str:
    """A GitHub workflow command. Nothing in its values can start another."""

    def escaped(value: object) -> str:
        return plain(str(value)).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")

    listed = ",".join(f"{name}={escaped(value)}" for name, value in properties.items())
    lines = (plain(line).replace("%", "%25") for line in message.split("\n"))
    return f"::{level} {listed}::{'%0A'.join(lines)}"


def log_line(text: str) -> str:
    """A line of a CI log, marked as ours."""
    return f"skatemod: {plain(text)}"


def github_lines(reports: Sequence[CheckReport]) -> Iterator[str]:
    for report in reports:
        for found in report.diagnostics:
            path, message, region = _located(report, found)
            place = {"line": found.line} if region else {}
            if region and region["endLine"] == found.line:
                place |= {"col": found.column, "endColumn": region["endColumn"]}
            level = _GITHUB_LEVELS[found.severity]
            yield annotation(level, message, file=path.as_posix(), **place, title=found.code)


def sarif(reports: Sequence[CheckReport]) -> dict[str, object]:
    from importlib.metadata import version

    codes = {found.code for report in reports for found in report.diagnostics}
    rules = [
        {
            "id": str(rule),
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.doc},
            "help": {"text": rule.doc, "markdown": rule.doc},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in all_codes()
        if rule in codes
    ]
    run = {
        "tool": {"driver": {"name": "skatemod", "version": version("skatemod"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(report, found) for report in reports for found in report.diagnostics],
        "properties": {"games": sorted({report.game for report in reports})},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(report: CheckReport, found: Diagnostic) -> dict[str, object]:
    path, message, region = _located(report, found)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
    place = {"artifactLocation": {"uri": uri}, "region": region or {"startLine": 1}}
    text = message.replace("](", "] (")  # in a SARIF message, [a](b) is a link
    return {
        "ruleId": found.code,
        "level": found.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }


def _located(report: CheckReport, found: Diagnostic) -> tuple[Path, str, dict[str, int]]:
    """The file as CI names it, from the working folder; the full message; and the region."""
    root, here = report.path.resolve(), Path.cwd().resolve()
    path = root.relative_to(here) if root.is_relative_to(here) else root
    call = f"\nnote: it is passed to the call at {plain(str(found.call))}" if found.call else ""
    message = f"{plain(found.message)}{call}\nhelp: {plain(found.help)}"
    if not root.is_dir():
        inside = "" if found.span == WHOLE_PACKAGE else f"{plain(str(found.span))}: "
        return path, inside + message, {}
    names = ["startLine", "startColumn", "endLine", "endColumn"]
    region = dict(zip(names, found.span[1:], strict=True)) if found.span.end_line else {}
    return path / found.file, message, region
