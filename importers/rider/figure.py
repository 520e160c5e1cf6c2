"""A rider's figure on API 2: a humanoid GLB, and the conversion of poses to and from its nodes."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec
import numpy as np
from scipy.spatial.transform import Rotation

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array, assemble, from_quaternions, split, transposed
from ...base.geometry.vectors import Vec3
from ...base.gltf.limits import CorruptModel
from ...base.hints import quote
from ...game.errors import Refusal
from ...game.formats.poses import NUMBERS_PER_NODE, UNIT, PoseClip, PoseFile, poses_text
from ...game.formats.vehicle import VehicleDefinition
from ...game.limits import TEXT_BYTES, size_text
from ...game.models.geometry import PackagedModel
from ...game.package.files import PackageFiles
from ...templates.assets.figure import FIGURE, figure_model
from .bones import map_bones
from .cockpit import cockpit_of
from .humanoid import find_humanoid, leg_length, rigid
from .posing import LEGS
from .reference import skeleton_of
from .seated import SEATED_SLOTS, SeatedPoser
from .sources.gltf import read_gltf_rig

POSES = "rider.poses.json"
GENERATED_FPS = 15.0
_HUMAN_LEG_M, _USUAL_LEG_M = (0.55, 1.1), 0.83


class Figure:
    """A humanoid model. Its `skeleton` is in metres, however the model is sized and turned."""

    def __init__(self, model: bytes, name: str, given_bones: Mapping[str, str]) -> None:
        self.model, self.warnings = model, list[str]()
        try:
            with np.errstate(all="ignore"):
                rig = read_gltf_rig(
                    PackagedModel(PackageFiles({}).with_overlay({name: model}), name)
                )
        except (Refusal, CorruptModel) as fault:
            help = "export the figure as a binary glTF (.glb) with its textures embedded"
            raise SkatemodError(f"the game cannot show {name} as a rider: {fault}", help) from fault
        self.bones = map_bones(rig, given_bones, self.warnings)
        self.nodes = [rig.names[node] for node in self.bones.values()]
        for node in self.nodes:
            if not node or rig.names.count(node) > 1:
                fault = f"several nodes are called {quote(node)}" if node else "a bone has no name"
                raise rig.unusable(fault, "the game finds a bone by its name, so make each unique")
        # A figure of rigid parts has no bind pose to miss.
        body = find_humanoid(rig, self.bones, self.warnings if rig.skins else [])
        leg = leg_length(body.rest)
        is_life_size = _HUMAN_LEG_M[0] <= leg <= _HUMAN_LEG_M[1]
        self.scale = 1.0 if is_life_size else float(f"{_USUAL_LEG_M / leg:.4g}")
        if not is_life_size:
            self.warnings.append(f"{name} is not life size, so it is scaled by {self.scale:g}")
        self._rig = rig
        self.skeleton = skeleton_of(replace(body, rig=replace(rig, unit_m=self.scale)), {})

    @staticmethod
    def generated() -> "Figure":
        return Figure(figure_model(), FIGURE, {})

    def _chain(self) -> list[int]:
        """The bones' nodes and all above them, parents first."""
        lineages = map(self._rig.lineage, self.bones.values())
        return list(dict.fromkeys(node for lineage in lineages for node in lineage))

    def frames(self, poses: Array) -> list[str]:
        """Poses of the skeleton as the frames of a pose file."""
        rig, bone_of = self._rig, {node: bone for bone, node in self.bones.items()}
        world, rows = {-1: np.tile(np.eye(4), (len(poses), 1, 1))}, {}
        for node in self._chain():
            parent, local = world[rig.parents[node]], rig.local[node]
            if node in bone_of:
                wanted = poses[:, self.skeleton.index[bone_of[node]]]
                seen = np.linalg.solve(
                    parent, assemble(wanted[:, :3, :3], wanted[:, :3, 3] / self.scale)
                )
                offset = seen[:, :3, 3] - local[:3, 3]
                turn = Rotation.from_matrix(split(seen)[1] @ transposed(split(local)[1]))
                rows[node] = np.hstack([offset, turn.as_quat(canonical=True)])
                local = _moved(local, rows[node])
            world[node] = parent @ local
        numbers = np.hstack([rows[node] for node in self.bones.values()])
        return [" ".join(map(str, row)) for row in np.rint(numbers * UNIT).astype(int).tolist()]

    def poses(self, frames: Sequence[str]) -> Array:
        """The reverse of `frames`: the skeleton's poses as the game will show them."""
        rig, skeleton, nodes = self._rig, self.skeleton, list(self.bones.values())
        numbers = np.array([frame.split() for frame in frames], float) / UNIT
        rows = dict(
            zip(
                nodes,
                numbers.reshape(len(frames), -1, NUMBERS_PER_NODE).swapaxes(0, 1),
                strict=True,
            )
        )
        world = {-1: np.tile(np.diag([self.scale] * 3 + [1]), (len(frames), 1, 1))}
        for node in self._chain():
            local = _moved(rig.local[node], rows[node]) if node in rows else rig.local[node]
            world[node] = world[rig.parents[node]] @ local
        poses = np.tile(skeleton.rest, (len(frames), 1, 1, 1))
        for bone, parent in skeleton.parents.items():
            if (node := self.bones.get(bone)) is not None:
                poses[:, skeleton.index[bone]] = rigid(rig, [node], world[node][:, None], "")[:, 0]
            elif parent:
                poses[:, skeleton.index[bone]] = poses[:, skeleton.index[parent]]
        return poses

    def pose_file(
        self,
        model_path: str,
        clips: Mapping[str, PoseClip],
        grips: Vec3 | None,
        pedals: Vec3 | None,
        *,
        is_generated: bool = False,
    ) -> bytes:
        file = PoseFile(
            version=1,
            model=model_path,
            scale=self.scale,
            nodes=self.nodes,
            bones=list(self.bones),
            grips=grips,
            pedals=pedals,
            fitted=_checksum(clips) if is_generated else None,
            clips=dict(clips),
        )
        if len(data := poses_text(file).encode()) > TEXT_BYTES:
            raise SkatemodError(
                f"the rider's poses would be {size_text(len(data))}, and a mod can read "
                f"{size_text(TEXT_BYTES)}",
                "trim the animation with --start and --end, or lower --fps",
            )
        return data


