"""Maps a rig's nodes to the skater's bones."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from ...base.hints import did_you_mean, listing, quote
from ...game.rider.bones import PARENTS
from .anatomy import bones_by_shape
from .names import ARM, LEG, NAMED_BONES, SIDES, bone_named
from .sources.rig import SourceRig

_REQUIRED = ("HIPS", "HEAD", *(side + part for side in SIDES for part in (*ARM, *LEG)))
_SPINES = [("SPINE",), ("SPINE", "SPINE3"), ("SPINE", "SPINE1", "SPINE3")]
_WHOLE_SPINE = ("SPINE", "SPINE1", "SPINE2", "SPINE3")
_NECK = ("NECK", "NECK1")
MAPPABLE = tuple(bone for bone in PARENTS if bone in (*NAMED_BONES, *_WHOLE_SPINE, *_NECK))
_NAME_IT = "say which node it is with --bone, such as --bone LEFTARM=upper_arm.L"


def map_bones(rig: SourceRig, given: Mapping[str, str], warnings: list[str]) -> dict[str, int]:
    """The node for each bone. Limbs are found by name or shape; spine and neck lie between them."""
    chosen = {bone: _node_called(rig, name) for bone, name in given.items()}
    found = _by_name(rig, chosen)
    missing = [bone for bone in _REQUIRED if bone not in found]
    if missing:
        shaped = {b: n for b, n in bones_by_shape(rig).items() if n not in chosen.values()}
        found = shaped | chosen
    if not found.keys() >= set(_REQUIRED):
        names = [rig.names[node] for node in sorted(rig.joints)] or filter(None, rig.names)
        raise rig.unusable(
            f"no humanoid skeleton: nothing is named or shaped like {listing(missing, 6)}",
            f"{_NAME_IT}; the file has: {listing(names, 30)}",
        )
    if missing:
        shown = (f"{bone}={rig.names[found[bone]]}" for bone in ("HIPS", "LEFTARM", "LEFTUPLEG"))
        warnings.append(
            f"the bones of {rig.file} were told apart by the skeleton's shape, as in "
            f"{', '.join(shown)}; look at the result, and correct any with --bone"
        )
    if "HIPS" not in chosen:
        found["HIPS"] = _pelvis(rig, found)
    found = _trunk(rig, found) | found
    bones = {bone: found[bone] for bone in MAPPABLE if bone in found}
    _check_hierarchy(rig, bones)
    return bones


def _mapped_parent(bone: str, bones: Mapping[str, int]) -> str | None:
    parent = PARENTS[bone]
    return parent if parent is None or parent in bones else _mapped_parent(parent, bones)


def _by_name(rig: SourceRig, chosen: dict[str, int]) -> dict[str, int]:
    candidates: dict[str, list[int]] = {}
    for node, name in enumerate(rig.names):
        bone = bone_named(name)
        if bone and bone not in chosen and node not in chosen.values() and rig.is_bone(node):
            candidates.setdefault(bone, []).append(node)
    found = dict(chosen)
    for bone in filter(candidates.__contains__, MAPPABLE):
        found[bone] = _only_one(rig, bone, candidates[bone], found)
    for side in SIDES:  # some rigs go from the forearm straight to the fingers
        if (forearm := found.get(side + "FOREARM")) is not None and side + "HAND" not in found:
            below = [node for node in sorted(rig.joints) if rig.parents[node] == forearm]
            if below:
                found[side + "HAND"] = max(below, key=partial(_distance, rig, forearm))
    return found


def _node_called(rig: SourceRig, name: str) -> int:
    nodes = [node for node, each in enumerate(rig.names) if each == name]
    if not nodes:
        help = did_you_mean(name, rig.names, f"it has: {listing(filter(None, rig.names), 30)}")
        raise rig.unusable(f"no node is called {quote(name)}", help)
    return max(nodes, key=rig.joints.__contains__)


def _only_one(rig: SourceRig, bone: str, nodes: list[int], found: dict[str, int]) -> int:
    """Choose among a bone's candidates: prefer a skin's joint, then the one nearest the root."""
    above = found.get(_mapped_parent(bone, found) or "")
    nodes = [node for node in nodes if node in rig.joints] or nodes
    nodes = [node for node in nodes if above in rig.lineage(node)] or nodes
    tops = [node for node in nodes if not set(rig.lineage(node)[:-1]) & set(nodes)]
    if len(tops) > 1 and bone in _REQUIRED:
        raise rig.unusable(
            f"{bone} could be any of {listing(rig.names[node] for node in tops)}",
            f"export one character, or {_NAME_IT}",
        )
    return tops[0]


def _distance(rig: SourceRig, one: int, other: int) -> float:
    start, end = rig.world([one, other])[:, :3, 3]
    return float(np.linalg.norm(end - start))


def _pelvis(rig: SourceRig, found: dict[str, int]) -> int:
    """The node that acts as the hips. Some rigs hang the hips and both legs from one parent."""
    hips, thigh = found["HIPS"], found["LEFTUPLEG"]
    body = rig.parents[hips]
    beside = body >= 0 and all(rig.parents[found[side + "UPLEG"]] == body for side in SIDES)
    if beside and _distance(rig, body, hips) < _distance(rig, thigh, found["LEFTLEG"]):
        return body
    return hips


def _trunk(rig: SourceRig, found: dict[str, int]) -> dict[str, int]:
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


def _check_hierarchy(rig: SourceRig, bones: dict[str, int]) -> None:
    loose = {
        bone: parent
        for bone, node in bones.items()
        if (parent := _mapped_parent(bone, bones)) and bones[parent] not in rig.lineage(node)[:-1]
    }
    # A rig that was animated with IK may have both feet as goals, outside its legs.
    feet = [side + "FOOT" for side in SIDES]
    if all(foot in loose for foot in feet):
        loose = {bone: parent for bone, parent in loose.items() if bone not in feet}
    for bone, parent in loose.items():
        below, above = quote(rig.names[bones[bone]]), quote(rig.names[bones[parent]])
        raise rig.unusable(
            f"{below} ({bone}) does not hang from {above} ({parent})",
            "export the bones that deform the mesh, each under its parent, or correct the "
            "mapping with --bone",
        )
