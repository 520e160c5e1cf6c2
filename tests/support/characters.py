"""Skinned humanoids built in code, with forward kinematics of their own to judge by."""

import json

import numpy as np
from scipy.spatial.transform import Rotation

from skatemod.game.rider.bones import BONES
from support.gltf_files import GltfFile

_TRUNK = [
    ("HIPS", None, (0, 1.0, 0)),
    ("SPINE", "HIPS", (0, 1.1, -0.01)),
    ("SPINE1", "SPINE", (0, 1.22, -0.02)),
    ("SPINE3", "SPINE1", (0, 1.35, -0.02)),
    ("NECK", "SPINE3", (0, 1.52, -0.02)),
    ("HEAD", "NECK", (0, 1.62, 0.01)),
]
_LEFT = [
    ("SHOULDER", "SPINE3", (0.05, 1.46, -0.02)),
    ("ARM", "SHOULDER", (0.17, 1.45, -0.03)),
    ("FOREARM", "ARM", (0.39, 1.25, -0.05)),  # an A-pose
    ("HAND", "FOREARM", (0.58, 1.07, 0.0)),
    ("UPLEG", "HIPS", (0.09, 0.95, 0)),
    ("LEG", "UPLEG", (0.1, 0.52, 0.02)),
    ("FOOT", "LEG", (0.11, 0.08, -0.02)),
    ("TOEBASE", "FOOT", (0.11, 0.02, 0.11)),
]
_JOINTS = _TRUNK + [
    (side + part, parent if parent in ("SPINE3", "HIPS") else side + parent, (sign * x, y, z))
    for side, sign in (("LEFT", 1), ("RIGHT", -1))
    for part, parent, (x, y, z) in _LEFT
]
PARENT = {bone: parent for bone, parent, _ in _JOINTS}
PLACE = {bone: np.array(place, float) for bone, _, place in _JOINTS}
LIMB_BONES = [b for b in PARENT if b.endswith(("FOREARM", "HAND", "TLEG", "FOOT"))]
"""Each is the lower end of an arm's or a leg's long bone."""


def mixamo(bone):
    return "mixamorig:" + {"SPINE3": "Spine2"}.get(bone, bone.title())


def turn(axis, degrees):
    return Rotation.from_euler(axis, degrees, degrees=True)


def matrix(rotation, place, scale=1.0):
    return np.block([[rotation.as_matrix() * scale, np.reshape(place, (3, 1))], [np.eye(4)[3]]])


def dance(seconds):
    """Every bone turns steadily about an axis of its own, and the hips travel."""
    rates = np.random.default_rng(7).uniform(-0.5, 0.5, (len(PARENT), 3))
    turns = dict(zip(PARENT, Rotation.from_rotvec(rates * seconds), strict=True))
    return turns, np.multiply((0.2, -0.3, 0.5), seconds)


class Character:
    """`axes` seeds the bones' own axes. `root` and `unit_m` are undone by a node above them all."""

    def __init__(self, name=mixamo, axes=1, root=None, unit_m=1.0, parents=None, place=None):
        self.name, self.unit_m = name, unit_m
        self.parents, self.place = PARENT | (parents or {}), PLACE | (place or {})
        vectors = np.random.default_rng(axes).uniform(-1.5, 1.5, (len(PARENT), 3))
        self.axes = dict(zip(PARENT, Rotation.from_rotvec(vectors * bool(axes)), strict=True))
        self.root = turn("x", 0) if root is None else root
        file = self.file = GltfFile()
        top = file.node(name="Armature", rotation=list(self.root.as_quat()), scale=[unit_m] * 3)
        self.nodes = {None: top}
        for bone, local in self.local({}).items():
            self.nodes[bone] = file.node(self.nodes[self.parents[bone]], name=name(bone), **local)
        rest = self.world({})
        binds = [np.linalg.inv(rest[b] @ np.diag([unit_m] * 3 + [1])).T.ravel() for b in PARENT]
        joints = [self.nodes[bone] for bone in PARENT]
        file.add("skins", joints=joints, inverseBindMatrices=file.accessor(binds))
        mesh = file.mesh((np.eye(3), [(0, 1, 2)]), WEIGHTS_0=[(1, 0, 0, 0)] * 3)
        attributes = file.json["meshes"][mesh]["primitives"][0]["attributes"]
        file.json["accessors"][attributes["POSITION"]] |= {"min": [0] * 3, "max": [1] * 3}
        attributes["JOINTS_0"] = file.accessor(np.zeros((3, 4)), "u1")
        file.node(name="Body", mesh=mesh, skin=0)

    def world(self, turns, shift=(0, 0, 0)):
        """Each joint, in metres. A turn is about the model's axes, on top of its parent's."""
        turned, at = {None: turn("x", 0)}, {}
        for bone, parent in PARENT.items():
            turned[bone] = turned[parent] * turns.get(bone, turn("x", 0))
            offset = self.place[bone] - self.place.get(parent, 0)
            at[bone] = at.get(parent, shift) + turned[parent].apply(offset)
        return {bone: matrix(turned[bone] * self.axes[bone], at[bone]) for bone in PARENT}

    def local(self, turns, shift=(0, 0, 0)):
        world = self.world(turns, shift) | {None: matrix(self.root, (0, 0, 0))}
        steps = {b: np.linalg.solve(world[self.parents[b]], world[b]) for b in PARENT}
        return {
            bone: {
                "translation": list(step[:3, 3] / self.unit_m),
                "rotation": list(Rotation.from_matrix(step[:3, :3]).as_quat()),
            }
            for bone, step in steps.items()
        }

    def animate(self, motion=dance, times=(0, 0.5, 1), name="take", **fields):
        keys = [self.local(*motion(time)) for time in times]
        self.file.add("animations", name=name, channels=[], samplers=[], **fields)
        for bone in PARENT:
            for path in ("translation", "rotation"):
                self.track(bone, path, times, [key[bone][path] for key in keys])
        return self

    def track(self, bone, path, times, values, interpolation="LINEAR"):
        """Add to the last animation, in place of any such track that it has."""
        animation, file = self.file.json["animations"][-1], self.file
        target = {"node": self.nodes[bone], "path": path}
        others = [channel for channel in animation["channels"] if channel["target"] != target]
        animation["channels"] = [*others, {"sampler": len(animation["samplers"]), "target": target}]
        accessors = {"input": file.accessor(times), "output": file.accessor(values)}
        animation["samplers"].append({**accessors, "interpolation": interpolation})
        return self

    def save(self, path):
        return self.file.save(path)


