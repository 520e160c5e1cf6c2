"""What a driver asks of a vehicle."""

from typing import NamedTuple


class Controls(NamedTuple):
    throttle: float = 0.0
    steering: float = 0.0
    """Positive is left."""
    brake: float = 0.0
    handbrake: bool = False
    pitch: float = 0.0
    """Positive is nose down. Only the builds with the later tyres have it."""


RELEASED = Controls()
PARKING_BRAKE = Controls(brake=0.2)
FULL_BRAKE = Controls(brake=1.0)
