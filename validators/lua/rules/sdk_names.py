"""Names under `sdk` that the build does not have."""

from collections.abc import Iterator

from ....game.codes import Diagnostic, Group, Severity
from ....game.codes.sim import UNKNOWN_SDK_NAME
from ....game.sdk.names import Origin, explain_unknown, meant_name, origin
from ..analysis import Analysis
from ..flow.values import SETTINGS, Builtin
from ..syntax.nodes import Index, Use, literal_key

OTHER_API = Group.LUA.error(
    "other-api",
    """The name belongs to the other API.

    API 1 has `sdk.vehicle`, `sdk.scene` and `sdk.trainer`. API 2 has `sdk.physics`,
    `sdk.graphics`, menus and the rest. A game build offers one of the two, and `api` in mod.json
    says which one the mod needs. It is only a note if the mod tests for the name, or reads
    `sdk.api_version`.
    """,
)
BRANCH_ONLY = Group.LUA.error(
    "branch-only",
    """The name exists only on a later branch of the game.

    Some branches add to the SDK without changing the API number: `sdk.career`, `sdk.music`,
    `sdk.world` and others. skatemod does not know their arguments. It is only a note if the mod
    tests for the name or for a capability first, and a warning for an event.
    """,
)
_RULES = {Origin.TYPO: UNKNOWN_SDK_NAME, Origin.OTHER_API: OTHER_API, Origin.BRANCH: BRANCH_ONLY}


def check_sdk_names(analysis: Analysis) -> Iterator[Diagnostic]:
    build, added = analysis.build, analysis.facts.added_builtins
    reads = list(sdk_reads(analysis))
    missing = [
        (node, name)
        for node, name in reads
        if name not in analysis.game.names
        and added.isdisjoint([f"sdk.{name}", f"sdk.{name}".rpartition(".")[0] + ".*"])
    ]
    members = {node.base: literal_key(node) for node in analysis.chunk.indexes}
    tested = {name for node, name in missing if analysis.is_tested(node)}
    asks_version = any(name == "api_version" for _, name in reads)
    asks_capability = any(name.startswith("capabilities.") for _, name in missing)
    levels = {name for _, name in reads if name.startswith("capabilities.") or ".version" in name}
    for node, name in missing:
        member = members.get(node)
        shown = f"{name}.{member}" if "." not in name and isinstance(member, str) else name
        source = origin(shown, build)
        is_typo = source is Origin.TYPO and meant_name(shown, build) is not None
        elsewhere = asks_version if source is Origin.OTHER_API else asks_capability and not is_typo
        root = name.partition(".")[0]
        if source is Origin.BRANCH and levels & {f"capabilities.{root}", f"{root}.version"}:
            elsewhere = True
        if name in tested or elsewhere or name.startswith("capabilities."):
            severity = Severity.WARNING if is_typo else Severity.NOTE
        else:
            severity = Severity.ERROR if node.use is Use.NEEDED else Severity.WARNING
        message = f"{build.name} has no `sdk.{name}`"
        help = explain_unknown(shown, build)
        yield _RULES[source].at(analysis.span(node), message, help, severity=severity)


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