def fbx_text(bone, degrees):
    """A Mixamo rig in centimetres, whose `bone` turns about Z in one second."""
    ids = {name: 100 + 2 * number for number, name in enumerate(PARENT)} | {None: 0}
    objects, links = ['Deformer: 1, "Deformer::Skin", "Skin" {\n}'], []
    for name, parent in PARENT.items():
        offset = ",".join(map(str, 100 * (PLACE[name] - PLACE.get(parent, 0))))
        bind = ",".join(map(str, matrix(turn("x", 0), 100 * PLACE[name]).T.ravel()))
        objects += [
            f'Model: {ids[name]}, "Model::{mixamo(name)}", "LimbNode" {{\nProperties70: {{',
            f'P: "Lcl Translation", "Lcl Translation", "", "A",{offset}\n}}\n}}',
            f'Deformer: {ids[name] + 1}, "SubDeformer::{name}", "Cluster" {{',
            f"Transform: *16 {{\na: {','.join(map(str, np.eye(4).ravel()))}\n}}",
            f"TransformLink: *16 {{\na: {bind}\n}}\n}}",
        ]
        cluster = ids[name] + 1
        links += [f'"OO",{a},{b}' for a, b in ((ids[name], ids[parent]), (ids[name], cluster))]
        links.append(f'"OO",{cluster},1')
    second = 46186158000
    objects += [
        'AnimationStack: 2, "AnimStack::mixamo.com", "" {\nProperties70: {',
        'P: "LocalStart", "KTime", "Time", "",0',
        f'P: "LocalStop", "KTime", "Time", "",{second}\n}}\n}}',
        'AnimationLayer: 3, "AnimLayer::Base", "" {\n}',
        'AnimationCurveNode: 4, "AnimCurveNode::R", "" {\n}',
        f'AnimationCurve: 5, "AnimCurve::", "" {{\nKeyTime: *2 {{\na: 0,{second}\n}}',
        f"KeyValueFloat: *2 {{\na: 0,{degrees}\n}}\nKeyAttrFlags: *1 {{\na: 4\n}}",
        "KeyAttrDataFloat: *4 {\na: 0,0,0,0\n}\nKeyAttrRefCount: *1 {\na: 2\n}\n}",
    ]
    links += ['"OO",3,2', '"OO",4,3', f'"OP",4,{ids[bone]}, "Lcl Rotation"', '"OP",5,4, "d|Z"']
    header = "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}"
    parts = (header, "Objects: {", *objects, "}\nConnections: {", *(f"C: {c}" for c in links), "}")
    return "\n".join(parts) + "\n"


def clip_of(mod, name="drive"):
    """Each bone's joint in each frame, read from rider.json as the game's renderer does."""
    stored = json.loads((mod / "rider.json").read_text(encoding="utf-8"))["clips"][name]["frames"]
    joints = np.reshape(stored, (-1, len(BONES), 4, 4)).swapaxes(-1, -2)
    return dict(
        zip(BONES, (joints @ matrix(turn("x", -90), (0, 0, 0))).swapaxes(0, 1), strict=True)
    )


def places(joints):
    return {bone: np.asarray(each)[..., :3, 3] for bone, each in joints.items()}


def bone_vectors(joints, bones=LIMB_BONES):
    """From each bone's parent to it."""
    at = places(joints)
    return np.stack([at[bone] - at[PARENT[bone]] for bone in bones], axis=-2)


def directions(joints):
    vectors = bone_vectors(joints)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
