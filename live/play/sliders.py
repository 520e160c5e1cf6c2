"""The vehicle numbers that were changed by a slider and are not saved yet."""

from typing import NamedTuple

from ...base.errors import SkatemodError
from ...game.formats.vehicle_numbers import with_number
from ...project.build import update_mod
from ...project.mod import Mod
from ...project.writing import read_files


class Slider(NamedTuple):
    """Names one number of one vehicle definition."""

    mod: str
    file: str
    field: str


class UnsavedNumbers:
    """Each slider's latest value, or its last good one if the game would refuse that."""

    def __init__(self) -> None:
        self.values: dict[Slider, float] = {}
        self._accepted: dict[Slider, float] = {}

    def note_result(self, slider: Slider, value: float, *, accepted: bool) -> None:
        if slider not in self.values:
            return  # it was saved while the change waited for its tick
        if accepted:
            self._accepted[slider] = value
        elif slider in self._accepted:
            self.values[slider] = self._accepted[slider]
        else:
            del self.values[slider]

    def save(self, mod: Mod, file: str) -> None:
        """Write one definition's numbers into its file, as it is on disk now."""
        sliders = [slider for slider in self.values if slider[:2] == (mod.manifest.id, file)]
        if not sliders or file not in mod.vehicle_definitions():
            raise SkatemodError(f"there is nothing to save in {file}")
        if not mod.path.is_dir():
            raise SkatemodError(f"{file} is in a ZIP", "unpack the mod, and play its folder")
        seen = read_files(mod.path, [file])
        data = seen.get(file, b"")
        for slider in sliders:
            data = with_number(data, slider.field, self.values[slider], mod.build, file)
        update_mod(mod, {file: data}, seen)
        for slider in sliders:
            del self.values[slider]
            self._accepted.pop(slider, None)
