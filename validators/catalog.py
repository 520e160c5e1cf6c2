"""Every rule. A rule registers itself when its module is imported."""

from importlib import import_module
from pkgutil import walk_packages

from ..base.errors import SkatemodError
from ..base.hints import did_you_mean
from .rules import RULES, Group, Rule

_WHERE_CODES_ARE = "`skatemod explain` lists them all; the warnings of `sim` are in docs/sim.md"


def all_rules() -> list[Rule]:
    """By group, then by code."""
    package = import_module(".", __package__)
    for module in walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)
    groups = list(Group)
    return sorted(RULES.values(), key=lambda rule: (groups.index(rule.group), rule.code))


def rule_named(code: str) -> Rule:
    rules = {rule.code: rule for rule in all_rules()}
    if code not in rules:
        help = did_you_mean(code, rules, _WHERE_CODES_ARE)
        raise SkatemodError(f"`check` has no rule called {code!r}", help)
    return rules[code]
