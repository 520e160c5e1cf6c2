"""What the game's wrappers do to arguments, and what an author is told about a wrong one."""

import math
import random

import pytest

from skatemod.game.builds import API1, API1_BIKES, API1_TYRES, API2, API2_LATE, BUILDS
from skatemod.game.errors import Refusal
from skatemod.game.numbers import f32
from skatemod.game.sdk.catalog import sdk_for
from skatemod.game.sdk.inputs import suggest_key
from skatemod.game.sdk.names import explain_unknown
from skatemod.game.sdk.values import UNKNOWN, ArgumentError, Opaque, OpenTable, Unknown
from support.sdk_cases import API2_CASES
from support.sdk_limits import arguments

V = [1, 2, 3]


def bind(name, *args, build=API2):
    return sdk_for(build).binder(name)(list(args))


@pytest.mark.parametrize(
    ("name", "args", "expected"),
    [
        ("physics.impulse", ["a", [0.1, 0, 1], None, "surplus"], {"impulse": (f32(0.1), 0, 1)}),
        ("graphics.mesh", ["a", {"colour": 5, "opacity": False}], {"opacity": 1, "path": ""}),
        ("graphics.mesh", ["a", {"visible": 0, "deform_nodes": {}}], {"visible": True}),
        ("graphics.set_visible", ["a", 0], {"visible": True}),
        ("graphics.set_visible", ["a"], {"visible": False}),
        ("physics.debug_colliders", [1], {"enabled": False}),
        ("physics.prismatic", ["j", {"body_a": "a", "body_b": "b"}], {"axis": (0, -1, 0)}),
        ("audio.stop", ["a", False], {"fade_out": f32(0.03)}),
        ("camera.clear", ["ignored"], {"body": None, "offset": (0, 2.5, -6)}),
        ("camera.watch", [12], {"peer": "12"}),
        ("rig.reset_part", [3, {"collision": True}], {"index": 3, "options": None}),
        ("net.publish", ["a", {"n": math.nan, "e": {}}], {"value": {"e": {}, "n": None}}),
        ("bodies.angular_impulse", [{"kind": "board", "index": 6, "x": 1}, V], {"angular": True}),
        ("bodies.angular_impulse", [{"kind": "mod", "key": "a"}, V], {"torque": (1, 2, 3)}),
        ("engine.inspect", ["a", "graphs"], {"command": ("engine_inspect", {"system": "graphs"})}),
        ("physics.velocity_at", [5, V], {"key": "5"}),
    ],
)
def test_wrappers_fill_and_drop_fields(name, args, expected):
    fields = bind(name, *args)[1]

    assert {key: fields[key] for key in expected} == expected


def test_spring_options_fall_back_on_each_other():
    ray = bind("physics.spring_ray", "a", {"rest_length": 0.5, "damping": 9, "relaxation": 2})[1]
    spring = {"position": 2, "target_position": 1, "stiffness": 1, "damping": 1}

    assert [ray["options"][k] for k in ("max_travel", "compression", "relaxation")] == [0.5, 9, 2]
    assert bind("physics.joint_spring", "a", spring)[1]["spring"]["target_position"] == 2


def test_mesh_data_is_repacked():
    data = {"positions": [[*V, 9]] * 2, "indices": [-1, 1.9], "uvs": [[0, 1]] * 2, "colors": {}}

    assert bind("graphics.mesh_buffer_write", "a", data | {"mine": 1})[1]["data"] == {
        "positions": ((1, 2, 3), (1, 2, 3)),
        "indices": (0, 1),
        "normals": None,
        "colors": None,
        "uvs": (0, 1, 0, 1),
    }
    with pytest.raises(ArgumentError, match="colors has 6 entries for 2 positions"):
        bind("graphics.mesh_buffer_write", "a", data | {"colors": [[1, 1, 1]] * 2})


def test_only_the_late_build_takes_an_empty_table_for_a_list():
    assert bind("player.detach", {"candidates": {}}, build=API2_LATE)[0] == "player_detach"
    assert bind("ui.canvas", "a", {"items": {}})[1]["options"]["items"] == ()
    assert bind("physics.raycast", V, V, {"exclude": {}})[1]["options"]["exclude"] == ()
    with pytest.raises(ArgumentError, match="invalid type: map, expected a sequence"):
        bind("player.detach", {"candidates": {}})


@pytest.mark.parametrize(
    ("function", "table", "first", "before"),
    [
        ("vehicle.control", {"pitch": -1}, API1_TYRES, API1),
        ("vehicle.control", {"lean": 1, "trick": 2, "clutch": True}, API1_BIKES, API1_TYRES),
        ("vehicle.tune", {"lean_max": 1.4, "flip_rate": 12}, API1_BIKES, API1_TYRES),
    ],
)
def test_later_vehicle_fields_need_their_build(function, table, first, before):
    assert bind(function, "kart", table, build=first)[1]["key"] == "kart"
    with pytest.raises(ArgumentError, match="unknown field"):
        bind(function, "kart", table, build=before)


