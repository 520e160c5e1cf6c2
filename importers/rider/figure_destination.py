"""The rider of an API 2 vehicle as `import-rider` edits it: a figure and its file of poses."""

from collections.abc import Mapping
from pathlib import Path

from ...base.errors import SkatemodError
from ...base.geometry.vectors import Vec3
from ...game.errors import Refusal
from ...game.formats.poses import PoseClip, PoseFile, is_pose_file, load_poses
from ...game.formats.rider import Clip
from ...game.limits import GLB_BYTES
from ...game.rider.bones import BONES
from ...project.writing import read_files
from ...templates.assets.figure import FIGURE, figure_model
from .destination import RiderDestination, RiderVehicle
from .figure import POSES, Figure, is_generated
from .retarget import following


class FigureDestination(RiderDestination):
    """`figure` is a model to use from now on; the clips that exist are carried over to it."""

    def __init__(
        self,
        vehicle: RiderVehicle,
        figure: Path | None,
        given_bones: Mapping[str, str],
        controls: tuple[Vec3 | None, Vec3 | None],
        force: bool,
    ) -> None:
        named = vehicle.definition.animations.file
        # The library ignores a file of API 1 clips, so its slots count as empty.
        super().__init__(vehicle, named if named and is_pose_file(named) else POSES, BONES)
        self.slots = self.slots if self.file == named else {}
        old = self._old_file() if self._clip_data is not None else None
        self.grips = controls[0] or (old.grips if old else None)
        self.pedals = controls[1] or (old.pedals if old else None)
        self._model_path = old.model if old else FIGURE
        self._pose_clips = dict(old.clips) if old else {}
        self.figure = before = self._old_figure(old) if old else Figure.generated()
        self.has_new_figure = figure is not None
        self._is_generated = old is not None and is_generated(old)
        if figure is not None:
            self.figure = _read_figure(figure, given_bones)
        self._refuse_replacing_the_model(force)
        skeleton = self.figure.skeleton
        for name, clip in self._pose_clips.items():
            poses = before.poses(clip.frames)
            if figure is not None:
                poses = following(skeleton, poses)
                self._pose_clips[name] = PoseClip(clip.fps, self.figure.frames(poses))
            self.clips[name] = Clip(clip.fps, skeleton.to_clip(poses, BONES))

    def taken(self, slot: str, name: str) -> str | None:
        """Generated clips are nobody's work, and are replaced without --force."""
        return None if self._is_generated else super().taken(slot, name)

    def _old_file(self) -> PoseFile:
        try:
            return load_poses(self.mod.files, self.file)
        except Refusal as refusal:
            help = f"correct it, or move {self.file} out of the mod to start afresh"
            raise SkatemodError(f"cannot add to {self.file}: {refusal.text}", help) from refusal

    def _old_figure(self, old: PoseFile) -> Figure:
        help = f"move {self.file} out of the mod to start afresh, and give --figure"
        try:
            model = self.mod.files.read(old.model, GLB_BYTES)
        except Refusal as refusal:
            raise SkatemodError(
                f"cannot read the rider's figure: {refusal.text}", help
            ) from refusal
        figure = Figure(model, old.model, dict(zip(old.bones, old.nodes, strict=False)))
        if figure.nodes != old.nodes:
            raise SkatemodError(f"{self.file} does not fit the bones of {old.model}", help)
        figure.warnings.clear()  # they were given when it was imported
        return figure

    def _refuse_replacing_the_model(self, force: bool) -> None:
        path = self.mod.path / self._model_path
        self._seen |= read_files(self.mod.path, [self._model_path])
        ours = (None, self.figure.model, figure_model())
        if self._seen.get(self._model_path) not in ours and not force:
            raise SkatemodError(
                f"{path} is a figure of your own; nothing was written",
                f"keep it with --figure {path}, or replace it with --force",
            )

    def _files_with(self, clips: Mapping[str, Clip]) -> dict[str, bytes]:
        figure, made = self.figure, dict(self._pose_clips)
        for name, clip in clips.items():
            poses = figure.skeleton.from_clip(clip.frames, BONES)
            made[name] = PoseClip(clip.fps, figure.frames(poses))
        data = figure.pose_file(self._model_path, made, self.grips, self.pedals)
        return {self.file: data, self._model_path: figure.model}


def _read_figure(path: Path, given_bones: Mapping[str, str]) -> Figure:
    if not path.is_file() or path.suffix.lower() != ".glb":
        fault = "is not a GLB" if path.exists() else "does not exist"
        help = "the game loads the figure as it is, so export it as a binary glTF (.glb)"
        raise SkatemodError(f"--figure {path} {fault}", help)
    return Figure(path.read_bytes(), path.name, given_bones)
