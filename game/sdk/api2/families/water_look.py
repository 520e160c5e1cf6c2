"""How water looks, and how props float in it."""

from ...common import BOOLEAN, FRACTION, RGB
from ...family import Family
from ...spec.lists import Vector
from ...spec.scalars import Number
from ...spec.tables import Field, Table
from ...wrappers import command, forwards
from ..values import optional

_PATCH = Table(
    "WaterLook",
    *optional(
        "enabled third_wave body_calming seamless_clock flowing_water fountain_water prop_water",
        BOOLEAN,
        "Turns that effect on or off.",
    ),
    *optional("fountain_waves prop_bob_height", FRACTION, "The height of that motion."),
    *optional("fountain_colour", RGB, "Red, green and blue."),
    *optional("shallow_splash cascade_foam fountain_reflection", Number(0, 2), "Its strength."),
    *optional("wave_rate scroll_rate", Number(0, 4), "Its speed, as a factor."),
    *optional("reflection_tint", Vector(Number(0, 4)), "Multiplies the reflection's colours."),
    *optional("reflection_blur cascade_rate fountain_ripple", Number(0, 8), "Its strength."),
    *optional("prop_water_drag prop_water_spin_drag", Number(0, 20), "Slows a prop in water."),
    *optional("prop_fade_depth", Number(0, 20), "The depth at which a prop has faded out."),
    *optional("ripple_scale flowing_ripple_scale", Number(0.1, 16), "The size of the ripples."),
    *optional("ocean_swell", Number(0, 0.3), "The strength of the swell."),
    *optional("ocean_swell_length", Number(1, 400), "Its wavelength."),
    *optional("ocean_swell_speed", Number(0, 40), "Its speed."),
    *optional("fountain_tile", Number(0.5, 100), "The size of a fountain's pattern."),
    *optional("water_density", Number(100, 5000), "In kg/m³."),
    *optional("prop_deep_float_density", Number(10, 5000), "Of a prop that floats low."),
    *optional("prop_heavy_density", Number(10, 20_000), "Of a prop that sinks."),
    *optional("prop_bob_period", Number(0.5, 30), "In seconds."),
    *optional("prop_settle_speed", Number(0, 5), "Below this speed a floating prop settles."),
)
_WATER_LOOK = command(
    "water_look",
    "Changes how water looks. One mod at a time can.",
    Field("patch", _PATCH, "What to change; nil restores the player's look.", None),
)

FAMILY = Family(
    commands=(_WATER_LOOK,),
    functions=(forwards("graphics.water_look", _WATER_LOOK),),
    constants={"capabilities.water_look": 1},
)
