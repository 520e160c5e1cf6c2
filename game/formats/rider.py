"""Clip files: a vehicle's rider.json, and the files of `sdk.animation.replace`."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any

from ...base.hints import did_you_mean, listing, quote
from ...base.source import Source, Span
from ...base.units import MIB
from ..builds import API1, Build
from ..codes import rider as codes
from ..codes.json_text import WRONG_TYPE
from ..limits import ANIMATION_BYTES
from ..package.files import PackageFiles
from ..rider.bones import BONES, MIXAMO_BONES, REPLACEABLE_CLIPS, mixamo_name
from ..schema.document import Document, JsonShape, Place, Schema, name_of
from ..schema.jsontext import JsonNode
from ..schema.records import JsonRecord, described
from ..schema.shapes import Entries, Items, JsonInteger, JsonNumber, JsonText

if TYPE_CHECKING:
    import numpy as np

MATRIX_SIZE = 16
MAX_CLIPS = 32
MAX_FRAMES = 3600
_FRAME_START = re.compile(r"\[\s*+\[")
_FRAME_END = re.compile(r"\]\s*+\]")
_MAX_DECLINED = 20


class _FramePacker:
    """A fast reader for well-formed frames. Anything else goes to the slower, explaining parser."""

    def __init__(self) -> None:
        import msgspec

        size = msgspec.Meta(min_length=MATRIX_SIZE, max_length=MATRIX_SIZE)
        self._decode = msgspec.json.Decoder(list[Annotated[list[float], size]]).decode
        self._declined = 0

    def __call__(self, text: str, start: int) -> tuple[array, int] | None:
        if self._declined > _MAX_DECLINED or not _FRAME_START.match(text, start):
            return None
        try:
            if end := _FRAME_END.search(text, start, start + MIB):
                numbers = array("f")
                for matrix in self._decode(text[start : end.end()]):
                    numbers.fromlist(matrix)
                return numbers, end.end()
        except ValueError:
            pass
        self._declined += 1
        return None


def _misshapen(frame: JsonNode) -> tuple[int, str, str] | None:
    """The first item of a frame that is not a flat list of 16, what it is, and the help."""
    for index, matrix in enumerate(frame.value if frame.kind == "array" and frame.closed else ()):
        if matrix.kind == "number":
            return index, "is a number, not a matrix", "give each bone its own list of 16 numbers"
        if matrix.kind != "array":
            continue
        if matrix.value and matrix.value[0].kind == "array":
            return (
                index,
                "is a list of lists",
                "flatten each matrix to 16 numbers, column by column",
            )
        if (size := len(matrix.value)) != MATRIX_SIZE:
            help = "write every matrix in full: four columns of four numbers"
            return index, f"needs exactly {MATRIX_SIZE} numbers but has {size:,}", help
    return None


class _Frame(JsonShape):
    """One matrix for each bone, read as one flat array."""

    matrices = Items(Items(JsonNumber(), "numbers", MATRIX_SIZE, MATRIX_SIZE), "matrices")

    def read(self, node: JsonNode, place: Place, document: Document) -> array:
        if node.kind == "packed":
            return node.value
        if misshapen := _misshapen(node):
            index, complaint, help = misshapen
            # An exporter makes this mistake in every matrix, and once a file is enough to say so.
            if all(problem.help != help for problem in document.problems[-100:]):
                message = f"{name_of((*place, index))} {complaint}"
                document.report(WRONG_TYPE, document.span_of(node.value[index]), message, help)
            document.mark_invalid(place)
            return self.blank()
        return array("f", chain.from_iterable(self.matrices.read(node, place, document)))

    def schema(self, build: Build) -> Schema:
        return self.matrices.schema(build)

    def blank(self) -> array:
        return array("f")


@dataclass(frozen=True, kw_only=True)
class _StoredClip:
    fps: float = described(JsonNumber(1, 120), "Frames a second.")
    frames: tuple[array, ...] = described(
        Items(_Frame(), "frames", 1, MAX_FRAMES),
        "For each frame and bone, a column-major 4×4 matrix from the seat, in metres.",
    )


@dataclass(frozen=True, kw_only=True)
class ClipFile:
    version: int = described(JsonInteger(only=1), "Always 1.")
    bone_names: tuple[str, ...] = described(
        Items(JsonText(), "names"), "The game's bones, in order."
    )
    clips: dict[str, _StoredClip] = described(
        Entries(JsonRecord(_StoredClip), "clips", MAX_CLIPS), "The clips, by name."
    )


CLIP_FILE = JsonRecord(ClipFile)
ClipDocument = Document[ClipFile]


@dataclass(frozen=True, eq=False)
class Clip:
    """One animation. `frames` has the shape (frames, bones, 16), with column-major matrices."""

    fps: float
    frames: "np.ndarray"

    @property
    def duration(self) -> float:
        return len(self.frames) / self.fps


def read_clips(
    data: bytes, file: str, bones: Sequence[str] | None = None, replacement: bool = False
) -> ClipDocument:
    """Read a rider's clips, or with `replacement` those that take the place of stock clips."""
    bones = tuple(bones or BONES)
    packers: dict[str, Any] = {"frames": _FramePacker()}
    document = ClipDocument(Source.decode(file, data), CLIP_FILE, API1, packers)
    if document.is_valid("bone_names") and document.value.bone_names != bones:
        _explain_bones(document, bones)
    # A file with many more clips than allowed is refused already.
    for name in islice(document.value.clips, 2 * MAX_CLIPS):
        if replacement and name not in REPLACEABLE_CLIPS:
            help = did_you_mean(name, REPLACEABLE_CLIPS, f"use {listing(REPLACEABLE_CLIPS)}")
            message = f"{quote(name)} is not a stock clip that a mod can replace"
            document.report(
                codes.CLIP_NOT_REPLACEABLE, document.key_span("clips", name), message, help
            )
        _check_frames(document, name, len(bones), replacement)
    return document


