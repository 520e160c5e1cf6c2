"""The steps of `import-rider`, from an animation or a generated pose to clips in a mod."""

import os
from pathlib import Path

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array
from ...base.geometry.vectors import Vec3
from ...base.hints import did_you_mean, listing, quote
from ...game.formats.rider import Clip
from ...game.rider.skeleton import STAND_IN
from ...sim.systems.api1.rider.clips import Motion
from ...validators.check import check_mod
from . import layers
from .bones import map_bones
from .choices import Anchor, ClipEdit, Hold, check_control, check_range
from .cockpit import cockpit_of
from .destination import RiderDestination, RiderVehicle, SkaterDestination
from .figure_destination import FigureDestination
from .humanoid import find_humanoid
from .posing import ARMS, LEGS, Limb, miss_m
from .reference import read_reference
from .result import RiderImport, WrittenClip
from .retarget import retarget
from .seated import SEATED_SLOTS, STEERING, SeatedPoser
from .sources.load import opened_rig
from .timing import choose_animation, frame_times

_ANCHORS = {"enter": Anchor.END, "exit": Anchor.START}
"""The slots that play once."""
_MAX_NAME_BYTES = 128
_REACHED_M = 0.005
_SAME_BONE_M = 0.01
_SAME_FRAME_TOLERANCE = 0.02
_LOOP_JUMP_M = 0.15
_PREVIEW_ONLY = (
    "these clips are for preview: they are made on {}, and the game's skater has other "
    "proportions and may have other bone axes. For the game, give --reference with the skater.glb "
    "of your own installation"
)


def import_rider(
    animation: str | os.PathLike[str] | None,
    mod: str | os.PathLike[str],
    *,
    slot: str | None = None,
    name: str | None = None,
    reference: str | os.PathLike[str] | None = None,
    edit: ClipEdit | None = None,
    grips: Vec3 | None = None,
    pedals: Vec3 | None = None,
    fps: float = 30,
    vehicle: str | None = None,
    game: str | None = None,
    force: bool = False,
    figure: str | os.PathLike[str] | None = None,
) -> RiderImport:
    """Write clips into a mod's folder and set their slots, as `skatemod import-rider` does.

    With None for `animation`, it makes the seated clips. On API 2, `figure` is a GLB to show as
    the rider. `SkatemodError` means that nothing was written.
    """
    edit = edit or ClipEdit()
    check_range("--fps", fps, 1, 120)
    check_control("--grips", grips)
    check_control("--pedals", pedals)
    if name is not None and not (name.isprintable() and 0 < len(name.encode()) <= _MAX_NAME_BYTES):
        raise SkatemodError(f"a clip cannot be called {quote(name)}", "use 1 to 128 plain letters")
    names_the_figures_bones = figure is not None and animation is None
    flags = [f for f in edit.flags_given() if f != "--bone" or not names_the_figures_bones]
    if animation is None and flags:
        raise SkatemodError(f"{flags[0]} is for an animation, not for --seated", "leave it out")
    target = RiderVehicle(Path(mod), vehicle, game)
    if target.mod.build.api == 1:
        if figure is not None:
            raise SkatemodError("--figure is for API 2; API 1 shows the skater", "leave it out")
        destination = SkaterDestination(target)
    elif reference is not None:
        help = "leave it out, or show a model of your own with --figure"
        raise SkatemodError("--reference is for API 1; API 2 hides the skater", help)
    else:
        bones = edit.given_bones() if names_the_figures_bones else {}
        model = None if figure is None else Path(figure)
        destination = FigureDestination(target, model, bones, (grips, pedals), force)
    work = _Import(destination, reference, grips, pedals, fps, force)
    if animation is None:
        work.add_seated(slot, name)
    else:
        work.add_animation(Path(animation), slot or "drive", name, edit)
    return work.finish()


