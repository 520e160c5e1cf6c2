"""What a mod reads of `sdk`, and which of those reads ask what kind of game it runs on."""

from collections.abc import Iterator
from functools import lru_cache

from ...game.builds import Build, builds_of
from ...game.sdk.catalog import sdk_for
from ...game.sdk.names import build_adding_name
from .analysis import Analysis
from .flow.values import SETTINGS, Builtin, OwnFunction
from .syntax.nodes import Call, Constructor, Expression, Index, Name, Operation, Use, literal_key


def sdk_reads(analysis: Analysis) -> Iterator[tuple[Index, str]]:
    """Each read of a named field of `sdk` or of one of its namespaces."""
    for node, owners in analysis.indexes:
        key = literal_key(node)
        if node.use is Use.WRITTEN or not isinstance(key, str):
            continue
        match owners:
            case [Builtin(name=owner) as value] if value != SETTINGS and not analysis.game.function(
                value
            ):
                if owner.partition(".")[0] == "sdk":
                    yield node, f"{owner}.{key}".removeprefix("sdk.")


@lru_cache(maxsize=1)
def probed_names(analysis: Analysis) -> set[str]:
    """The capabilities, versions and absent names of `sdk` on which some branch depends."""
    known = analysis.game.names
    reads = {
        node: name
        for node, name in sdk_reads(analysis)
        if name.startswith("capabilities.") or name.endswith("version") or name not in known
    }
    deciding = _deciding(analysis) if reads else ()
    return {name for node, name in reads.items() if node in deciding}


def asks_for(analysis: Analysis, needed: Build | None) -> bool:
    """Whether the mod tests a capability or version that tells if the game is `needed` or newer.

    With None, the name that it needs is in no build, so any absent capability may be its own.
    """
    builds, here = builds_of(analysis.build.api), analysis.sdk.constants
    for name in probed_names(analysis):
        if name.startswith("capabilities.") and name not in analysis.game.names:
            adding = build_adding_name(name, analysis.build)
            if not (needed and adding) or builds.index(adding) >= builds.index(needed):
                return True
        elif needed and name in here and sdk_for(needed).constants[name] != here[name]:
            return True
    return False


def _deciding(analysis: Analysis) -> set[Expression]:
    """The expressions whose values reach a condition or an `assert`."""
    chunk = analysis.chunk
    waiting = [*chunk.conditions, *{g.condition for call in chunk.calls for g in call.guards}]
    asserts = (c for c in chunk.calls if analysis.values(c.callee) == (Builtin("assert"),))
    waiting += [condition for call in asserts for condition in call.args[:1]]
    stored: dict[object, list[Expression]] = {}
    for store in chunk.stores:
        stored.setdefault(literal_key(store.target), []).append(store.value)
    found: set[Expression] = set()
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting += _inputs(analysis, node)
            waiting += stored.pop(literal_key(node), ()) if isinstance(node, Index) else ()
    return found


def _inputs(analysis: Analysis, node: Expression) -> list[Expression]:
    match node:
        case Operation():
            return list(node.operands)
        case Name():
            return node.variable.sources
        case Index():
            return [node.base]
        case Constructor():
            return [value for _, value in node.fields.values()]
        case Call():
            own = (f.node for f in analysis.values(node.callee) if isinstance(f, OwnFunction))
            return [*node.args, *(result for function in own for result in function.results)]
    return []
