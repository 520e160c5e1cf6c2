"""A simulation's result, for the terminal. Long lists are summarised; the JSON has more."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from rich.console import Console
from rich.text import Text

from ...base.units import MIB
from ...game.builds import BUILDS, COMMANDS_PER_CALLBACK, INSTRUCTIONS_PER_UNIT, TICKS_PER_SECOND
from ...sim.core.journal import Entry
from ...sim.run.result import SimResult
from ..terminal import console, count, plain
from .comparison import comparison_rows
from .inspection import print_profile, trace_rows
from .trials import print_trials

_ROWS_AT_EACH_END = 6
_MAX_ROW_LENGTH = 200
_HINTED_INPUTS = 16
_WARNINGS_SHOWN = 24
_FUNCTION_KEY = re.compile(r"F\d+")
_SKATERS_OWN_EVENTS = ("player_state_changed", "bail_changed", "grind_changed")
_COUNTED = ("joints", "meshes", "buffers", "lights", "voices", "canvases", "menus", "cubes")


def _vector(values: Sequence[float]) -> str:
    return "(" + ", ".join(f"{value:z.2f}" for value in values) + ")"


def value_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:z.2f}"
    if isinstance(value, list | tuple):
        return "(" + ", ".join(map(value_text, value)) + ")"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}={value_text(item)}" for key, item in value.items()) + "}"
    return str(value)


def event_fields(entry: Entry) -> str:
    own = (name for name in entry if name not in ("tick", "name", "peer"))
    return " ".join(f"{name}={value_text(entry[name])}" for name in own if entry[name] is not None)


def _receipt(entry: Entry) -> str:
    outcome = "ok" if entry["ok"] else f"FAILED: {entry['error']}"
    return f"{entry['key']} ({entry['kind']}) {outcome}"


def _contact(entry: Entry) -> str:
    marks = "".join(f"  [{name}]" for name, value in entry.items() if value is True)
    speed = f"{entry['closing_speed']:.1f} m/s, {entry['impulse']:.0f} N·s"
    return f"{entry['a']} meets {entry['b']} at {speed}{marks}"


def _ends(rows: list[str], left_out: int = 0) -> list[str]:
    """The first and the last rows of a long list."""
    hidden = len(rows) - 2 * _ROWS_AT_EACH_END
    if hidden <= 1:
        return rows
    gap = f"... {hidden + left_out:,} more; --format json lists them"
    return [*rows[:_ROWS_AT_EACH_END], gap, *rows[-_ROWS_AT_EACH_END:]]


def _section(out: Console, title: str, rows: list[str]) -> None:
    if rows:
        out.print(Text(plain(title), style="bold"))
    for row in map(plain, rows):
        out.print("  " + (row if len(row) <= _MAX_ROW_LENGTH else row[:_MAX_ROW_LENGTH] + "..."))


def _timed_rows(
    entries: list[Entry], text_of: Callable[[Entry], str], name_mods: bool
) -> list[str]:
    def line(entry: Entry) -> str:
        peer = f"peer {entry['peer']}: " if "peer" in entry else ""
        return peer + (f"{entry['mod']}: " if name_mods and "mod" in entry else "") + text_of(entry)

    rows = []
    for text, group in groupby(entries, key=line):
        first, *repeats = group
        times = f"  ({len(repeats) + 1:,} times, to tick {repeats[-1]['tick']})" if repeats else ""
        rows.append(f"{first['tick']:>5}  {text}{times}")
    return rows


def _print_lists(out: Console, result: SimResult) -> None:
    beginnings = [contact for contact in result.contacts if contact["phase"] == "begin"]
    receipts = result.receipts
    if len(receipts) > 2 * _ROWS_AT_EACH_END:
        receipts = [receipt for receipt in receipts if not receipt["ok"]]
    for name, entries, text_of in (
        ("log", result.log, lambda entry: entry["text"]),
        ("events", result.events, lambda entry: f"{entry['name']} {event_fields(entry)}".strip()),
        ("receipts", receipts, _receipt),
        ("contacts", beginnings, _contact),
    ):
        rows = _timed_rows(entries, text_of, name_mods=len(result.mods) > 1)
        shown = _ends(rows, result.cut.get(name, 0))
        if name == "contacts" and shown is not rows:
            hardest = max(entries, key=lambda contact: contact["impulse"])
            shown.append(f"hardest, at tick {hardest['tick']}: {_contact(hardest)}")
        if name == "receipts" and (fine := len(result.receipts) - len(receipts)):
            shown.append(f"{fine:,} were ok" + (", of those kept" if name in result.cut else ""))
        _section(out, name.capitalize(), shown)


def _state_rows(state: dict[str, Any]) -> list[str]:
    rows = []
    for key, vehicle in state["vehicles"].items():
        motion = (
            f"{vehicle['phase']} at {_vector(vehicle['position'])}, {vehicle['speed']:z.1f} m/s"
        )
        tilt = f", tilt {vehicle['tilt_degrees']:.0f}°" if "tilt_degrees" in vehicle else ""
        rows.append(f"vehicle {key}: {motion}{tilt}")
    rows += _ends(
        [
            f"body {key}: at {_vector(body['position'])}, velocity {_vector(body['linvel'])}"
            for key, body in state["bodies"].items()
        ]
    )
    rows += _ends([f"text {key}: {text}" for key, text in state["text"].items()])
    if held := [f"{name} {len(state[name])}" for name in _COUNTED if state.get(name)]:
        rows.append("holds: " + ", ".join(held))
    return rows


def _budget_row(peak: dict[str, int], game: str) -> str:
    build = BUILDS[game]
    allowed = build.instruction_units * INSTRUCTIONS_PER_UNIT
    return (
        f"peak use: about {peak['instructions'] / allowed:.0%} of {allowed:,} instructions, "
        f"{peak['commands']} of {COMMANDS_PER_CALLBACK} commands, "
        f"{peak['memory'] / MIB:.1f} of {build.memory_bytes // MIB} MiB"
    )


def place_text(entry: Entry) -> str:
    return ":".join(str(part) for part in (entry["file"], entry["line"]) if part is not None)


def print_problem(out: Console, label: tuple[str, str], entry: Entry) -> None:
    """Print an entry of `errors` or `warnings`."""
    out.print(Text.assemble(label, ": ", plain(entry["message"])))
    callback = entry.get("callback")
    when = ["while loading" if callback == "load" else callback and f"in {callback}"]
    when += [f"tick {entry['tick']}", entry["mod"] and f"mod {entry['mod']}"]
    when += [f"peer {entry['peer']}"] if "peer" in entry else []
    details = [("-->", f"{place_text(entry)} ({', '.join(filter(None, when))})".strip())]
    details += [("called from", place_text(caller)) for caller in entry.get("callers", [])[:3]]
    details += [("field:", entry.get("field")), ("help:", entry.get("help"))]
    details += [("local", f"{name} = {text}") for name, text in entry.get("locals", {}).items()]
    details += [("log, lost in the game:", text) for text in entry.get("lost_log", [])[-3:]]
    for title, text in details:
        if text:
            out.print(Text.assemble("  ", (title, "cyan"), " ", plain(text)))


def _hint_rows(result: SimResult, had_input: bool) -> list[str]:
    moved = any(state["bodies"] or state["vehicles"] for state in result.mods.values())
    events = any(event["name"] not in _SKATERS_OWN_EVENTS for event in result.events)
    if result.errors or (had_input and (moved or events or not result.input_ignored)):
        return []
    rows = []
    if result.polled:
        more = ", ..." if len(result.polled) > _HINTED_INPUTS else ""
        rows.append(f"It reads {', '.join(result.polled[:_HINTED_INPUTS])}{more}")
        # By convention a function key starts a mod, and the others do nothing until then.
        first = next(filter(_FUNCTION_KEY.fullmatch, result.polled), result.polled[0])
        rows.append(f"Press one with --press {first}@5, or hold it with @5-120")
    if result.clickable:
        rows.append(f"Its menus offer {', '.join(result.clickable[:_HINTED_INPUTS])}")
        rows.append(f"Choose one with --click {result.clickable[0]}@5")
    return rows


def _verdict(result: SimResult, ok: bool) -> Text:
    failed = sum(not trial.ok for trial in result.trials)
    parts = [count(len(result.errors), "error")] if result.errors else []
    if result.trials:
        parts.append(
            f"{len(result.trials) - failed} of {count(len(result.trials), 'trial')} passed"
        )
    parts += [count(result.warning_count, "warning")] if result.warning_count else []
    parts += ["--strict allows none"] if result.ok and not ok else []
    word = ("OK", "bold green") if ok else ("FAILED", "bold red")
    return Text.assemble(word, ": " if parts else "", ", ".join(parts))


def print_simulation(
    result: SimResult, had_input: bool, written: Sequence[str], strict: bool = False
) -> None:
    """Print a run. `written` are lines about the files that it made."""
    out = console()
    if result.mods and result.game:
        seconds = result.ticks / TICKS_PER_SECOND
        ran = f"{count(result.ticks, 'tick')} ({seconds:.1f} s) on {result.game}"
        out.print(Text(f"{ran} with {result.engine}, digest {result.digest}", style="bold"))
        if BUILDS[result.game].api == 1:
            out.print(
                Text("note: this is an API 1 mod; today's API 2 builds refuse it", style="dim")
            )
        _print_lists(out, result)
        for mod, state in result.mods.items():
            title = f"{mod} at the end: {'running' if state['running'] else 'stopped'}"
            _section(out, title, [*_state_rows(state), _budget_row(state["peak"], result.game)])
    _section(
        out, "Printed", [row for text in result.output for row in text.expandtabs(4).split("\n")]
    )
    for expression, changes in result.traces.items():
        _section(out, f"Trace of {expression}", _ends(trace_rows(changes)))
    if result.profile:
        print_profile(out, result.profile)
    print_trials(out, result.trials)
    if result.comparison:
        _section(out, "Compared with the game", comparison_rows(result.comparison))
    _section(out, "Approximated", result.approximated)
    title = "Little happened" if had_input else "No input was given, so the mod may have sat idle"
    _section(out, title, _hint_rows(result, had_input))
    for warning in result.warnings[:_WARNINGS_SHOWN]:
        print_problem(out, (f"warning[{warning['code']}]", "bold yellow"), warning)
    if (hidden := len(result.warnings) - _WARNINGS_SHOWN) > 0:
        out.print(f"... {count(hidden, 'more warning')}; --format json lists them")
    for error in result.errors:
        print_problem(out, ("error", "bold red"), error)
    for line in written:
        out.print(line)
    out.print(_verdict(result, result.passes(strict)))
