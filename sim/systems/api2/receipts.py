"""`commands.request`: a command whose refusal becomes a receipt instead of stopping the mod."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ....game.codes.sim import FAILED_RECEIPT_UNREAD
from ....game.errors import Refusal
from ...core.system import Command, Handler, Roots, System

if TYPE_CHECKING:
    from ...core.game import Game

MAX_SLOTS = 64
# A mod cannot read a receipt before the next tick, and many wait a little longer.
_TICKS_TO_READ = 3


class Receipts(System):
    def __init__(self, game: "Game") -> None:
        super().__init__(game)
        self.delay_ticks = 0
        """Hold receipts back this long, to test a mod against a slow host."""
        self._slots: dict[str, dict[str, dict[str, Any]]] = {}
        self._held: list[tuple[int, str, str, dict[str, Any]]] = []

    def handlers(self) -> Mapping[str, Handler]:
        return {"request": self._request}

    def _request(self, request: Command) -> None:
        game, mod, key = self.game, request.mod, request.fields["key"]
        keys = {*self._slots.get(mod, ()), *(held[2] for held in self._held if held[1] == mod), key}
        if len(keys) > MAX_SLOTS:
            raise Refusal(
                f"{MAX_SLOTS} command result slots per mod maximum",
                f"{key!r} is one too many; reuse request keys, as only a map change frees them",
            )
        game.usage(request, "receipt keys", len(keys), MAX_SLOTS)
        kind, fields = request.fields["command"]
        receipt = {"token": request.fields["token"], "ok": True, "tick": game.roots.get("tick", 0)}
        self._warn_if_unread(mod, key)
        help_text = None
        try:
            value = game.execute(request._replace(kind=kind, fields=fields))
            if kind == "engine_inspect":
                receipt["value"] = value
        except Refusal as refusal:
            receipt.update(ok=False, error=refusal.text)
            game.unread_receipts[mod, key] = (request._replace(tick=game.tick), str(refusal))
            help_text = refusal.help or None
        game.record(
            "receipts",
            mod=mod,
            key=key,
            kind=kind,
            token=receipt["token"],
            ok=receipt["ok"],
            error=receipt.get("error"),
            value=receipt.get("value"),
            help=help_text,
        )
        self._held.append((game.tick + self.delay_ticks, mod, key, receipt))

    def snapshot(self, roots: Roots) -> None:
        if self._held:
            for due, mod, key, receipt in self._held:
                if due <= self.game.tick:
                    self._slots = {**self._slots, mod: {**self._slots.get(mod, {}), key: receipt}}
            self._held = [held for held in self._held if held[0] > self.game.tick]
        roots["command_results"] = self._slots

    def warn_of_unread(self, mod: str | None = None) -> None:
        for owner, key in list(self.game.unread_receipts):
            if mod in (None, owner):
                self._warn_if_unread(owner, key)

    def _warn_if_unread(self, mod: str, key: str) -> None:
        if (mod, key) not in self.game.unread_receipts:
            return
        request, error = self.game.unread_receipts.pop((mod, key))
        replaced_unread = self._slots.get(mod, {}).get(key, {}).get("ok") is False
        if replaced_unread or self.game.tick - request.tick >= _TICKS_TO_READ + self.delay_ticks:
            self.game.warn(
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
