"""The kinds of entry in a run's journal. Their fields are the keys of the JSON report."""

from typing import Any, ClassVar, Literal

from msgspec import Struct, structs


class JournalEntry(Struct, kw_only=True):
    """Something that happened in a run."""

    section: ClassVar[str]
    """The name of the journal's list that holds this kind."""
    tick: int = 0
    peer: str | None = None
    """The player in whose game it happened. None offline."""

    def to_dict(self) -> dict[str, Any]:
        """The entry as a result holds it, without `peer` when offline."""
        fields = self._own_fields()
        return {"tick": self.tick, **fields, **({"peer": self.peer} if self.peer else {})}

    def _own_fields(self) -> dict[str, Any]:
        fields = structs.asdict(self)
        del fields["tick"], fields["peer"]
        return fields


class LogLine(JournalEntry):
    """What a mod passed to `sdk.log`."""

    section = "log"
    mod: str
    text: str


class ModError(JournalEntry):
    """Why a mod stopped."""

    section = "errors"
    mod: str
    callback: str
    file: str | None
    line: int | None
    message: str
    help: str = ""
    field: str | None = None
    """The argument that was refused."""
    callers: list[tuple[str, int | None]] = []
    """The file and line of each enclosing call, innermost first."""
    lost_log: list[str] = []
    """The lines that the mod logged just before, which the game drops."""
    locals: dict[str, str] = {}
    """The locals of the function that failed, as text."""

    def _own_fields(self) -> dict[str, Any]:
        callers = [{"file": file, "line": line} for file, line in self.callers]
        return super()._own_fields() | {"callers": callers}


class ModWarning(JournalEntry):
    """A probable mistake about which the game says nothing."""

    section = "warnings"
    mod: str | None
    code: str
    file: str | None
    line: int | None
    message: str


class Receipt(JournalEntry):
    """The outcome of one `sdk.commands.request`."""

    section = "receipts"
    mod: str
    key: str
    kind: str
    token: int
    ok: bool
    error: str | None
    value: object
    help: str | None


class ContactChange(JournalEntry):
    """Two bodies, or a body and water, began or ceased to touch."""

    section = "contacts"
    phase: Literal["begin", "end"]
    a: str
    b: str
    closing_speed: float = 0.0
    impulse: float = 0.0
    hard: bool = False
    splash: bool = False

    def _own_fields(self) -> dict[str, Any]:
        return {name: value for name, value in super()._own_fields().items() if value is not False}


class SentEvent(JournalEntry):
    """An event that the game passed to `on_event`."""

    section = "events"
    name: str
    fields: dict[str, Any]

    def _own_fields(self) -> dict[str, Any]:
        return {"name": self.name, **self.fields}
