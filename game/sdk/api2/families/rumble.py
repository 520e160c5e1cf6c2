"""Controller rumble."""

from ...common import FRACTION
from ...family import Family
from ...spec.scalars import Integer, Number
from ...spec.tables import Field
from ...wrappers import command, flattened, forwards, queues
from ..values import optional

_PAD = Integer(0, 3, bits=8)
_RUMBLE = command(
    "input_rumble",
    "Runs a controller's motors, replacing what the mod had on that channel.",
    *optional("pad", _PAD, "The controller's slot; else the active one."),
    Field("channel", Integer(0, 1023, bits=32), "One of the mod's own channels.", 0),
    Field("low", FRACTION, "The strength of the slow motor."),
    Field("high", FRACTION, "The strength of the fast motor."),
    Field("rate", Number(0, 600), "How fast it fades each second; 0 holds it.", 0),
    leaves_state=False,
)
_STOP = command(
    "input_stop_rumble",
    "Stops the mod's rumble.",
    *optional("pad", _PAD, "The controller's slot; nil for all."),
    clears=True,
)
_OPTIONS = _RUMBLE.table.changed(low={"default": 0}, high={"default": 0})

FAMILY = Family(
    commands=(_RUMBLE, _STOP),
    functions=(
        queues("input.rumble", _RUMBLE, flattened(_RUMBLE, "options", "Rumble", _OPTIONS)),
        forwards("input.stop_rumble", _STOP),
    ),
    constants={"capabilities.input_rumble": 1},
)
