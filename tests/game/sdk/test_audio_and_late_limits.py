"""The game's audio and all that `api2-late` adds: each limit, from both sides."""

from importlib import import_module

import pytest

from skatemod.game.builds import API2_LATE, API2_MAIN
from skatemod.game.sdk.catalog import sdk_for
from skatemod.game.sdk.values import UNKNOWN, ArgumentError, OpenTable
from support.audio_cases import MAIN_CASES
from support.late_cases import LATE_CASES, PART, TUNING
from support.sdk_limits import arguments, variations

TABLES = {API2_MAIN: MAIN_CASES, API2_LATE: LATE_CASES}
KINDS = [pytest.param(b, kind, id=f"{b.name}-{kind}") for b, t in TABLES.items() for kind in t]


def bind(function, *args):
    return sdk_for(API2_LATE).binder(function)(list(args))[1]


def accepts(binder, args):
    try:
        binder(args)
    except ArgumentError:
        return False
    return True


def kinds_of(*families):
    modules = (import_module(f"skatemod.game.sdk.api2.families.{name}") for name in families)
    return {command.kind for module in modules for command in module.FAMILY.commands}


def test_the_cases_cover_every_kind():
    late_only = set(sdk_for(API2_LATE).commands) - set(sdk_for(API2_MAIN).commands)
    assert kinds_of("game_audio", "world_audio") <= set(MAIN_CASES)
    assert late_only <= set(LATE_CASES)


def test_the_late_build_has_as_much_as_the_game():
    sdk = sdk_for(API2_LATE)
    capabilities = [name for name in sdk.constants if name.startswith("capabilities.")]
    counts = len(sdk.functions), len(sdk.commands), len(sdk.events), len(capabilities)
    assert counts == (231, 153, 26, 37)


@pytest.mark.parametrize(("build", "kind"), KINDS)
def test_limits_at_the_call(build, kind):
    sdk = sdk_for(build)
    for case in TABLES[build][kind]:
        for path, fields, accepted in [("", case.fields, True), *variations(case, case.limits)]:
            ways = [("commands.request", ["r", {"kind": kind, **fields}])]
            ways += [arguments(case, fields)] if case.call else []
            for function, args in ways:
                assert accepts(sdk.binder(function), args) == accepted, (function, path, args)


def patch_with(path, value):
    *steps, last = path.split(".")
    if "parts" in steps:
        return {"ped_body": {"parts": [{**PART, last: value}]}}
    for step in reversed([*steps, last]):
        value = {step: value}
    return value


@pytest.mark.parametrize("domain", TUNING)
def test_limits_of_the_world_tuning(domain):
    binder = sdk_for(API2_LATE).binder("world.set_tuning")
    for paths, limit in TUNING[domain].items():
        for path in paths.split():
            for accepted, values in ((True, limit.accepted), (False, limit.refused)):
                for value in values:
                    patch = patch_with(path, value)
                    assert accepts(binder, [domain, patch]) == accepted, (path, value)


def test_a_wrong_tuning_field_is_named_with_the_games_words():
    with pytest.raises(ArgumentError) as caught:
        bind("world.set_tuning", "living_world", {"ped_brain": {"wander_sped": 1}})
    assert caught.value.path == ("patch", "ped_brain", "wander_sped")
    assert caught.value.message.endswith("[Invalid command arguments (world_set_tuning)]")
    assert "wander_speed" in caught.value.help


@pytest.mark.parametrize(
    ("function", "args", "expected"),
    [
        ("audio.subscribe", [], {"tags": None}),
        ("audio.subscribe", [{}], {"tags": ()}),
        ("minimap.show", [0], {"shown": True}),
        ("loading.retail", [], {"shown": False}),
        ("career.set_flag", ["a"], {"value": True}),
        ("career.grant_reward", ["a", 1], {"big": False}),
        ("challenges.set_enabled", ["a", False], {"enabled": False}),
        ("challenges.configure", ["a", {}], {"options": None}),
        ("music.caption", ["text"], {"options": None}),
        ("music.queue_playlist", ["a", {"soundtrack": 1}], {"queue": True, "soundtrack": False}),
        ("triggers.teleporter", ["a", {}], {"options": None}),
        ("input.rumble", [], {"low": 0, "high": 0, "channel": 0}),
        ("loading.hint", ["a", False], {"line": None}),
        ("loading.coach_frank", ["a", "b"], {"line": {"panel": "coach_frank", "text": "b"}}),
        (
            "loading.stat",
            ["a", {"label": "b", "value": "c", "more": 1}],
            {"line": {"panel": "stat", "label": "b", "value": "c"}},
        ),
        ("loading.release", ["a"], {"held": False}),
        (
            "world.tuning",
            ["a", "props"],
            {"command": ("engine_inspect", {"system": "world_tuning:props"})},
        ),
        (
            "audio.tuning",
            ["a", "bus", "b/c"],
            {"command": ("engine_inspect", {"system": "audio_tuning:bus/b/c"})},
        ),
    ],
)
def test_what_the_wrappers_make_of_their_arguments(function, args, expected):
    fields = bind(function, *args)
    assert {name: fields[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("function", "fine", "wrong"),
    [
        ("audio.tuning", ["bus", "a/" * 125 + "ab"], ["bus", "a/" * 126 + "a"]),
        ("audio.tuning", ["reverb"], ["grain"]),
        ("audio.tuning", ["bus", 3], ["bus", "a b"]),
        ("world.tuning", ["decals"], ["roads"]),
        ("loading.hint", [{"title": "a", "text": "b" * 512}], [{"title": "a", "text": "b" * 513}]),
        ("loading.coach_frank", ["a"], [""]),
        ("loading.stat", [{"label": "a", "value": "1"}], [{"label": "a", "value": 1}]),
    ],
)
def test_limits_of_the_functions_that_compose_their_command(function, fine, wrong):
    binder = sdk_for(API2_LATE).binder(function)
    assert (accepts(binder, ["a", *fine]), accepts(binder, ["a", *wrong])) == (True, False)


@pytest.mark.parametrize("unknown", [UNKNOWN, OpenTable()])
@pytest.mark.parametrize(
    "call",
    [
        ("audio.subscribe",),
        ("audio.rule", "a"),
        ("audio.set_tuning", "bus"),
        ("world.set_tuning", "vehicles"),
        ("world_audio.spawn", "a", "emitter"),
        ("world_audio.event", "a", "impact"),
        ("loading.hint", "a"),
        ("triggers.teleporter", "a"),
        ("career.set_teammate_look", 1),
    ],
    ids=lambda call: call[0],
)
def test_a_table_that_check_cannot_know_is_accepted(call, unknown):
    assert accepts(sdk_for(API2_LATE).binder(call[0]), [*call[1:], unknown])
