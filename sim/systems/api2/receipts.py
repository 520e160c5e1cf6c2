"""`commands.request`: a command whose refusal becomes a receipt instead of stopping the mod."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from ....game.codes.sim import FAILED_RECEIPT_UNREAD
from ....game.errors import Refusal
from ...core.commands import Command, Handler
from ...core.entries import Receipt
from ...core.host import Host
from ...core.system import SnapshotFields, System

MAX_SLOTS = 64
# A mod cannot read a receipt before the next tick, and many wait a little longer.
_TICKS_TO_READ = 3


class Receipts(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.delay_ticks = 0
        """Hold receipts back this long, to test a mod against a slow host."""
        self._slots: dict[str, dict[str, dict[str, Any]]] = {}
        self._held: list[tuple[int, str, str, dict[str, Any]]] = []
        self._unread: dict[tuple[str, str], tuple[Command, str]] = {}
        """Failed receipts by mod and key, with their request and error."""
        self._snapshot: SnapshotFields = {}
        host.reads.on_receipt.append(self._mark_read)

    def handlers(self) -> Mapping[str, Handler]:
        return {"request": self._request}

    def _request(self, request: Command) -> None:
        host, mod, key = self.host, request.mod, request.fields["key"]
        keys = {*self._slots.get(mod, ()), *(held[2] for held in self._held if held[1] == mod), key}
        if len(keys) > MAX_SLOTS:
            raise Refusal(
                f"{MAX_SLOTS} command result slots per mod maximum",
                f"{key!r} is one too many; reuse request keys, as only a map change frees them",
            )
        host.reporter.usage(request, "receipt keys", len(keys), MAX_SLOTS)
        kind, fields = request.fields["command"]
        token = request.fields["token"]
        receipt = {"token": token, "ok": True, "tick": self._snapshot.get("tick", 0)}
        self._warn_if_unread(mod, key)
        help_text = None
        try:
            value = host.execute(structs.replace(request, kind=kind, fields=fields))
            if kind == "engine_inspect":
                receipt["value"] = value
        except Refusal as refusal:
            receipt.update(ok=False, error=refusal.text)
            self._unread[mod, key] = (structs.replace(request, tick=host.tick), str(refusal))
            help_text = refusal.help or None
        entry = Receipt(
            mod,
            key,
            kind,
            token,
            receipt["ok"],
            receipt.get("error"),
            receipt.get("value"),
            help_text,
        )
        self.reporter.add(entry)
        self._held.append((host.tick + self.delay_ticks, mod, key, receipt))

    def snapshot(self, fields: SnapshotFields) -> None:
        if self._held:
            for due, mod, key, receipt in self._held:
                if due <= self.host.tick:
                    self._slots = {**self._slots, mod: {**self._slots.get(mod, {}), key: receipt}}
            self._held = [held for held in self._held if held[0] > self.host.tick]
        fields["command_results"] = self._slots
        self._snapshot = fields

    def _mark_read(self, mod: str, key: str | None) -> None:
        for slot in [slot for slot in self._unread if slot[0] == mod and key in (None, slot[1])]:
            del self._unread[slot]

    def warn_of_unread(self, mod: str | None = None) -> None:
        for owner, key in list(self._unread):
            if mod in (None, owner):
                self._warn_if_unread(owner, key)

    def _warn_if_unread(self, mod: str, key: str) -> None:
        if (mod, key) not in self._unread:
            return
        request, error = self._unread.pop((mod, key))
        replaced_unread = self._slots.get(mod, {}).get(key, {}).get("ok") is False
        if replaced_unread or self.host.tick - request.tick >= _TICKS_TO_READ + self.delay_ticks:
            self.reporter.warn(
                FAILED_RECEIPT_UNREAD,
                f"the mod never read sdk.commands.result({key!r}), and goes on as if that "
                f"request had worked. It failed: {error}",
                request,
            )

    def release(self, mod: str) -> None:
        self.warn_of_unread(mod)
        self._slots = {owner: slots for owner, slots in self._slots.items() if owner != mod}
        self._held = [held for held in self._held if held[1] != mod]

    def change_world(self) -> None:
        self.warn_of_unread()
        self._slots, self._held = {}, []
