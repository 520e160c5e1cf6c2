"""The riders' poses of the templates, which are kept as files so that `new` needs no SciPy.

Run `python tools/template_poses.py` after changing the figure, its poses or a template's seat.
"""

from pathlib import Path

from skatemod.game.builds import API2
from skatemod.game.formats.vehicle import parse_vehicle
from skatemod.importers.rider.figure import POSES, seated_poses
from skatemod.templates.assets import bike, car

_CONTROLS = {"bike": ((0.32, 0.2, 0.44), (0.22, -0.52, 0.17)), "car": ((0.15, 0.28, 0.32), None)}
"""The left wrist and the left ankle, from the seat."""


def pose_files() -> dict[str, bytes]:
    definitions = {"bike": bike.DEFINITION.read_bytes(), "car": car.files()["vehicle.json"]}
    files = {}
    for template, data in definitions.items():
        definition = parse_vehicle(data, API2)
        poses = seated_poses(definition, list(definition.animations.slots()), *_CONTROLS[template])
        files[f"templates/files/{template}/{POSES}"] = poses
    return files


if __name__ == "__main__":
    for name, content in pose_files().items():
        (Path(__file__).resolve().parents[1] / name).write_bytes(content)
