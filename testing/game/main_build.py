"""The methods of a test's game for what `api2-main` adds, other than audio."""

from collections.abc import Callable, Mapping
from typing import Annotated, Literal, TypeVar

from msgspec import Meta

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean
from ...game.builds import builds_of
from ...game.sdk.api2.families.controllers import CONTROLLER_FAMILIES, SLOTS
from ...game.sdk.api2.families.frame_stats import FRAME_STATS
from ...sim.core.system import System
from ...sim.maps.game_map import TriggerVolume
from ...sim.systems.api2.families.controllers import Controllers, typical_controller
from ...sim.systems.api2.families.frame_stats import FrameStats
from ...sim.systems.api2.families.retail_menus import RetailMenus
from ...sim.systems.api2.families.session_marker import SessionMarker
from ...sim.systems.api2.families.triggers import Triggers
from ..failures import GameFailure
from .view import Coordinate, Record, View

_System = TypeVar("_System", bound=System)
Slot = Annotated[int, Meta(ge=0, lt=SLOTS)]
Size = Annotated[float, Meta(ge=0, le=1e5)]


def family_system(view: View, kind: type[_System]) -> _System:
    """A later build's system, or an error that names the build which the test needs."""
    build, family = view._game.build, kind.family or ""
    if not build.has(family):
        first = next(each for each in builds_of(2) if each.has(family))
        raise SkatemodError(
            f"{build.name} has no {family.replace('_', ' ')}",
            f'set game = "{first.name}" in the skatemod.toml of an API 2 mod',
        )
    return view._game.system(kind)


class MainBuild(View):
    """Triggers, controllers and the retail menus"""

    def trigger(self, key: str) -> Record | None:
        """One of the mod's trigger volumes, as `sdk.triggers.get` gives it."""
        return family_system(self, Triggers).describe(self._mod).get("triggers", {}).get(key)

    def add_map_trigger(
        self,
        id: str,
        center: tuple[Coordinate, Coordinate, Coordinate],
        half_extents: tuple[Size, Size, Size],
        *,
        name: str | None = None,
    ) -> None:
        """Give the map a trigger volume, as a retail map has. It lasts until the map changes."""
        triggers = family_system(self, Triggers)
        if any(volume.id == id for volume in triggers.volumes):
            raise SkatemodError(f"a trigger volume already has the id {id!r}", "choose another")
        triggers.map_volumes.append(TriggerVolume(id, name or id, center, half_extents))
        triggers.list_volumes()
        self._run_one_tick()

    def connect_controller(self, family: str = "xbox360", *, slot: Slot = 0) -> None:
        """Plug in a typical controller of a family, such as `playstation5` or `switch_pro`."""
        if family not in CONTROLLER_FAMILIES:
            help = did_you_mean(family, CONTROLLER_FAMILIES)
            raise SkatemodError(f"{family!r} is no family of controllers", help)
        family_system(self, Controllers).plug(slot, typical_controller(family))
        self._run_one_tick()

    def disconnect_controller(self, slot: Slot = 0) -> None:
        """Unplug the controller in a slot."""
        family_system(self, Controllers).plug(slot, None)
        self._run_one_tick()

    def set_camera_angle(self, angle: Literal["low", "high"]) -> None:
        """Change the player's own Camera Angle setting."""
        family_system(self, RetailMenus).set_camera_angle(angle)
        self._run_one_tick()

    def set_frame_stats(self, figures: Mapping[str, bool | int | float]) -> None:
        """Show these fields in `sdk.snapshot.frame` from now on. `{}` ends that."""
        for name in figures.keys() - FRAME_STATS.fields.keys():
            help = did_you_mean(name, FRAME_STATS.fields)
            raise SkatemodError(f"sdk.snapshot.frame has no field {name!r}", help)
        family_system(self, FrameStats).stage(dict(figures))
        self._run_one_tick()

    def session_marker(self, action: Literal["opened", "placed", "refused", "returned"]) -> None:
        """Use the session marker. `returned` takes the player to where it was `placed`."""
        family_system(self, SessionMarker).use(action)
        self._run_one_tick()

    def menu_entry(self, id: str) -> Record | None:
        """A retail menu entry that the mod touched: its options, `value`, `visible`, `enabled`."""
        return family_system(self, RetailMenus).describe(self._mod).get("menu_entries", {}).get(id)

    def select_entry(self, id: str, *, entry: str | None = None, confirm: bool = True) -> None:
        """Choose a retail menu entry, answering any question with `confirm`. Fails if disabled."""
        self._use_menus(RetailMenus.select, id, entry, confirm)

    def highlight_entry(self, id: str, *, entry: str | None = None) -> None:
        """Move onto a retail menu entry. `entry` is its kind, if several have the id."""
        self._use_menus(RetailMenus.highlight, id, entry)

    def set_entry(self, id: str, value: bool | int | float) -> None:
        """Change a row of Game Settings, as the player. Fails if it is missing or disabled."""
        self._use_menus(RetailMenus.change, id, value)

    def set_menu_mode(self, mode: str, facts: Mapping[str, float] | None = None) -> None:
        """Set the game mode, such as `Career`, and the facts that the menus' conditions read."""
        menus = family_system(self, RetailMenus)
        menus.registry.mode, menus.registry.facts = mode, dict(facts or {})
        menus.publish()
        self._run_one_tick()

    def _use_menus(self, action: Callable[..., None], *arguments: object) -> None:
        menus = family_system(self, RetailMenus)
        try:
            action(menus, *arguments)
        except SkatemodError as error:
            raise GameFailure(str(error)) from None
        self._run_one_tick()
