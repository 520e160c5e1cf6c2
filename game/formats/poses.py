"""A `.poses.json` file: the clips that `skatemod.vehicle` plays on a rider's figure.

The format is skatemod's own. A frame is one string of whole numbers, seven for each node: an offset
and a rotation from the node's rest pose, in ten-thousandths. The game never reads it.
"""

import re
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ...base.geometry.vectors import Vec3
from ...base.hints import quote
from ...base.source import Span
from ..codes.rider import POSES_INVALID
from ..limits import TEXT_BYTES
from ..package.files import PackageFiles
from ..problems import FileRefusal, Problem

SUFFIX = ".poses.json"
UNIT = 10_000
NUMBERS_PER_NODE = 7
MAX_NODES = 32
"""Each takes a command in every tick in which it moves."""
_FRAME = re.compile(r"-?[0-9]{1,9}(?: +-?[0-9]{1,9})*")


class PoseClip(Struct, forbid_unknown_fields=True):
    fps: Annotated[float, Meta(ge=1, le=120)]
    frames: Annotated[list[str], Meta(min_length=1)]


class PoseFile(Struct, forbid_unknown_fields=True, kw_only=True):
    version: Literal[1]
    model: Annotated[str, Meta(pattern=r"\.glb$")]
    scale: Annotated[float, Meta(gt=0, le=100)]
    """Metres in one unit of the model."""
    nodes: Annotated[list[str], Meta(min_length=1, max_length=MAX_NODES)]
    bones: list[str] = []
    """The skater's bone that each node stands for, so that `import-rider` can add clips."""
    grips: Vec3 | None = None
    pedals: Vec3 | None = None
    fitted: str | None = None
    """A checksum of the clips, if they were generated and may be generated again."""
    clips: dict[str, PoseClip]


def is_pose_file(path: str | None) -> bool:
    return path is not None and path.endswith(SUFFIX)


def load_poses(files: PackageFiles, path: str) -> PoseFile:
    return parse_poses(files.read_text(path, TEXT_BYTES), path)


def parse_poses(text: str, path: str) -> PoseFile:
    def refusal(message: str) -> FileRefusal:
        help = "correct it, or delete it and run `skatemod import-rider --seated`"
        return FileRefusal(Problem(POSES_INVALID, Span(path), message, help))

    try:
        poses = msgspec.json.decode(text, type=PoseFile)
    except (msgspec.DecodeError, RecursionError) as fault:
        raise refusal(f"this is no file of poses: {fault}") from None
    wanted = NUMBERS_PER_NODE * len(poses.nodes)
    for name, clip in poses.clips.items():
        for index, frame in enumerate(clip.frames):
            place, numbers = f"frame {index} of {quote(name)}", frame.split()
            if len(numbers) != wanted or not _FRAME.fullmatch(frame.strip(" ")):
                raise refusal(f"{place} is not {wanted} whole numbers, {NUMBERS_PER_NODE} a node")
            rotations = (numbers[at : at + 4] for at in range(3, wanted, NUMBERS_PER_NODE))
            if not all(0.9 < sum((int(n) / UNIT) ** 2 for n in each) < 1.1 for each in rotations):
                raise refusal(f"{place} has a rotation whose length is not {UNIT}")
    return poses


def poses_text(poses: PoseFile) -> str:
    """The file, with each short list and each frame on one line."""
    fields = {name: v for name, v in msgspec.structs.asdict(poses).items() if v is not None}
    clips = msgspec.json.format(msgspec.json.encode(fields.pop("clips")).decode(), indent=2)
    lines = (f'  "{name}": {msgspec.json.encode(v).decode()},\n' for name, v in fields.items())
    return "{\n" + "".join(lines) + '  "clips": ' + clips.replace("\n", "\n  ") + "\n}\n"
