"""How a test fails, and how that is put in words."""

from collections.abc import Sequence

from ..sim.core.journal import Entry

_CALLERS_SHOWN = 3


class GameFailure(AssertionError):
    """The game did not do what a test needs: a mod stopped or hung, or a wait ran out."""

    def __init__(self, message: str, error: Entry | None = None) -> None:
        super().__init__(message)
        self.error = error
        """If a mod stopped, its entry as under `errors` of `skatemod sim --format json`."""

    def __reduce__(self) -> tuple[type, tuple[str, Entry | None]]:
        return type(self), (str(self), self.error)


def place_of(entry: Entry) -> str:
    return ":".join(str(part) for part in (entry["file"], entry["line"]) if part is not None)


def mod_stopped(error: Entry) -> GameFailure:
    """The failure of a test in which a mod stopped with `error`."""
    callback = "while loading" if error["callback"] == "load" else f"in {error['callback']}"
    peer = f", peer {error['peer']}" if "peer" in error else ""
    lines = [
        f"the mod {error['mod']} stopped: {error['message']}",
        f"at {place_of(error)} ({callback}, tick {error['tick']}{peer})",
        *(f"called from {place_of(caller)}" for caller in error["callers"][:_CALLERS_SHOWN]),
        *(f"{name}: {error[name]}" for name in ("field", "help") if error[name]),
        *(f"local {name} = {text}" for name, text in error["locals"].items()),
        *(f"log, lost in the game: {text}" for text in error["lost_log"][-_CALLERS_SHOWN:]),
    ]
    return GameFailure("\n".join(lines), error)


def log_rows(entries: Sequence[Entry]) -> list[str]:
    return [
        f"log, tick {entry['tick']}"
        + (f", peer {entry['peer']}" if "peer" in entry else "")
        + f": {entry['text']}"
        for entry in entries
    ]


def out_of_time(cpu_seconds: float, advancing_at: int | None = None) -> str:
    """The message for a test that is stuck, or that was still advancing at a tick."""
    if advancing_at is None:
        return f"the test is stuck: it has not ended after {cpu_seconds:g} s"
    return (
        f"the test is too slow: after {cpu_seconds:g} s of processor time it was at tick "
        f"{advancing_at:,}, and still advancing\n"
        "help: if it is meant to be this long, raise `timeout` under [test] in skatemod.toml"
    )
