"""`skatemod doctor`."""

from ..reports.terminal import print_json
from .options import Format, FormatOption, finish


def doctor(output: FormatOption = Format.TEXT) -> None:
    """Show the linked game and which parts of skatemod work here, with what to do if not."""
    from ..reports.text.doctor import health_json, print_health
    from ..sim.doctor import examine

    health = examine()
    if output is Format.JSON:
        print_json(health.ok, health_json(health))
    else:
        print_health(health)
    finish(health.ok)