def _moved(local: Array, rows: Array) -> Array:
    """A node's matrix under each relative transform, as `node_transform` applies one."""
    return assemble(from_quaternions(rows[:, 3:]) @ local[:3, :3], local[:3, 3] + rows[:, :3])


def _checksum(clips: Mapping[str, PoseClip]) -> str:
    return hashlib.sha256(msgspec.json.encode(clips, order="sorted")).hexdigest()[:16]


def is_generated(file: PoseFile) -> bool:
    """Whether the clips are still those that `seated_poses` made."""
    return file.fitted == _checksum(file.clips) and set(file.clips) <= set(SEATED_SLOTS)


def seated_poses(
    definition: VehicleDefinition,
    slots: Sequence[str],
    grips: Vec3 | None = None,
    pedals: Vec3 | None = None,
    model_path: str = FIGURE,
) -> bytes:
    """A pose file that seats the generated figure in a vehicle, with a clip for each slot."""
    figure = Figure.generated()
    cockpit = cockpit_of(definition, LEGS[0].length(figure.skeleton), grips, pedals)
    poser = SeatedPoser(figure.skeleton, cockpit)
    poses = {slot: poser.clip(slot, GENERATED_FPS) for slot in slots}
    clips = {slot: PoseClip(GENERATED_FPS, figure.frames(poses[slot])) for slot in slots}
    return figure.pose_file(model_path, clips, grips, pedals, is_generated=True)
