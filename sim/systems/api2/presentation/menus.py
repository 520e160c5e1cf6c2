"""The menus that mods add to the pause screen, and clicks on them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from .....base.errors import SkatemodError
from .....game.errors import Refusal
from ....core.commands import Command, Handler
from ....core.host import Host
from .slots import Limit, Slots, SlotSystem

MENUS = Limit("menus", "8 menus per mod maximum", 8)
MAX_SECTION_MENUS = 64
MAX_SECTIONS = 8


class MenuItem(NamedTuple):
    mod: str
    menu: str
    id: str
    label: str
    description: str
    parent: str | None
    enabled: bool
    """False too when an item above it is disabled."""
    leaf: bool


class Menus(SlotSystem):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.menus: Slots[dict[str, Any]] = self.slots(MENUS)

    def handlers(self) -> Mapping[str, Handler]:
        return {"ui_menu": self._set, "ui_remove_menu": self._remove}

    def _set(self, command: Command) -> None:
        key, options = command.fields["key"], command.fields["options"]
        self.menus.check_room(command, key)
        if options["section"] is not None:
            sections = [options["section"]] + [
                menu["section"]
                for mod, other, menu in self.menus
                if menu["section"] is not None and (mod, other) != (command.mod, key)
            ]
            if len(sections) > MAX_SECTION_MENUS or len(set(sections)) > MAX_SECTIONS:
                raise Refusal(
                    f"{MAX_SECTION_MENUS} section menus and {MAX_SECTIONS} custom sections maximum",
                    "all mods count together; use a section that exists, or none",
                )
            self.reporter.usage(command, "menus with a section", len(sections), MAX_SECTION_MENUS)
            self.reporter.usage(command, "menu sections", len(set(sections)), MAX_SECTIONS)
        self.menus.put(command, key, options)

    def _remove(self, command: Command) -> None:
        self.menus.remove(command.mod, command.fields["key"])

    def items(self, mod: str | None = None) -> list[MenuItem]:
        """Every item of `mod`, or of all mods, each before its children."""
        return [
            item
            for owner, key, menu in sorted(self.menus, key=lambda slot: slot[:2])
            if mod in (None, owner)
            for item in _walk(owner, key, menu["items"], None)
        ]

    def clickable(self, mod: str | None = None) -> list[MenuItem]:
        return [item for item in self.items(mod) if item.leaf and item.enabled]

    def click(self, mod: str | None, menu: str, item: str) -> None:
        """Send `menu_action`. Without `mod`, the item must belong to exactly one mod."""
        found = [each for each in self.items(mod) if (each.menu, each.id) == (menu, item)]
        if not found:
            problem = "does not exist"
        elif len(found) > 1:
            problem = f"is in several mods: {', '.join(each.mod for each in found)}"
        elif not found[0].leaf:
            problem = "only opens a submenu"
        elif not found[0].enabled:
            problem = "is disabled"
        else:
            self.host.send_event("menu_action", to=found[0].mod, menu=menu, item=item)
            return
        choices = ", ".join(f"{each.menu}/{each.id}" for each in self.clickable(mod))
        raise SkatemodError(
            f"cannot click {menu}/{item}: it {problem}",
            f"these can be clicked now: {choices}"
            if choices
            else "nothing can be clicked now; if the mod makes its menu later, click later",
        )

    def describe(self, mod: str) -> dict[str, Any]:
        menus = {
            key: {"title": menu["title"], "section": menu["section"], "items": {}}
            for key, menu in sorted(self.menus.of(mod).items())
        }
        for item in self.items(mod):
            menus[item.menu]["items"][item.id] = {
                "label": item.label,
                "description": item.description,
                "parent": item.parent,
                "enabled": item.enabled,
            }
        return {"menus": menus}


def _walk(
    mod: str, menu: str, entries: Iterable[dict[str, Any]], parent: MenuItem | None
) -> Iterator[MenuItem]:
    for entry in entries:
        item = MenuItem(
            mod,
            menu,
            entry["id"],
            entry["label"],
            entry["description"],
            parent=parent.id if parent else None,
            enabled=entry["enabled"] and (parent is None or parent.enabled),
            leaf=not entry["children"],
        )
        yield item
        yield from _walk(mod, menu, entry["children"], item)
