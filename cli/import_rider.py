"""`skatemod import-rider`."""

from pathlib import Path
from typing import Annotated

import typer

from ..base.errors import SkatemodError
from ..base.geometry.vectors import Vec3
from ..importers.rider.choices import Anchor, ClipEdit, Hold
from ..reports.terminal import console, print_json
from .options import Format, FormatOption, GameOption, finish, option

_SOURCE, _LAYER, _COCKPIT = "The animation", "Over another clip", "Hands and feet"
_USAGE = "write `skatemod import-rider ANIMATION MOD`, or `skatemod import-rider --seated MOD`"


def import_rider(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[ANIMATION] MOD",
            help="A GLB, glTF or FBX file, and the mod's folder, by default this one.",
        ),
    ] = None,
    seated: Annotated[
        bool,
        option("--seated", None, "Make drive, steer, enter and exit clips from no animation."),
    ] = False,
    clip: Annotated[
        str | None, option("--clip", "SLOT", "The slot to fill, such as enter. Default: drive.")
    ] = None,
    name: Annotated[
        str | None, option("--name", "NAME", "The clip's name. Default: the slot's.")
    ] = None,
    reference: Annotated[
        Path | None,
        option(
            "--reference", "FILE", "API 1: the game's skater.glb. Without it, clips are previews."
        ),
    ] = None,
    figure: Annotated[
        Path | None,
        option("--figure", "FILE", "API 2: a humanoid GLB to show as the rider. Default: our own."),
    ] = None,
    fps: Annotated[float, option("--fps", "N", "Frames a second.")] = 30,
    vehicle: Annotated[
        str | None, option("--vehicle", "FILE", "The definition, if the mod has several.")
    ] = None,
    force: Annotated[bool, option("--force", None, "Replace clips and slots that exist.")] = False,
    take: Annotated[
        str | None, option("--take", "NAME", "Which of the file's animations.", _SOURCE)
    ] = None,
    bone: Annotated[
        list[str] | None,
        option(
            "--bone", "BONE=NODE", "The node for one of the skater's bones. Repeatable.", _SOURCE
        ),
    ] = None,
    start: Annotated[
        str | None, option("--start", "TIME", "Trim the start: seconds, or a marker.", _SOURCE)
    ] = None,
    end: Annotated[
        str | None, option("--end", "TIME", "Trim the end: seconds, or a marker.", _SOURCE)
    ] = None,
    marker: Annotated[
        list[str] | None,
        option("--marker", "NAME=SECONDS", "A marker that the file lacks. Repeatable.", _SOURCE),
    ] = None,
    anchor: Annotated[
        Anchor | None,
        option(
            "--anchor",
            None,
            "When the hips are on the seat. Default: end for enter, start for exit, else mean.",
            _SOURCE,
        ),
    ] = None,
    turn: Annotated[
        float, option("--turn", "DEGREES", "Turn the animation to the left.", _SOURCE)
    ] = 0,
    over: Annotated[
        str | None,
        option("--over", "CLIP", "The clip beneath. Default: drive's, else a seated pose.", _LAYER),
    ] = None,
    blend_in: Annotated[
        float, option("--blend-in", "SECONDS", "Start from the clip beneath.", _LAYER)
    ] = 0,
    blend_out: Annotated[
        float, option("--blend-out", "SECONDS", "End in the clip beneath.", _LAYER)
    ] = 0,
    weight: Annotated[
        float, option("--weight", "0..1", "How much of the animation shows.", _LAYER)
    ] = 1,
    mask: Annotated[
        list[str] | None,
        option(
            "--mask",
            "BONE",
            "Animate only this bone and those below it, or upper, arms or legs. Repeatable.",
            _LAYER,
        ),
    ] = None,
    additive: Annotated[
        bool, option("--additive", None, "Add its change from its first frame.", _LAYER)
    ] = False,
    ik: Annotated[
        Hold | None,
        option("--ik", None, "Keep hands on the grips and feet on the pedals.", _COCKPIT),
    ] = None,
    grips: Annotated[
        str | None,
        option("--grips", "X,Y,Z", "The left wrist, in metres from the seat.", _COCKPIT),
    ] = None,
    pedals: Annotated[
        str | None,
        option("--pedals", "X,Y,Z", "The left ankle, in metres from the seat.", _COCKPIT),
    ] = None,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Turn a skinned animation into a rider's clip, or make a kart's clips from none."""
    from ..importers.rider import run
    from ..reports.text.import_rider import print_rider_import, rider_json

    animation, mod = _sources(paths or [], seated)
    markers = _pairs("--marker", "NAME=SECONDS", marker)
    edit = ClipEdit(
        take=take,
        bone=_pairs("--bone", "BONE=NODE", bone),
        start=start,
        end=end,
        marker={key: _numbers("--marker", "NAME=1.5", text, 1)[0] for key, text in markers.items()},
        anchor=anchor,
        turn=turn,
        over=over,
        blend_in=blend_in,
        blend_out=blend_out,
        weight=weight,
        mask=tuple(part for text in mask or () for part in text.split(",")),
        additive=additive,
        ik=ik,
    )
    result = run.import_rider(
        animation,
        mod,
        slot=clip,
        name=name,
        reference=reference,
        edit=edit,
        grips=_point("--grips", grips),
        pedals=_point("--pedals", pedals),
        fps=fps,
        vehicle=vehicle,
        game=game,
        force=force,
        figure=figure,
    )
    if output is Format.JSON:
        print_json(result.check.ok(), rider_json(result))
    else:
        print_rider_import(console(), result)
    finish(result.check.ok())


def _sources(paths: list[Path], seated: bool) -> tuple[Path | None, Path]:
    match seated, paths:
        case True, []:
            return None, Path()
        case True, [mod]:
            return None, mod
        case False, [animation] if not animation.is_dir():
            return animation, Path()
        case False, [animation, mod]:
            return animation, mod
    fault = "--seated takes no animation" if seated else "give one animation and one mod"
    raise SkatemodError(fault, _USAGE)


def _pairs(flag: str, form: str, texts: list[str] | None) -> dict[str, str]:
    pairs = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        if not equals:
            raise SkatemodError(f"cannot read {flag} {text}", f"write {flag} {form}")
        pairs[key] = value
    return pairs


def _numbers(flag: str, example: str, text: str, count: int) -> list[float]:
    try:
        numbers = [float(part) for part in text.replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != count:
        raise SkatemodError(f"cannot read {flag} {text}", f"write it like {flag} {example}")
    return numbers


def _point(flag: str, text: str | None) -> Vec3 | None:
    if text is None:
        return None
    x, y, z = _numbers(flag, "0.16,0.26,0.32", text, 3)
    return x, y, z
