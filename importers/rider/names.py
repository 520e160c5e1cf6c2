"""Recognises the skater's bones, and left and right, in the names of a rig's nodes."""

import re

from ...game.rider.bones import mixamo_name

SIDES = ("LEFT", "RIGHT")
ARM, LEG = ("ARM", "FOREARM", "HAND"), ("UPLEG", "LEG", "FOOT")

_MIDDLE = {"HIPS": ("hips", "pelvis", "hip"), "HEAD": ("head",)}
_SIDED = {
    "SHOULDER": ("shoulder", "clavicle", "collar"),
    "ARM": ("arm", "upperarm", "shldr", "shldrbend"),
    "FOREARM": ("forearm", "lowerarm", "forearmbend"),
    "HAND": ("hand", "wrist", "palm"),
    "UPLEG": ("upleg", "upperleg", "thigh", "thighbend"),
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
NAMED_BONES = frozenset(_BY_SPELLING.values())
_RIG_PREFIX = re.compile(r"mixamorig\d*|character\d+|bip\d+|def(?=[-_])|j_bip_(c_)?|cc_base")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def bone_named(name: str) -> str | None:
    """The skater's bone for a node's name, ignoring prefixes and numbers (`mixamorig:Hips_01`)."""
    bare = mixamo_name(name).rpartition("|")[2]
    if prefix := _RIG_PREFIX.match(bare):
        bare = bare[prefix.end() :]
    spellings = (re.sub(r"[\W_]", "", text) for text in (bare, re.sub(r"[\W_\d]+$", "", bare)))
    return next(filter(None, map(_BY_SPELLING.get, spellings)), None)


def side_named(name: str) -> int:
    """1 for the left, -1 for the right, 0 if it does not say."""
    words = {word.lower() for word in _WORD.findall(name)}
    return bool(words & {"l", "left"}) - bool(words & {"r", "right"})
