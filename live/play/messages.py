"""What a page may send. Anything else closes its connection."""

from typing import Annotated

from msgspec import Meta, Struct, json

Name = Annotated[str, Meta(max_length=256)]
Expression = Annotated[str, Meta(min_length=1, max_length=1000)]
Tick = Annotated[int, Meta(ge=0)]
Level = Annotated[float, Meta(ge=-1, le=1)]


class _Message(Struct, tag=str.lower, forbid_unknown_fields=True):
    pass


class Inputs(_Message):
    """The keys and pad inputs that changed. 0 is released."""

    changes: dict[Name, Level]


class Seen(_Message):
    """How many frames the page has taken in since it opened."""

    frames: Tick


class Click(_Message):
    """A click on an item of a mod's menu."""

    mod: Name
    menu: Name
    item: Name


class Set(_Message):
    """A new value for a setting."""

    mod: Name
    key: Name
    value: bool | float | Name


class Tune(_Message):
    """A new value for a number of a vehicle definition, such as `wheels.0.radius`."""

    mod: Name
    file: Name
    field: Name
    value: float


class SaveTuning(_Message):
    """Write the tuned numbers of one definition into its file."""

    mod: Name
    file: Name


class PauseScreen(_Message):
    """Open or close the game's own pause screen, during which frames go on."""

    open: bool


class Run(_Message):
    """Start or stop the clock."""

    running: bool


class Advance(_Message):
    """Run some ticks while the clock is stopped."""

    ticks: Annotated[int, Meta(ge=1, le=60)]


class Rewind(_Message):
    """Go back to the end of an earlier tick, and forget what came after."""

    tick: Tick


class Reload(_Message):
    """Restart the mods, though no file has changed."""


class SaveTest(_Message):
    """Write the session as a test, or with `error` only what leads to the last error."""

    error: bool = False


class Evaluate(_Message):
    """An expression typed into the console."""

    mod: Name
    expression: Expression


class Watch(_Message):
    """The expressions to plot, each with its mod."""

    expressions: Annotated[list[tuple[Name, Expression]], Meta(max_length=8)]


Message = (
    Inputs | Seen | Click | Set | Tune | SaveTuning | PauseScreen | Run | Advance | Rewind
    | Reload | SaveTest | Evaluate | Watch
)  # fmt: skip
read_message = json.Decoder(Message).decode
