"""Whether the Lua rules can come to another verdict on another build of the same API.

Running them again is the exact answer, and this says when that is needed.
"""

from collections.abc import Iterable

from ...game.builds import Build, builds_of
from ...game.codes import Diagnostic
from ...game.codes.sim import UNKNOWN_SDK_NAME
from ...game.sdk.catalog import sdk_for
from ...game.sdk.names import sdk_names
from ...game.sdk.spec.lists import ListOf
from ...game.sdk.spec.tables import Table
from .analysis import Analysis, SdkCall
from .flow.values import Data
from .probes import sdk_reads
from .rules import argument_rules
from .rules.calls import is_refused_by
from .rules.game_data import UNKNOWN_SNAPSHOT_FIELD
from .rules.sdk_names import BRANCH_ONLY
from .syntax.nodes import literal_key

_DEPEND_ON_THE_BUILD = {
    *argument_rules.BY_FAULT.values(),
    argument_rules.IGNORED_OPTION,
    BRANCH_ONLY,
    UNKNOWN_SDK_NAME,
    UNKNOWN_SNAPSHOT_FIELD,
}


def differing_builds(analysis: Analysis, found: Iterable[Diagnostic]) -> frozenset[Build]:
    builds = builds_of(analysis.build.api)
    if any(each.code in _DEPEND_ON_THE_BUILD for each in found):
        return frozenset(builds)
    # A newer build removes nothing, so what is right here is right there.
    older = builds[: builds.index(analysis.build)]
    return frozenset(build for build in older if _uses_something_newer(analysis, build))


def _uses_something_newer(analysis: Analysis, older: Build) -> bool:
    added = analysis.game.names - sdk_names(older)
    if any(name in added for _, name in sdk_reads(analysis)):
        return True
    sdk = sdk_for(older)
    calls = analysis.sdk_calls.values()
    if any(_may_differ(call, older) and is_refused_by(call, sdk) for call in calls):
        return True
    tables = _tables(older)
    return any(
        literal_key(node) in owner.spec.fields
        and literal_key(node) not in tables.get(owner.spec.name, owner.spec).fields
        for node, owners in analysis.indexes
        for owner in owners
        if isinstance(owner, Data) and isinstance(owner.spec, Table)
    )


def _may_differ(call: SdkCall, older: Build) -> bool:
    if sdk_for(older).functions.get(call.function.name) is not call.function:
        return True
    return any(isinstance(p.spec, ListOf) and p.argument.fields == {} for p in call.parts)


def _tables(build: Build) -> dict[str, Table]:
    """The tables that the game gives a mod, by name."""
    sdk = sdk_for(build)
    given = (sdk.snapshot, *(each.argument for each in sdk.callbacks.values()))
    return {t.name: t for spec in given if spec for t in spec.walk() if isinstance(t, Table)}
