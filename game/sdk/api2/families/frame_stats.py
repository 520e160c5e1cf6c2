"""`sdk.snapshot.frame`: how long the game's frames take."""

from ...common import BOOLEAN, INTEGER, NUMBER
from ...family import Family
from ...spec.base import Spec
from ...spec.tables import Field, Table

WINDOW_SECONDS = 5.0
FRAME_STATS = Table(
    "FrameStats",
    Field("frame", INTEGER, "Counts drawn frames."),
    Field("ms", NUMBER, "How long the last frame took."),
    Field("main_ms", NUMBER, "The main thread's share of that."),
    Field("fixed_ms", NUMBER, "The fixed ticks' share of that."),
    Field("fixed_steps", INTEGER, "How many fixed ticks it ran."),
    Field("hitch", BOOLEAN, "It took over twice the median of the last 120."),
    Field("window_s", NUMBER, "The seconds that the figures below cover."),
    Field("frames", INTEGER, "The frames in that time."),
    Field("hitches", INTEGER, "The hitches among them."),
    Field("fps", NUMBER, "Frames per second."),
    Field("mean_ms", NUMBER, "The mean frame time."),
    Field("median_ms", NUMBER, "The median frame time."),
    Field("low_1_ms", NUMBER, "The time of the slowest 1%."),
    Field("low_01_ms", NUMBER, "The time of the slowest 0.1%."),
    Field("worst_ms", NUMBER, "The longest frame time."),
)
_ZERO: dict[Spec, float] = {INTEGER: 0, NUMBER: 0.0, BOOLEAN: False}
_NO_FRAMES = {name: _ZERO[field.spec] for name, field in FRAME_STATS.fields.items()}

FAMILY = Family(
    extensions=(Table("Snapshot", Field("frame", FRAME_STATS, "Frame times.")),),
    first_snapshot={"frame": {**_NO_FRAMES, "window_s": WINDOW_SECONDS}},
)
