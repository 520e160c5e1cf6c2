"""Checks every file that the game would open: those that the Lua or a vehicle names.

Each reader is imported when its kind of file turns up, which keeps `check` quick to start.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar, cast

from ..base.hints import quote
from ..base.source import Span
from ..game import limits
from ..game.codes import Diagnostic, Severity
from ..game.codes.files import FILE_MISSING, NOT_CHECKED, STAND_IN
from ..game.codes.models import MODEL_COLLIDER
from ..game.codes.rider import CLIPS_UNUSED
from ..game.formats.detection import find_clip_files
from ..game.paths import AUDIO_FILE, resolve
from ..game.problems import FileRefusal
from ..project.bundle.library import API1_SOUND
from ..project.mod import Mod
from .findings import AssetKind, FileReference, LuaFindings, as_warnings, diagnose, refused_at

if TYPE_CHECKING:
    from ..game.formats.audio_content import AudioContent
    from ..game.formats.rider import ClipDocument
    from ..game.formats.vehicle import VehicleDocument
    from .models.checked import CheckedModel

T = TypeVar("T")
_EXTENSIONS: dict[AssetKind, str] = {
    "wav": ".wav",
    "png": ".png",
    "glb": ".glb",
    "collider": ".glb",
}
AssetCache = dict[tuple[str, str], object]
"""What was read of each file, by kind and path. Checks for several builds can share one."""


def check_assets(mod: Mod, lua: LuaFindings, cache: AssetCache) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    assets = _Assets(mod, cache)
    for reference in lua.references:
        found += assets.check(reference)
    named = {resolve(reference.path) for reference in lua.references}
    if AUDIO_FILE in mod.files and mod.build.has("game_audio"):
        found += assets.check_audio_content()
        named |= {path for path, _ in assets.audio_content().files}
    spawned = {resolve(r.path) for r in lua.references if r.kind == "vehicle"}
    for path in assets.once("vehicles", "", mod.vehicle_definitions):
        if path not in spawned:
            # A file that the Lua only reads as text may be data that resembles a definition.
            only_data = (
                mod.vehicle_build.api == 1 and path in named and "vehicle" not in lua.computed
            )
            diagnostics = assets.check(FileReference("vehicle", path, Span(path)))
            found += as_warnings(diagnostics) if only_data else diagnostics
    if mod.build.api == 1:
        # A broken definition may have been meant to name the clip file.
        certain = all(other.severity != Severity.ERROR for other in found)
        for path in assets.once("clip files", "", lambda: find_clip_files(mod.files)):
            if path not in named and not assets.has_read_clips(path):
                found += as_warnings(_unnamed_clips(assets, path, lua, certain))
    # Lua can compute a name, so a file that it does not name outright may still be used.
    possible = lua.computed | {"wav"} if mod.build.api == 2 else set()
    for kind, extension in _EXTENSIONS.items():
        for path in mod.files.names() if kind in possible else ():
            if path.lower().endswith(extension) and path not in named and "/." not in f"/{path}":
                found += as_warnings(assets.check(FileReference(kind, path, Span(path))))
    return found


def _unnamed_clips(
    assets: "_Assets", path: str, lua: LuaFindings, certain: bool
) -> Iterator[Diagnostic]:
    if "animation" in lua.computed:
        yield from assets.check(FileReference("animation", path, Span(path)))
        return
    yield from assets.check_rider(path)
    if certain:
        help = "name it in animations.file of the vehicle definition, or remove it"
        yield CLIPS_UNUSED.at(Span(path), f"nothing plays the clips of {quote(path)}", help)


class _Assets:
    """Reads each file once, however many places name it."""

    def __init__(self, mod: Mod, cache: AssetCache) -> None:
        self.mod = mod
        self._results = cache

    def check(self, reference: FileReference) -> list[Diagnostic]:
        checks = {
            "vehicle": self._vehicle,
            "animation": self._animation,
            "glb": self._model,
            "collider": self._model,
        }
        return self._guarded(checks.get(reference.kind, self._plain)(reference), reference.span)

    def has_read_clips(self, path: str) -> bool:
        return ("rider", path) in self._results

    def check_rider(self, path: str) -> list[Diagnostic]:
        try:
            return diagnose(self._read_rider(path).problems)
        except FileRefusal as refusal:
            return diagnose([refusal.problem])

    def _guarded(self, checking: Iterator[Diagnostic], named_at: Span) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        try:
            found.extend(checking)
        except FileRefusal as refusal:
            found.append(self._refused(refusal, named_at))
        return found

    def _refused(self, refusal: FileRefusal, named_at: Span) -> Diagnostic:
        path = refusal.problem.span.file
        if refusal.problem.code == FILE_MISSING and path in self.mod.config.stand_ins:
            message = f"{quote(path)} is absent and has a stand-in, so it was not checked"
            return STAND_IN.at(named_at, message, "add the real file before you pack")
        return refused_at(refusal, named_at)

    def audio_content(self) -> "AudioContent":
        from ..game.formats.audio_content import read_audio_content

        mod = self.mod
        return self.once("audio", AUDIO_FILE, lambda: read_audio_content(mod.files, mod.build))

    def check_audio_content(self) -> Iterator[Diagnostic]:
        content = self.audio_content()
        yield from diagnose(content.problems)
        yield from (self._refused(refusal, span) for refusal, span in content.unreadable)
        for (path, kind), span in content.files.items():
            if not kind.max_seconds and path in self.mod.files:
                message = f"the game parses {quote(path)}, and skatemod tests only its size"
                yield NOT_CHECKED.at(span, message, "run the game's check_mod on the mod")

    def once(self, kind: str, path: str, read: Callable[[], T]) -> T:
        if (kind, path) not in self._results:
            try:
                self._results[kind, path] = read()
            except FileRefusal as refusal:
                self._results[kind, path] = FileRefusal(refusal.problem)
        result = self._results[kind, path]
        if isinstance(result, FileRefusal):
            raise result
        return cast(T, result)

    def _plain(self, reference: FileReference) -> Iterator[Diagnostic]:
        from ..game.formats.wav import load_wav
        from ..game.models.png import load_png

        files, path = self.mod.files, reference.path
        readers = {
            "text": lambda: len(files.read_text(path, limits.TEXT_BYTES)),
            "playlist": lambda: files.find(path),
            "wav": lambda: load_wav(files, path).seconds,
            "png": lambda: load_png(files, path),
        }
        self.once(reference.kind, path, readers[reference.kind])
        yield from ()  # such a file is either fine or refused

    def _vehicle(self, reference: FileReference) -> Iterator[Diagnostic]:
        yield from self.once(
            f"vehicle for {self.mod.build.name}",
            reference.path,
            lambda: self._definition(reference.path),
        )

    def _definition(self, path: str) -> list[Diagnostic]:
        from ..game.formats.vehicle import read_vehicle
        from .vehicle import check_driving

        document = read_vehicle(
            self.mod.files.read(path, limits.VEHICLE_BYTES), self.mod.vehicle_build, path
        )
        found = [*diagnose(document.problems), *check_driving(document)]
        if document.is_valid("model"):
            found += self._guarded(self._vehicle_model(document), document.span("model"))
        if self.mod.ported_from and document.value.engine_audio.enabled:
            found += self.check(FileReference("wav", API1_SOUND, document.span("engine_audio")))
        file = document.value.animations.file
        if file is not None and document.is_valid("animations", "file"):
            found += self._guarded(self._rider(document, file), document.span("animations", "file"))
        return found

    def _vehicle_model(self, document: "VehicleDocument") -> Iterator[Diagnostic]:
        from .models.wheels import check_wheel_nodes

        model = self._read_model(document.value.model, limits.VEHICLE_MODEL_BYTES)
        yield from diagnose([*model.spawn_problems, *model.load_problems])
        yield from model.warnings
        if model.glb:
            yield from check_wheel_nodes(document, model.glb, model.placed)

    def _rider(self, document: "VehicleDocument", path: str) -> Iterator[Diagnostic]:
        from ..game.formats.poses import is_pose_file
        from ..game.formats.spawn import slot_problems

        if self.mod.build.api == 2 and is_pose_file(path):
            yield from self._figure(document, path)
            return
        rider = self._read_rider(path)
        yield from diagnose([*rider.problems, *slot_problems(document, rider)])

    def _figure(self, document: "VehicleDocument", path: str) -> Iterator[Diagnostic]:
        from ..game.formats.poses import load_poses
        from ..game.formats.spawn import missing_clips

        poses, span = load_poses(self.mod.files, path), Span(path)
        yield from diagnose(missing_clips(document, poses.clips, path))
        nodes = tuple((node, span) for node in poses.nodes)
        yield from self.check(FileReference("glb", poses.model, span, nodes))

    def _read_rider(self, path: str) -> "ClipDocument":
        from ..game.formats.rider import read_clips

        files, bones = self.mod.files, self.mod.config.bones
        return self.once(
            "rider", path, lambda: read_clips(files.read(path, limits.RIDER_BYTES), path, bones)
        )

    def _animation(self, reference: FileReference) -> Iterator[Diagnostic]:
        from ..game.formats.rider import read_clips

        path = reference.path
        data = self.mod.files.read(path, limits.ANIMATION_BYTES)
        yield from diagnose(
            read_clips(data, path, self.mod.config.bones, replacement=True).problems
        )
        message = "whether these clips have the stock clips' fps and length was not checked"
        yield NOT_CHECKED.at(reference.span, message, "compare with sdk.animation.info().slots")

    def _model(self, reference: FileReference) -> Iterator[Diagnostic]:
        from .models.checked import check_api2_model, collider_refusal

        path = self.mod.files.find(reference.path)
        if reference.kind == "glb" and self.mod.files.size(path) > limits.GLB_BYTES:
            message = (
                f"{quote(path)} is over {limits.size_text(limits.GLB_BYTES)}, and was not read"
            )
            yield NOT_CHECKED.at(reference.span, message, "try it in the game")
        else:
            files, model = self.mod.files, self._read_model(path, limits.GLB_BYTES)
            found = list(check_api2_model(model, reference, files))
            yield from found
            if (shape := reference.shape) and not found:
                refusal = self.once(str(shape), path, lambda: collider_refusal(files, path, shape))
                if refusal:
                    # Without the scale, a refusal for the shape's size is not certain.
                    severity = None if shape.scale else Severity.WARNING
                    yield MODEL_COLLIDER.at(
                        reference.span, refusal.text, refusal.help, (), severity
                    )

    def _read_model(self, path: str, limit: int) -> "CheckedModel":
        from .models.checked import check_model

        files, build = self.mod.files, self.mod.build
        return self.once("model", path, lambda: check_model(files.read(path, limit), path, build))
