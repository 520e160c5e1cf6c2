"""The commands of triggers, menus and the camera angle, at each limit and just past it."""

import math

import pytest

from skatemod.game.builds import API2, API2_MAIN
from skatemod.game.sdk.api2.families import camera_angle, retail_menus, triggers
from skatemod.game.sdk.catalog import sdk_for
from skatemod.game.sdk.values import ArgumentError
from support.sdk_cases import QUAT, keyed, label, options, under
from support.sdk_limits import (
    BOOLEAN,
    POINT,
    Case,
    Limit,
    arguments,
    between,
    count,
    integer,
    path,
    text,
    variations,
    vector,
    within,
    words,
)


def one_line(most, least=0):
    return Limit(text(most, least).accepted, [*text(most, least).refused, "a\n"])


def nested(depth):
    return {"not": nested(depth - 1)} if depth else {"modes": ["a"]}


ID = Limit(["a", "Aa_-.9", "a" * 96], ["", "a" * 97, "a b", "é", 1])
MODES = Limit([{}, ["a"] * 16], [["a"] * 17, ["a b"], {"a": 1}])
VALUE = Limit([True, -3, 1e300], ["1", math.inf, math.nan, {}])
CONDITION = Limit(
    [False, nested(8), {"all": [True] * 16}, {"any": {}}, {"fact": "a", "le": -1.5}],
    [
        *(1, {}, nested(9), {"any": [True] * 17}, {"modes": ["a"] * 17}, {"eq": 1}, {"fact": "a"}),
        *({"fact": "a", "lt": 1, "gt": 0}, {"not": True, "all": [True]}, {"fact": "", "eq": 1}),
        {"not": True, "eq": 1},
    ],
)
POSITIVE = Limit([1e-9, 1e6], [0, 1e6 + 0.01])
ENTRY = {
    "id": ID,
    **under(
        "options",
        label=label(96),
        help=one_line(512),
        icon=ID,
        category=ID,
        image=Limit(["a", "a" * 160], ["", "a" * 161, "a..b", "c:", "/a", "\\a"]),
        modes=MODES,
        position=integer(0, 63),
        screen=integer(0, 63),
        widget=words("option", "slider", "selector"),
    ),
}
NAMED = {"entry": "item", "id": "a"}
NAMES = {"entry": words("category", "item", "setting"), "id": ID}


def handle(example, limits):
    return Case("menus.handle entry id options", {**NAMED, "options": example}, {**NAMES, **limits})


CASES = {
    "camera_angle": [Case("camera.set_angle angle", {}, {"angle": words("low", "high")})],
    "camera_shot_tune": [
        Case(
            "camera.tune_shot shot patch",
            {"shot": "a", "patch": {}},
            {
                "shot": Limit(["a_9", "a" * 64], ["", "a" * 65, "A", "a-"]),
                "patch.PositionDistance": between(0, 50),
                "patch.PositionElevation patch.FramingPitch": within(90),
                "patch.PositionHeading": within(360),
                "patch.FramingRoll patch.FramingYaw": within(180),
                "patch.FramingLensLength": between(1, 200),
                "patch.ReferenceBoardOffset": within(5),
                "patch.SmoothingDirection patch.SmoothingElevation": between(0, 100),
                "patch.SmoothingYaw patch.SmoothingPitch": between(0, 100),
                "patch.TransitionTime": between(0, 10),
                "patch.Distance": Limit([], [1]),
            },
        )
    ],
    "trigger_box": [
        options(
            "triggers.box",
            {"center": [0, 0, 0], "half_extents": [1, 1, 1]},
            center=POINT,
            half_extents=vector(between(0.005, 5000)),
            rotation=QUAT,
            name=one_line(128),
            group=words("challenge", "stairs", "camera"),
        )
    ],
    "trigger_remove": [keyed("triggers.remove key")],
    "trigger_untrack": [keyed("triggers.untrack key")],
    "trigger_enable": [
        Case(
            "triggers.set_enabled id enabled",
            {"id": "a", "enabled": True},
            {"id": one_line(128, 1)},
        )
    ],
    "trigger_track": [options("triggers.track", {}, radius=between(0, 50), length=between(0, 100))],
    "trigger_configure": [
        Case(
            "triggers.configure options",
            {"options": {}},
            {
                "options.radius": between(0, 100),
                "options.length_scale options.length_pad options.foot_pad": within(100),
            },
        )
    ],
    **{
        f"menu_{kind}": [Case(f"menus.{kind} id options", {"id": "a", "options": {}}, ENTRY)]
        for kind in ("category", "item", "setting")
    },
    "menu_hide": [Case("menus.hide entry id modes", NAMED, {**NAMES, "modes": MODES})],
    "menu_unhandle": [Case("menus.unhandle entry id", NAMED, NAMES)],
    "menu_handle": [
        handle(
            {"confirm": {"title": "a"}},
            {
                "options.select options.highlight": BOOLEAN,
                "options.value": VALUE,
                "options.enabled options.visible options.confirm.when": CONDITION,
                "options.confirm.title options.confirm.yes options.confirm.no": label(96),
                "options.confirm.description": text(512),
            },
        ),
        handle(
            {"rule": {"kind": "slider", "step": 1}},
            under(
                "options.rule",
                step=POSITIVE,
                bars=POSITIVE,
                min=Limit([-1e6, 0.999], [-1e6 - 0.01, 1]),
                max=Limit([0.001, 1e6], [0, 1e6 + 0.01]),
                snap=Limit([-1e6, 1e6], [-1e6 - 0.01, 1e6 + 0.01]),
            ),
        ),
        handle(
            {"rule": {"kind": "toggle"}},
            {"options.rule.labels": Limit([["a", "b"]], [["a"], ["a"] * 3, ["a", "b c"]])},
        ),
        handle(
            {"rule": {"kind": "cycle", "count": 1}},
            under("options.rule", count=integer(1, 64), labels=count(1, 64, str)),
        ),
    ],
    "menu_set_value": [
        Case("menus.set_value id value", {"id": "a", "value": 1}, {"id": ID, "value": VALUE})
    ],
    "menu_movie": [
        Case(
            "menus.movie name path",
            {"name": "a", "path": "a.json"},
            {"name": text(160, 1), "path": path("json", any_case=True)},
        )
    ],
    "menu_bitmap": [
        Case(
            "menus.bitmap movie bitmap path",
            {"movie": "a", "bitmap": 0, "path": "a.png"},
            {
                "movie": text(160, 1),
                "bitmap": integer(0, 65535),
                "path": path("png", any_case=True),
            },
        )
    ],
}


