"""Which of a rig's nodes stands for each of the skater's bones."""

import re
from collections.abc import Mapping

from ...game.formats.hints import did_you_mean, listing, quote
from ...game.formats.skeleton import PARENTS, mixamo_name
from .sources.rig import Rig

SIDES = ("LEFT", "RIGHT")
_MIDDLE = {"HIPS": ("hips", "pelvis", "hip"), "HEAD": ("head",)}
_SIDED = {
    "SHOULDER": ("shoulder", "clavicle", "collar"),
    "ARM": ("arm", "upperarm"),
    "FOREARM": ("forearm", "lowerarm"),
    "HAND": ("hand", "wrist"),
    "UPLEG": ("upleg", "upperleg", "thigh"),
    "LEG": ("leg", "lowerleg", "calf", "shin"),
    "FOOT": ("foot", "ankle"),
    "TOEBASE": ("toebase", "toe", "toes", "toe0", "ball"),
}
_BY_SPELLING = {word: bone for bone, words in _MIDDLE.items() for word in words} | {
    spelling: side + part
    for side in SIDES
    for part, words in _SIDED.items()
    for word in words
    for mark in (side.lower(), side[0].lower())
    for spelling in (mark + word, word + mark)
}
_RIG_PREFIX = re.compile(r"mixamorig\d*|character\d+|bip\d+|def(?=[-_])|j_bip_(c_)?|cc_base")
_REQUIRED = (*_MIDDLE, *(s + p for s in SIDES for p in _SIDED if p not in ("SHOULDER", "TOEBASE")))
_SPINES = [("SPINE",), ("SPINE", "SPINE3"), ("SPINE", "SPINE1", "SPINE3")]
_WHOLE_SPINE = ("SPINE", "SPINE1", "SPINE2", "SPINE3")
_NECK = ("NECK", "NECK1")
MAPPABLE = tuple(
    bone for bone in PARENTS if bone in (*_BY_SPELLING.values(), *_WHOLE_SPINE, *_NECK)
)
_NAME_IT = "say which node it is with --bone, such as --bone LEFTARM=upper_arm.L"


def map_bones(rig: Rig, given: Mapping[str, str]) -> dict[str, int]:
    """Limbs are known by name. The spine and the neck are whatever lies between them."""
    chosen = {bone: _node_called(rig, name) for bone, name in given.items()}
    candidates: dict[str, list[int]] = {}
    for node, name in enumerate(rig.names):
        bone = _BY_SPELLING.get(_spelling(name))
        if bone and bone not in chosen and node not in chosen.values():
            candidates.setdefault(bone, []).append(node)
    found = {bone: _only_one(rig, bone, nodes) for bone, nodes in candidates.items()} | chosen
    if missing := [bone for bone in _REQUIRED if bone not in found]:
        names = [rig.names[node] for node in sorted(rig.joints)] or filter(None, rig.names)
        raise rig.unusable(
            f"no humanoid skeleton: nothing is named like {listing(missing, 6)}",
            f"{_NAME_IT}; the file has: {listing(names, 30)}",
        )
    found = _trunk(rig, found) | found
    bones = {bone: found[bone] for bone in MAPPABLE if bone in found}
    _check_hierarchy(rig, bones)
    return bones


def mapped_parent(bone: str, bones: Mapping[str, int]) -> str | None:
    parent = PARENTS[bone]
    return parent if parent is None or parent in bones else mapped_parent(parent, bones)


def _spelling(name: str) -> str:
    bare = mixamo_name(name).rpartition("|")[2]
    prefix = _RIG_PREFIX.match(bare)
    return re.sub(r"[\W_]", "", bare[prefix.end() :] if prefix else bare)


def _node_called(rig: Rig, name: str) -> int:
    nodes = [node for node, each in enumerate(rig.names) if each == name]
    if not nodes:
        help = did_you_mean(name, rig.names, f"it has: {listing(filter(None, rig.names), 30)}")
        raise rig.unusable(f"no node is called {quote(name)}", help)
    return max(nodes, key=rig.joints.__contains__)


def _only_one(rig: Rig, bone: str, nodes: list[int]) -> int:
    """Of a wrist and the hand below it, the wrist. A mesh may share its bone's name."""
    nodes = [node for node in nodes if node in rig.joints] or nodes
    tops = [node for node in nodes if not set(rig.lineage(node)[:-1]) & set(nodes)]
    if len(tops) > 1:
        raise rig.unusable(
            f"{bone} could be any of {listing(rig.names[node] for node in tops)}",
            f"export one character, or {_NAME_IT}",
        )
    return tops[0]


def _trunk(rig: Rig, found: dict[str, int]) -> dict[str, int]:
    line = rig.lineage(found["HEAD"])[:-1]
    if found["HIPS"] not in line:
        return {}
    line = line[line.index(found["HIPS"]) + 1 :]
    above_arms = rig.lineage(found["LEFTARM"])
    spine = [node for node in line if node in above_arms]
    neck = line[len(spine) :]
    if len(spine) > len(_SPINES):
        trunk = {b: spine[round(n * (len(spine) - 1) / 3)] for n, b in enumerate(_WHOLE_SPINE)}
    else:
        trunk = dict(zip(_SPINES[len(spine) - 1], spine, strict=False))
    trunk |= dict(zip(_NECK, neck, strict=False))
    return {bone: node for bone, node in trunk.items() if node not in found.values()}


def _check_hierarchy(rig: Rig, bones: dict[str, int]) -> None:
    for bone, node in bones.items():
        parent = mapped_parent(bone, bones)
        if parent and bones[parent] not in rig.lineage(node)[:-1]:
            below, above = quote(rig.names[node]), quote(rig.names[bones[parent]])
            raise rig.unusable(
                f"{below} ({bone}) does not hang from {above} ({parent})",
                "export the bones that deform the mesh, each under its parent, or correct the "
                "mapping with --bone",
            )
