"""The Lua that places an imported prop."""

from textwrap import fill

from ...base.geometry.transforms import Array

_PLACE = """
---Puts the prop down, standing on `position`. `sdk.physics.remove(key)` takes it away again.
---@param key string
---@param position number[]
---@param heading? number radians; at 0 the prop's front faces +Z
local function place_{name}(key, position, heading)
  sdk.physics.spawn(key, {{
    body_type = "static",
    shape = {{ type = "compound", hulls = {name}_hulls }},
    position = position,
    heading = heading or 0,
    friction = 1,
  }})
  sdk.graphics.mesh(key, {{ path = "{model}", body = key }})
end
"""


def placing_script(name: str, model: str, hulls: list[Array], *, module: bool) -> str:
    """A module that returns the function, or the same lines to paste into a mod's one file."""
    head = "-- Written by `skatemod import-prop`. These are the convex parts of the collider.\n"
    table = f"local {name}_hulls = {{\n{''.join(map(_hull, hulls))}}}\n"
    ending = f"\nreturn place_{name}\n" if module else ""
    return head + table + _PLACE.format(name=name, model=model) + ending


def _hull(points: Array) -> str:
    listed = " ".join(f"{{{x:g},{y:g},{z:g}}}," for x, y, z in points.tolist())
    return fill(f"{{ {listed[:-1]} }},", 100, initial_indent="  ", subsequent_indent="    ") + "\n"
