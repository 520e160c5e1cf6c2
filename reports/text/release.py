"""What `skatemod pack` and `skatemod install` print."""

from collections.abc import Callable, Iterator

from ...validators.check import CheckReport
from ...validators.release.run import CheckFailed, Release
from ..check.data import json_fields
from ..check.text import print_reports
from ..terminal import count, plain, print_json


def print_release(make: Callable[[], Release], verb: str, strict: bool, as_json: bool) -> bool:
    """Make a release and print it, or the check that it failed. `verb` is packed or installed."""
    try:
        release = make()
    except CheckFailed as failed:
        if as_json:
            print_json(False, _check_fields(failed.report, strict))
        else:
            print_reports([failed.report], strict)
            print(f"Nothing was {verb}.")
        return False
    if as_json:
        print_json(True, _check_fields(release.check, strict) | _release_fields(release))
    else:
        print_reports([release.check], strict)
        print("\n".join(map(plain, _lines(release, verb))))
    return True


def _lines(release: Release, verb: str) -> Iterator[str]:
    path, files = release.path, count(len(release.files), "file")
    if verb == "packed":
        yield f"Packed {path} ({files}, {count(path.stat().st_size, 'byte')})"
        yield from (f"  {name}" for name in release.files)
    else:
        yield f"Installed {path} ({files})" if release.changed else f"{path} is up to date"
    fingerprint = f"Fingerprint: {release.fingerprint}"
    if release.windows_fingerprint != release.fingerprint:
        fingerprint += f" on Linux and macOS, {release.windows_fingerprint} on Windows"
    yield fingerprint
    yield from (f"note: {note}" for note in release.notes)


def _release_fields(release: Release) -> dict[str, object]:
    return {
        "path": release.path.as_posix(),
        "files": release.files,
        # As text: JavaScript and PowerShell would round a 64-bit number.
        "fingerprint": str(release.fingerprint),
        "windows_fingerprint": str(release.windows_fingerprint),
        "changed": release.changed,
        "notes": release.notes,
    }


def _check_fields(report: CheckReport, strict: bool) -> dict[str, object]:
    diagnostics = json_fields([report], strict)["diagnostics"]
    return {"id": report.id, "game": report.game, "diagnostics": diagnostics}