@pytest.mark.parametrize(
    ("name", "args", "field", "said"),
    [
        ("log", [5], "text", ["is 5", "tostring()", "invalid type: integer"]),
        ("log", [Opaque("function")], "text", ["a function", "unsupported value type"]),
        ("net.publish", ["a", [Opaque("cyclic table")]], "value[1]", ["recursive table detected"]),
        ("ui.text", ["myHud", ""], "key", ['"my_hud"', "Invalid command arguments (overlay)"]),
        ("camera.set", [{"x": 1}], "position", ["without names"]),
        ("camera.rig", ["a", {"fovy": 1}], "options.fovy", ["did you mean `fov`?"]),
        ("audio.update", ["a", {"volume": 1.5}], "options.volume", ["is 1.5", "from 0 to 1"]),
        ("session.transfer", [1.0], "peer", ['"1.0"', "all digits"]),
        ("commands.request", ["a", {"kind": "log"}], "command.text", ["missing field `text`"]),
        ("engine.inspect", ["a", "graph"], "system", ["Invalid command arguments (request)"]),
        ("assets.objects", ["a.gltf"], "path", ["invalid GLB path"]),
    ],
)
def test_an_error_names_the_field_the_value_and_the_cure(name, args, field, said):
    with pytest.raises(ArgumentError) as caught:
        bind(name, *args)

    assert caught.value.field == field
    assert [text for text in said if text not in str(caught.value)] == []


def test_a_query_out_of_range_passes_the_call_and_gives_nil():
    sdk = sdk_for(API2)
    sdk.check_execution(*bind("physics.spring_ray", "a", {"max_travel": 0}))

    with pytest.raises(Refusal, match=r"options\.stiffness is 0"):
        sdk.check_execution(*bind("physics.spring_ray", "a", {"stiffness": 0}))


@pytest.mark.parametrize(
    ("name", "build", "said"),
    [
        ("physics.impuls", API2, "did you mean `sdk.physics.impulse`?"),
        ("phyics.force", API2, "did you mean `sdk.physics.force`?"),
        ("player.raycast", API2, "did you mean `sdk.physics.raycast`?"),
        ("vehicle.spawn", API2, "belongs to API 1"),
        ("ui.menu", API1, "belongs to API 2"),
        ("career.start", API2, "came with api2-late"),
        ("scene.held_cube", API1, "later branch"),
        ("time.zzz", API2, "sdk.time has after, cancel, elapsed"),
    ],
)
def test_an_unknown_name_is_explained(name, build, said):
    assert said in explain_unknown(name, build)


def test_everyday_key_names_lead_to_the_games():
    typed = ["w", "1", "f10", "Shift", "esc", "up", "Key5", "KeySpace", "LCtrl"]
    meant = "KeyW Digit1 F10 ShiftLeft Escape ArrowUp Digit5 Space ControlLeft"

    assert [suggest_key(name) for name in typed] == meant.split()


ODD_VALUES = [
    *(None, True, False, 0, -1, 2**63 - 1, 0.5, 1e300, -math.inf, math.nan, "", "a", "mod", "\0é"),
    *({}, [], [None], V, [V], [{}], [[None, "a"]], {1.5: 1, True: 2}, {"kind": []}, {"type": 1}),
    *(Opaque("function"), UNKNOWN, Unknown("table"), Unknown("float"), OpenTable(), [UNKNOWN] * 3),
]


def damaged(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.8:
        value = value.copy()
        key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
        value[key] = damaged(value[key], rng)
        return value
    return rng.choice(ODD_VALUES)


def outcome(sdk, name, args):
    try:
        kind, fields = sdk.binder(name)(args)
        if kind == "request" and fields["command"] is not UNKNOWN:
            kind, fields = fields["command"]
        sdk.check_execution(kind, fields)
    except (ArgumentError, Refusal) as error:
        return "refused" if error.help else "unexplained"
    return "accepted"


def test_any_arguments_are_accepted_or_refused_with_help():
    rng, outcomes = random.Random(3), set()
    for build in BUILDS.values():
        for name in sdk_for(build).functions:
            for _ in range(15):
                args = rng.choices(ODD_VALUES, k=rng.randrange(5))
                outcomes.add(outcome(sdk_for(build), name, args))
    for kind, cases in API2_CASES.items():
        for case in cases * 80:
            fields = damaged(case.fields, rng)
            if isinstance(fields, dict) and all(isinstance(key, str) for key in fields):
                raw = ["a", {"kind": kind, **fields}]
                outcomes.add(outcome(sdk_for(API2), "commands.request", raw))
                if case.call:
                    outcomes.add(outcome(sdk_for(API2), *arguments(case, fields)))

    assert outcomes == {"accepted", "refused"}


def test_deeply_nested_data_is_refused():
    value, menu = [1], {"id": "a", "label": "a"}
    for _ in range(20_000):
        value, menu = [value], {"id": "a", "label": "a", "children": [menu]}

    with pytest.raises(ArgumentError, match="nested too deeply"):
        bind("net.publish", "a", value)
    with pytest.raises(ArgumentError, match="empty below level 4"):
        bind("ui.menu", "a", {"title": "a", "items": [menu]})


def test_a_joint_with_two_faults_is_refused_for_its_bodies():
    joint = {"body_a": "a", "body_b": "a", "axis": [0, 0, 0]}

    with pytest.raises(Refusal, match="joint bodies must differ"):
        sdk_for(API2).check_execution(*bind("physics.revolute", "j", joint))


def test_a_request_inside_a_request_is_refused_in_the_games_words():
    inner = {"kind": "request", "key": "b", "command": {"kind": "log", "text": "a"}}

    with pytest.raises(ArgumentError, match=r"Invalid command arguments \(request\).*nested"):
        bind("commands.request", "a", inner)
