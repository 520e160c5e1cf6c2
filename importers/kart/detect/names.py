"""What authors' names hint at."""

import re

from ....base.gltf.placement import Part

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_FRONT = re.compile(
    r"front.*|head(light|lamp)s?|hood|bonnet|grille?|windshield|windscreen|handlebars?|nose"
    r"|fl|fr|lf|rf|frnt|avant|vorne|delantera"
)
_REAR = re.compile(
    r"rear.*|back(wheel|light|tire|bumper)?s?|tail.*|brakelights?|trunk|boot|exhausts?|spoiler"
    r"|rl|rr|lr|bl|br|arriere|hinten|trasera"
)


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name[:200])]


def named_end(part: Part) -> int:
    """1 if the part's names put it at the front, -1 at the rear, else 0."""
    names = [node.name for node in part.node.ancestors(3)]
    if part.primitive.material:
        names.append(part.primitive.material.name)
    for name in names:
        found = words(name)
        if end := any(map(_FRONT.fullmatch, found)) - any(map(_REAR.fullmatch, found)):
            return end
    return 0
