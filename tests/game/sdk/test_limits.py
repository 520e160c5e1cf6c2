"""Every command is accepted at each limit and refused just past it, at the game's stage."""

import pytest

from skatemod.game.builds import API1, API2
from skatemod.game.errors import Refusal
from skatemod.game.sdk.catalog import sdk_for
from skatemod.game.sdk.values import ArgumentError
from support.sdk_cases import API1_CASES, API2_CASES
from support.sdk_limits import arguments, variations

TABLES = {API1: API1_CASES, API2: API2_CASES}
KINDS = [pytest.param(b, kind, id=f"{b.name}-{kind}") for b, t in TABLES.items() for kind in t]


def ways_to_send(sdk, kind, case, fields):
    """Functions that give the command's fields: through its wrapper, and in a raw request."""
    if case.call:
        function, args = arguments(case, fields)
        yield lambda: sdk.binder(function)(args)
    if sdk.build.api == 2 and kind != "request":
        yield lambda: sdk.binder("commands.request")(["r", {"kind": kind, **fields}])[1]["command"]


def test_the_cases_cover_every_kind():
    for build, cases in TABLES.items():
        assert set(cases) == set(sdk_for(build).command_kinds)


@pytest.mark.parametrize(("build", "kind"), KINDS)
def test_limits_at_the_call(build, kind):
    sdk = sdk_for(build)
    for case in TABLES[build][kind]:
        for path, fields, accepted in [("", case.fields, True), *variations(case, case.limits)]:
            for send in ways_to_send(sdk, kind, case, fields):
                try:
                    outcome = send()[0]
                except ArgumentError as error:
                    outcome = error
                assert (outcome == kind) == accepted, f"{path}: {outcome} for {fields}"[:600]


@pytest.mark.parametrize(
    "kind", [k for k, cases in API2_CASES.items() if any(c.later for c in cases)]
)
def test_limits_at_execution(kind):
    sdk = sdk_for(API2)
    for case in API2_CASES[kind]:
        for game_text, limits in case.later.items():
            for path, fields, accepted in variations(case, limits):
                for send in ways_to_send(sdk, kind, case, fields):
                    try:
                        outcome = sdk.check_execution(*send())
                    except Refusal as refusal:
                        outcome = refusal.text
                    assert outcome == (None if accepted else game_text), f"{path}: {fields}"[:600]


@pytest.mark.parametrize("kind", [kind for kind in API2_CASES if kind != "request"])
def test_a_raw_command_refuses_an_unknown_field(kind):
    command = {"kind": kind, **API2_CASES[kind][0].fields, "surplus": 1}

    with pytest.raises(ArgumentError, match="unknown field `surplus`"):
        sdk_for(API2).binder("commands.request")(["r", command])
