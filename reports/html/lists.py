"""The journal's lists, as rows of plain text."""

from collections.abc import Callable
from typing import NamedTuple

from ...base.gltf.scene import Json
from ...sim.core.journal import Entry
from ...sim.recording.replay import TrialRecording
from ...sim.run.result import SimResult
from ...sim.trials.result import TrialResult
from ..terminal import plain
from ..text.sim import event_fields, place_text, value_text


class Row(NamedTuple):
    title: str
    detail: str = ""
    tone: str = ""
    """`bad`, `warn` or nothing."""


def error_row(entry: Entry) -> Row:
    where = " ".join(filter(None, [place_text(entry), f"in {entry['callback']}"]))
    details = [where, *(f"called from {place_text(caller)}" for caller in entry["callers"])]
    details += [f"local {name} = {text}" for name, text in (entry.get("locals") or {}).items()]
    details += [f"lost log line: {text}" for text in entry["lost_log"]]
    details += [f"help: {entry['help']}"] if entry["help"] else []
    return Row(entry["message"], "\n".join(details), "bad")


def _warning(entry: Entry) -> Row:
    return Row(entry["message"], f"{place_text(entry)} [{entry['code']}]".strip(), "warn")


def _receipt(entry: Entry) -> Row:
    title = f"{entry['key']} · {entry['kind']}"
    if not entry["ok"]:
        return Row(title, f"failed: {entry['error']}", "bad")
    return Row(title, "ok" if entry["value"] is None else f"ok: {value_text(entry['value'])}")


def _contact(entry: Entry) -> Row:
    if entry["phase"] == "end":
        return Row(f"{entry['a']} and {entry['b']} part")
    marks = [name for name, value in entry.items() if value is True]
    figures = [f"{entry['closing_speed']:.1f} m/s", f"{entry['impulse']:.0f} N·s", *marks]
    tone = "warn" if "hard" in marks else ""
    return Row(f"{entry['a']} meets {entry['b']}", " · ".join(figures), tone)


_ROWS: dict[str, Callable[[Entry], Row]] = {
    "errors": error_row,
    "warnings": _warning,
    "log": lambda entry: Row(entry["text"]),
    "events": lambda entry: Row(entry["name"], event_fields(entry)),
    "receipts": _receipt,
    "contacts": _contact,
}
_MAX_TEXT_LENGTH = 2000


def lines(text: str) -> str:
    """`text` with its line breaks, and other control characters spelt out."""
    cut = text if len(text) <= _MAX_TEXT_LENGTH else text[:_MAX_TEXT_LENGTH] + "…"
    return "\n".join(map(plain, cut.split("\n")))


def row_cells(section: str, entry: Entry, name_mods: bool) -> list[object]:
    """An entry of one of the journal's lists as its tick, title, detail and tone."""
    row = _ROWS[section](entry)
    source = [f"peer {entry['peer']}"] if "peer" in entry else []
    source += [entry["mod"]] if name_mods and entry.get("mod") else []
    detail = " · ".join(filter(None, [*source, row.detail]))
    return [entry["tick"], lines(row.title), lines(detail), row.tone]


def journal_lists(result: SimResult) -> list[Json]:
    return [
        {
            "name": name,
            "rows": [
                row_cells(name, entry, len(result.mods) > 1) for entry in getattr(result, name)
            ],
            "cut": result.cut.get(name, 0),
        }
        for name in _ROWS
    ]


def trial_lists(trial: TrialResult, recording: TrialRecording, figures: str) -> list[Json]:
    """A trial's own lists: its findings, and how it went."""
    end = recording.scene.ticks
    findings = [
        [
            end,
            finding.message,
            f"help: {finding.help}",
            "bad" if finding is trial.failure else "warn",
        ]
        for finding in trial.findings
    ]
    events = [[0, f"{trial.name} begins", "", ""]]
    touches, was_touching = recording.chassis.tracks["touches"], False
    for tick, points in zip(touches.ticks, touches.values, strict=True):
        if points and not was_touching:
            events.append([tick, "the chassis touches the ground", "", ""])
        was_touching = bool(points)
    events.append([end, f"{trial.name} ends", figures, ""])
    return [
        {"name": name, "rows": rows, "cut": 0}
        for name, rows in (("events", events), ("findings", findings))
    ]
