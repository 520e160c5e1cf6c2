"""Names under `sdk` that the build does not have."""

from collections.abc import Iterator

from ....game.codes import Diagnostic, Group, Severity
from ....game.codes.sim import UNKNOWN_SDK_NAME
from ....game.sdk.names import Origin, build_adding_name, explain_unknown, meant_name, origin
from ..analysis import Analysis
from ..probes import asks_for, probed_names, sdk_reads
from ..syntax.nodes import Use, literal_key

OTHER_API = Group.LUA.error(
    "other-api",
    """The name belongs to the other API.

    API 1 has `sdk.vehicle`, `sdk.scene` and `sdk.trainer`. API 2 has `sdk.physics`,
    `sdk.graphics`, menus and the rest. A game build offers one of the two, and `api` in mod.json
    says which one the mod needs. It is only a note if the mod tests for the name, or tests
    `sdk.api_version`.
    """,
)
BRANCH_ONLY = Group.LUA.error(
    "branch-only",
    """The name exists only in a newer build of the game, or in another fork.

    Builds and forks add to the SDK without changing the API number. The help names the build,
    which `game` in skatemod.toml selects, or the fork. It is only a note if the mod first tests for
    the name or for one of that build's capabilities, and a warning for an event.
    """,
)
_RULES = {
    Origin.TYPO: UNKNOWN_SDK_NAME,
    Origin.OTHER_API: OTHER_API,
    Origin.NEWER_BUILD: BRANCH_ONLY,
    Origin.FORK: BRANCH_ONLY,
}


def check_sdk_names(analysis: Analysis) -> Iterator[Diagnostic]:
    build, added = analysis.build, analysis.facts.added_builtins
    missing = [
        (node, name)
        for node, name in sdk_reads(analysis)
        if name not in analysis.game.names
        and added.isdisjoint([f"sdk.{name}", f"sdk.{name}".rpartition(".")[0] + ".*"])
    ]
    if not missing:
        return
    members = {node.base: literal_key(node) for node in analysis.chunk.indexes}
    tested = {name for node, name in missing if analysis.is_tested(node)}
    for node, name in missing:
        member = members.get(node)
        shown = f"{name}.{member}" if "." not in name and isinstance(member, str) else name
        source = origin(shown, build)
        is_typo = source is Origin.TYPO and meant_name(shown, build) is not None
        if source is Origin.OTHER_API:
            elsewhere = "api_version" in probed_names(analysis)
        else:
            elsewhere = not is_typo and asks_for(analysis, build_adding_name(shown, build))
        if name in tested or elsewhere or name.startswith("capabilities."):
            severity = Severity.WARNING if is_typo else Severity.NOTE
        else:
            severity = Severity.ERROR if node.use is Use.NEEDED else Severity.WARNING
        message = f"{build.name} has no `sdk.{name}`"
        help = explain_unknown(shown, build)
        yield _RULES[source].at(analysis.span(node), message, help, severity=severity)