def clips_of(document: ClipDocument) -> dict[str, Clip]:
    """The clips of a file. Raises the first reason why the game refuses it, if there is one."""
    file = document.accepted()
    shape = (-1, len(file.bone_names), MATRIX_SIZE)
    return {
        name: Clip(clip.fps, _matrices(clip.frames).reshape(shape))
        for name, clip in file.clips.items()
    }


def load_animation(
    files: PackageFiles, path: str, bones: Sequence[str] | None = None
) -> dict[str, Clip]:
    """The clips of a file given to `sdk.animation.replace`."""
    return clips_of(read_clips(files.read(path, ANIMATION_BYTES), path, bones, replacement=True))


def _matrices(frames: Sequence[array]) -> "np.ndarray":
    import numpy as np

    return np.frombuffer(b"".join(frames), np.float32).reshape(-1, MATRIX_SIZE)


def _explain_bones(document: ClipDocument, bones: tuple[str, ...]) -> None:
    names = document.value.bone_names
    pairs = enumerate(zip(names, bones, strict=False))
    index = next((n for n, (name, bone) in pairs if name != bone), min(len(names), len(bones)))
    span = document.span("bone_names", index)
    foreign = [name for name in names if name not in bones]
    only_case = [name.upper() for name in names] == [bone.upper() for bone in bones]
    mixamo = [name for name in foreign if name not in BONES and mixamo_name(name) in MIXAMO_BONES]
    if not only_case and (len(mixamo) > 10 or any("mixamo" in name.lower() for name in foreign)):
        message = f"the bones have Mixamo names, such as {quote((mixamo or foreign)[0])}"
        help = "retarget with `skatemod import-rider`: the bones' axes differ too, not only names"
        document.report(codes.RIDER_MIXAMO_NAMES, span, message, help)
    elif sorted(names) == sorted(bones):
        message = f"the bones are in the wrong order: {quote(names[index])} is number {index}"
        help = f"put `{bones[index]}` there, and reorder each frame's matrices in the same way"
        document.report(codes.RIDER_BONE_ORDER, span, message, help)
    else:
        missing = [bone for bone in bones if bone not in names]
        message = "bone_names is not the game's list"
        if len(names) != len(bones):
            message += f": it has {len(names)} names for {len(bones)} bones"
        if only_case:
            message = f"{quote(names[index])} must be written `{bones[index]}`: letter case counts"
        else:
            lists = {"unknown": foreign, "missing": missing}
            message += "".join(
                f"; {how}: {listing(some, 4)}" for how, some in lists.items() if some
            )
        help = "use the game's list; if your game has another, put it in [rider] of skatemod.toml"
        document.report(codes.RIDER_BONE_NAMES, span, message, help)


def _check_frames(document: ClipDocument, name: str, bones: int, replacement: bool) -> None:
    from ..rider.matrices import matrix_faults

    place = ("clips", name, "frames")
    frames = document.value.clips[name].frames
    usable = [n for n in range(len(frames)) if document.is_valid(*place, n)]
    # Frames that follow a wrong bone list are not a second mistake.
    counts = {bones, len(document.value.bone_names) or bones}
    if wrong := [n for n in usable if len(frames[n]) // MATRIX_SIZE not in counts]:
        count = len(frames[wrong[0]]) // MATRIX_SIZE
        message = f"{name_of((*place, wrong[0]))} has {count} matrices for {bones} bones"
        help = "give every frame one matrix for each bone"
        span = document.span(*place, wrong[0])
        document.report(codes.RIDER_FRAME_SIZE, span, message + _others(len(wrong), "frames"), help)
    for fault in matrix_faults(_matrices([frames[n] for n in usable]), not replacement):
        bone = fault.first
        for frame in usable:
            if bone < len(frames[frame]) // MATRIX_SIZE:
                names = document.value.bone_names
                label = quote(names[bone]) if bone < len(names) else f"bone {bone}"
                message = f"the matrix of {label} in frame {frame} of {quote(name)} {fault.what}"
                message += _others(fault.total, "matrices")
                span = _matrix_span(document, (*place, frame), bone)
                document.report(fault.code, span, message, fault.help)
                break
            bone -= len(frames[frame]) // MATRIX_SIZE


def _others(count: int, nouns: str) -> str:
    return f" ({count:,} such {nouns} in this clip)" if count > 1 else ""


def _matrix_span(document: ClipDocument, frame: Place, bone: int) -> Span:
    node = document.node(*frame)
    if node is None or node.kind != "packed":
        return document.span(*frame, bone)
    matrices = re.compile(r"\[[^\]]*\]").finditer(document.source.text, node.start + 1, node.end)
    return document.source.span(*next(islice(matrices, bone, None)).span())
