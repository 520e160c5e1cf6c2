"""The open tabs, and what is sent to them."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import json

from ...reports.html.lists import lines
from .server import Tab
from .views import TabView

MAX_UNSEEN_FRAMES = 30
"""A page that is slower than the game gets fewer frames, and not ever later ones."""


@dataclass
class TabState:
    """What a tab plots, and how far behind it is."""

    expressions: tuple[tuple[str, str], ...] = ()
    sent_frames: int = 0
    seen_frames: int = 0
    missed_a_frame: bool = False
    status: str = ""
    """The last that it was sent."""


class Tabs(dict[Tab, TabState]):
    """Each open tab with its state."""

    def views(self, *, with_plots: bool) -> dict[int, TabView]:
        return {
            tab.id: TabView(
                tab.peer,
                state.expressions if with_plots else (),
                state.sent_frames - state.seen_frames < MAX_UNSEEN_FRAMES,
            )
            for tab, state in self.items()
        }

    def send_frames(self, by_tab: Mapping[int, bytes]) -> None:
        for tab, state in self.items():
            state.missed_a_frame = tab.id not in by_tab
            if tab.id in by_tab:
                state.sent_frames += 1
                tab.send(by_tab[tab.id])

    def send_status(self, **fields: object) -> None:
        """Send the status to each tab that has another."""
        status = _text("status", **fields)
        for tab, state in self.items():
            if state.status != status:
                state.status = status
                tab.send(status)

    def notify(self, text: str, tone: str = "") -> None:
        """Show a line on every page for a moment. Any thread can call this."""
        for tab in list(self):
            tab.send(_text("notice", text=lines(text), tone=tone))


def answer(tab: Tab, expression: str, text: str, tone: str = "") -> None:
    """Send the console's answer."""
    tab.send(_text("answer", expression=expression, text=lines(text), tone=tone))


def _text(kind: str, **fields: object) -> str:
    return json.encode({"type": kind, **fields}).decode()