def bound(function, values, build=API2_MAIN):
    try:
        return sdk_for(build).binder(function)(values)[1]
    except ArgumentError:
        return None


def test_the_cases_cover_every_kind():
    families = (camera_angle.FAMILY, retail_menus.FAMILY, triggers.FAMILY)

    assert set(CASES) == {command.kind for family in families for command in family.commands}


@pytest.mark.parametrize("kind", CASES)
def test_limits_at_the_call(kind):
    for case in CASES[kind]:
        for where, fields, accepted in [("", case.fields, True), *variations(case, case.limits)]:
            raw = ("commands.request", ["r", {"kind": kind, **fields}])
            for call in (arguments(case, fields), raw):
                assert (bound(*call) is not None) == accepted, f"{where}: {fields}"[:600]


@pytest.mark.parametrize(
    ("function", "values", "field", "value"),
    [
        ("triggers.set_enabled", ["a"], "enabled", True),
        ("triggers.set_enabled", ["a", 0], "enabled", True),
        ("triggers.set_enabled", ["a", False], "enabled", False),
        ("triggers.track", ["a", {}], "options", None),
        ("triggers.configure", [5], "options", None),
        ("input.override_action", ["left_stick_x", 1], "action", 64),
        ("input.override_action", ["b", 1], "action", 81),
    ],
)
def test_what_the_wrappers_make_of_their_arguments(function, values, field, value):
    assert bound(function, values)[field] == value


def test_only_the_wrapper_of_a_newer_build_takes_an_action_name():
    assert bound("input.override_action", ["a", 1], API2) is None
    assert bound("commands.request", ["r", {"kind": "input_override", "action": "a"}]) is None


def test_an_empty_table_is_a_list_to_which_the_usual_rules_apply():
    item = {"id": "a", "label": "A", "children": {}}

    assert bound("ui.menu", ["m", {"title": "T", "items": [item]}])
    assert bound("ui.menu", ["m", {"title": "T", "items": [item]}], API2) is None
    assert bound("ui.menu", ["m", {"title": "T", "items": {}}]) is None


def test_a_raw_mesh_write_takes_no_empty_uvs():
    data = {"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "indices": [0, 1, 2]}
    command = {"kind": "graphics_mesh_buffer_write", "key": "a"}

    assert bound("commands.request", ["r", {**command, "data": data}])
    assert bound("commands.request", ["r", {**command, "data": {**data, "uvs": {}}}]) is None


def test_a_table_with_names_is_refused_as_no_list():
    with pytest.raises(ArgumentError, match="expected a list"):
        sdk_for(API2_MAIN).binder("ui.menu")(["m", {"title": "T", "items": {"a": 1}}])
