"""What `skatemod pack` and `skatemod install` print."""

from ...validators.check import CheckReport
from ...validators.release.run import Release
from ..check.data import json_fields
from ..check.text import print_reports
from ..terminal import count, plain, print_json


def print_packed(release: Release, strict: bool) -> None:
    size = f"{count(len(release.files), 'file')}, {count(release.path.stat().st_size, 'byte')}"
    _print(release, strict, f"Packed {release.path} ({size})", *(f"  {f}" for f in release.files))


def print_installed(release: Release, strict: bool) -> None:
    done = f"Installed {release.path} ({count(len(release.files), 'file')})"
    _print(release, strict, done if release.changed else f"{release.path} is up to date")


def print_refused(report: CheckReport, strict: bool, verb: str) -> None:
    print_reports([report], strict)
    print(f"Nothing was {verb}.")


def _print(release: Release, strict: bool, *lines: str) -> None:
    print_reports([release.check], strict)
    fingerprint = f"Fingerprint: {release.fingerprint}"
    if release.windows_fingerprint != release.fingerprint:
        fingerprint += f" on Linux and macOS, {release.windows_fingerprint} on Windows"
    for line in (*lines, fingerprint, *(f"note: {note}" for note in release.notes)):
        print(plain(line))


def print_release_json(release: Release, strict: bool) -> None:
    # As text: JavaScript and PowerShell would round a 64-bit number.
    fields = {
        "path": release.path.as_posix(),
        "files": release.files,
        "fingerprint": str(release.fingerprint),
        "windows_fingerprint": str(release.windows_fingerprint),
        "changed": release.changed,
        "notes": release.notes,
    }
    print_json(True, _check_fields(release.check, strict) | fields)


def print_refused_json(report: CheckReport, strict: bool) -> None:
    print_json(False, _check_fields(report, strict))


def _check_fields(report: CheckReport, strict: bool) -> dict[str, object]:
    diagnostics = json_fields([report], strict)["diagnostics"]
    return {"id": report.id, "game": report.game, "diagnostics": diagnostics}