class _Import:
    def __init__(
        self,
        destination: RiderDestination,
        reference: str | os.PathLike[str] | None,
        grips: Vec3 | None,
        pedals: Vec3 | None,
        fps: float,
        force: bool,
    ) -> None:
        self._to, self._fps, self._force = destination, fps, force
        self._skeleton, self._is_skater, self._warnings = STAND_IN, False, list[str]()
        made_on = "a stand-in skeleton"
        self._controls_given = {Hold.HANDS: grips is not None, Hold.FEET: pedals is not None}
        if isinstance(destination, FigureDestination):
            figure, grips, pedals = destination.figure, destination.grips, destination.pedals
            self._skeleton, self._is_skater, self._warnings = figure.skeleton, True, figure.warnings
        elif reference is not None:
            path = Path(reference)
            self._skeleton, self._is_skater, self._warnings = read_reference(
                path, destination.bones
            )
            made_on = f"{path.name}, which lacks the game's bone names"
        if not self._is_skater:
            self._warnings.append(_PREVIEW_ONLY.format(made_on))
        leg_m = LEGS[0].length(self._skeleton)
        self._cockpit = cockpit_of(destination.definition, leg_m, grips, pedals)
        self._driver = SeatedPoser(self._skeleton, self._cockpit)
        self._made: dict[str, tuple[str, Array]] = {}
        """The name and the poses of each slot's new clip."""
        self._kept: list[str] = []
        self._take: str | None = None
        self._bones: dict[str, str] = {}

    def add_seated(self, only: str | None, name: str | None) -> None:
        if only is None and name is not None:
            raise SkatemodError("--name is for one clip", "say which with --clip")
        if only is not None and only not in SEATED_SLOTS:
            help = f"it makes {listing(SEATED_SLOTS)}"
            raise SkatemodError(f"--seated has no clip for {quote(only)}", help)
        for slot in (only,) if only else SEATED_SLOTS:
            if self._to.taken(slot, name or slot) and not self._force:
                self._kept.append(slot)
            else:
                self._made[slot] = (name or slot, self._driver.clip(slot, self._fps))
        if not self._made and not self._to.has_new_figure:
            self._claim(self._kept[0], name or self._kept[0])
        for slot, (_, poses) in self._made.items():
            seated = poses[:1] if slot == "exit" else poses[-1:]
            if self._warn_of_misses(seated, self._targets(slot, (*ARMS, *LEGS))):
                break

    def add_animation(self, path: Path, slot: str, name: str | None, edit: ClipEdit) -> None:
        self._to.check_slot(slot)
        self._claim(slot, name or slot)
        with opened_rig(path) as rig:
            bones = map_bones(rig, edit.given_bones(), self._warnings)
            source = find_humanoid(rig, bones, self._warnings)
            take = choose_animation(rig, edit.take, slot, self._warnings)
            poses = retarget(source, take, frame_times(take, edit, self._fps), self._skeleton)
        self._take = take.name
        self._bones = {bone: rig.names[node] for bone, node in source.bones.items()}
        poses = self._edited(poses, slot, edit)
        self._made[slot] = (name or slot, poses if slot in _ANCHORS else self._looped(poses))

    def finish(self) -> RiderImport:
        to = self._to
        self._warn_of_other_skeletons()
        if "drive" not in to.slots.keys() | self._made.keys():
            self._warnings.append(
                "the slot drive has no clip, so the game hides the rider wherever no other slot "
                "applies; `import-rider --seated` fills the empty slots"
            )
        made = self._made.items()
        clips = {n: Clip(self._fps, self._skeleton.to_clip(p, to.bones)) for _, (n, p) in made}
        to.write(clips, {slot: name for slot, (name, _) in made})
        return RiderImport(
            to.mod.path,
            to.vehicle_file,
            to.file,
            [WrittenClip(n, slot, len(p), self._fps, n in to.clips) for slot, (n, p) in made],
            self._kept,
            self._take,
            self._bones,
            not self._is_skater,
            list(dict.fromkeys(self._warnings)),
            check_mod(to.mod.path, to.mod.build.name),
        )

    def _claim(self, slot: str, name: str) -> None:
        if (taken := self._to.taken(slot, name)) and not self._force:
            raise SkatemodError(
                f"{taken}; nothing was written",
                "--force replaces it; with --name as well, the old clip stays in the file",
            )

    def _edited(self, poses: Array, slot: str, edit: ClipEdit) -> Array:
        skeleton, times = self._skeleton, np.arange(len(poses)) / self._fps
        anchor = edit.anchor or _ANCHORS.get(slot, Anchor.MEAN)
        poses = layers.placed(skeleton, poses, anchor, edit.turn)
        if edit.is_layer:
            under = self._base(edit.over)
            base = np.array([under.at(time, looping=True) for time in times])
            weights = edit.weight * layers.envelope(times, edit.blend_in, edit.blend_out)
            poses = layers.layered(
                skeleton, base, poses, weights, edit.masked_bones(), edit.additive
            )
        limbs: list[Limb] = []
        for kind, pair in ((Hold.HANDS, ARMS), (Hold.FEET, LEGS)):
            if edit.ik in (kind, Hold.BOTH) or (edit.ik is None and self._controls_given[kind]):
                limbs += pair
        if targets := self._targets(slot, tuple(limbs)):
            weights = layers.hold_weights(slot, times)
            poses = layers.holding(skeleton, poses, targets, weights, self._cockpit.pedal_pitch)
            self._warn_of_misses(poses[weights == 1], targets)
        return poses

    def _base(self, name: str | None) -> Motion:
        """The clip under a layer: the one named, else that of `drive`, else a seated pose."""
        clips = self._to.clips
        if name is not None and name not in clips:
            help = did_you_mean(name, clips, f"its clips are: {listing(clips)}")
            raise SkatemodError(f"--over: {self._to.file} has no clip {quote(name)}", help)
        if clip := clips.get(self._to.slots.get("drive", "") if name is None else name):
            return Motion(clip.fps, self._skeleton.from_clip(clip.frames, self._to.bones))
        return Motion(self._fps, self._driver.clip("drive", self._fps))

    def _looped(self, poses: Array) -> Array:
        """Drop a last frame that repeats the first, as it would stutter. Warn if the loop jumps."""
        change = poses[-1] - poses[0]
        if len(poses) > 1 and np.abs(change).max() < _SAME_FRAME_TOLERANCE:
            return poses[:-1]
        if (jump := np.linalg.norm(change[:, :3, 3], axis=1).max()) > _LOOP_JUMP_M:
            self._warnings.append(
                f"the game loops this slot, and a bone jumps {jump:.2f} m from the last frame to "
                "the first; trim the clip, or use --blend-in and --blend-out"
            )
        return poses

    def _targets(self, slot: str, limbs: tuple[Limb, ...]) -> dict[Limb, Array]:
        cockpit, steering = self._cockpit, STEERING.get(slot, 0.0)
        return {
            limb: cockpit.grip_of(limb, steering) if limb in ARMS else limb.mirrored(cockpit.pedal)
            for limb in limbs
        }

    def _warn_of_misses(self, poses: Array, targets: dict[Limb, Array]) -> bool:
        warned = len(self._warnings)
        for pair, what, flag in ((ARMS, "hands", "--grips"), (LEGS, "feet", "--pedals")):
            misses = [miss_m(self._skeleton, poses, n, targets[n]) for n in pair if n in targets]
            if max(misses, default=0) > _REACHED_M:
                self._warnings.append(
                    f"the {what} end up to {max(misses) * 100:.1f} cm from {flag}, which are out "
                    "of reach; move them, or the seat"
                )
        return len(self._warnings) > warned

    def _warn_of_other_skeletons(self) -> None:
        """Warn of existing clips with other bone lengths, as blending with them twists the skin."""
        skeleton, new = self._skeleton, [name for name, _ in self._made.values()]
        joints = [skeleton.index[limb.lower] for limb in (*ARMS, *LEGS)]

        def offsets(pose: Array) -> Array:
            return skeleton.to_local(pose)[joints, :3, 3]

        own = offsets(skeleton.rest)
        if others := [
            name
            for name, clip in self._to.clips.items()
            if name not in new
            and np.abs(offsets(skeleton.from_clip(clip.frames[:1], self._to.bones)[0]) - own).max()
            > _SAME_BONE_M
        ]:
            self._warnings.append(
                f"these clips were made on another skeleton, and will not blend well with the new: "
                f"{listing(others)}; make them again with the same --reference and --force"
            )
