"""A valid example of every API 2 command, with the limits of its fields."""
# ruff: noqa: E501

import math

from support.sdk_limits import (
    BOOLEAN,
    FINITE,
    KEY,
    POINT,
    RGB,
    SCALE,
    UNIT,
    VEC,
    Case,
    Limit,
    above,
    at_least,
    between,
    count,
    integer,
    numbers_only,
    path,
    step,
    text,
    vector,
    within,
    words,
)

V, K = [1, 2, 3], {"key": "a"}
QUAT = Limit(
    [[0, 0, 0, 10], [-10, 0, 0, 0], [0, 0, 0, 1.1e-4]], [[0, 0, 0, 10.001], [0, 0, 0, 9e-5], V]
)
DIRECTION = Limit([[0, 2, 0], [1.1e-4, 0, 0]], [[0, 2.001, 0], [9e-5, 0, 0]])
NODE = Limit(text(120, 1).accepted, [*text(120, 1).refused, "a\nb"])
PEER = Limit(["0", "9" * 20], ["", "1" * 21, "1.0", "-1", "٣"])
HULL = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
SPRING = {"target_position": 0, "stiffness": 1, "damping": 1}
TRIANGLE = {"positions": HULL[:3], "indices": [0, 1, 2]}


def label(most):
    return Limit(text(most, 1).accepted, [*text(most, 1).refused, "  ", "a\tb"])


def under(prefix, **limits):
    return {f"{prefix}.{name}": limit for name, limit in limits.items()}


def keyed(call, limits=None, later=None, **fields):
    return Case(call, K | fields, {"key": KEY, **(limits or {})}, later or {})


def options(call, example, **limits):
    return keyed(f"{call} key options", under("options", **limits), options=example)


def spawn(shape, limits=None, later=None, **body):
    late = {game: {path: numbers_only(limit)} for game, (path, limit) in (later or {}).items()}
    body = {"body_type": "dynamic", "shape": shape, **body}
    return keyed("physics.spawn key body", limits, late, body=body)


def joint(name, anchor, limit):
    limits = Limit([[-limit, limit], [1, 1]], [[step(-limit, -1), 0], [0, step(limit, 1)], [1, 0]])
    return keyed(
        f"physics.{name} key *",
        {"body_a body_b": KEY, "anchor_a anchor_b": anchor, "limits": limits},
        {
            "joint axis must be non-zero": {"axis": Limit([[2e-6, 0, 0]], [[9e-7, 0, 0]])},
            "joint bodies must differ": {"body_b": Limit(["y"], ["x"])},
        },
        **{"body_a": "x", "body_b": "y", "anchor_a": V, "anchor_b": V},
    )


def spring(prefix):
    ranges = {
        "stiffness": between(0, 1e5),
        "damping": between(0, 1e4),
        "max_force": between(0, 1e6),
    }
    return under(prefix, target_position=FINITE, **ranges)


def nested(levels):
    item = {"id": f"i{levels}", "label": "x"}
    return [item | {"children": nested(levels - 1)} if levels > 1 else item]


def per_vertex(prefix):
    return {
        f"{prefix}.positions.1": POINT,
        f"{prefix}.normals": Limit(
            [[each] * 3 for each in DIRECTION.accepted],
            [[[0, 1, 0]] * 2, *([each] * 3 for each in DIRECTION.refused)],
        ),
        f"{prefix}.colors": Limit([[0] * 12, [1] * 12], [[1] * 11, [1.001] * 12, [-0.001] * 12]),
        f"{prefix}.uvs": Limit([[-1000] * 6, [1000] * 6], [[0] * 7, [1000.001] * 6]),
    }


BOX = {"type": "box", "half_extents": V}
DESTINATION = under("options", position=POINT, heading=within(1000), velocity=vector(within(200)))
POSE = {"position": POINT, "rotation": QUAT, "scale": SCALE}
SOUND = {
    "volume": UNIT,
    "pitch": between(0.25, 4),
    "position": POINT,
    "offset": vector(within(100)),
}
PIXELS = Limit([64, 80, 512], [48, 72, 528, 64.0])
SIZE = above(0, 100)
MODEL_OPTIONS = (
    "model options: max_hulls 1..64, resolution 32..128, concavity 0.0001..0.1, "
    "finite nonzero scale required"
)

# fmt: off
API2_CASES = {
    "log": [Case("log text", {"text": "a"}, {"text": text(2048)})],
    "overlay": [keyed("ui.text key text", {"text": text(1024)}, text="a")],
    "multiplayer_debug": [keyed("ui.multiplayer_debug key text", {"text": text(1024)}, text="a")],
    "network_state": [keyed("net.publish key value", {"value": Limit(
        [None, "a" * 510, "\n" * 255, [1e-5] * 63, {"a": [1, 2.0, {}]}],
        ["a" * 511, "\n" * 256, [1e-5] * 64, {2: "a"}])})],
    "request": [keyed("commands.request key command", {"command": Limit(
        [{"kind": "session_claim"}],
        [{}, {"kind": "x"}, {"kind": "request", "key": "a", "command": {"kind": "session_claim"}}])},
        command={"kind": "log", "text": "a"})],
    "engine_inspect": [Case("", {"system": "graphs"}, {"system": words("graphs", "scoring")})],
    "physics_spawn": [
        spawn(BOX, under("body", body_type=words("dynamic", "kinematic", "static"), ccd=BOOLEAN,
                         sensor=BOOLEAN, membership=integer(0, 2**32 - 1),
                         filter=integer(0, 2**32 - 1), contact_group=Limit([21], [-1, 1.0]),
                         mass=Limit([0, math.nan], ["1"])), {
            "mass must be finite and > 0": ("body.mass", above(0)),
            "position out of range": ("body.position", POINT),
            "heading must be finite": ("body.heading", FINITE),
            "friction must be in 0..2": ("body.friction", between(0, 2)),
            "damping must be finite and >= 0": (
                "body.linear_damping body.angular_damping", at_least(0)),
            "contact_group must be in 0..=20": ("body.contact_group", Limit([0, 20], [21])),
            "center_of_mass out of range": ("body.center_of_mass", vector(within(10))),
            "collider_offset out of range": ("body.collider_offset", vector(within(10))),
            "inertia_half_extents invalid": ("body.inertia_half_extents", vector(above(0, 10))),
            "box half_extents invalid": ("body.shape.half_extents", vector(SIZE))}),
        spawn(BOX, under("body.deformation", yield_speed=between(0.5, 100),
                         compliance=between(0.001, 0.2), radius=between(0.1, 5),
                         max_displacement=between(0.01, 2), max_step=between(0.001, 0.55),
                         cooldown=between(0.05, 2), resolution=Limit(
                             [[2, 2, 2], [25, 2, 2], [16, 16, 8]],
                             [[1, 2, 2], [26, 2, 2], [25, 21, 4], [2.0, 2, 2]]))
              | {"body.deformation": Limit([{}], [{"max_displacement": 0.2}])},

              deformation={"max_step": 0.01}),
        spawn({"type": "sphere", "radius": 1}, later={
            "radius invalid": ("body.shape.radius", SIZE)}),
        spawn({"type": "capsule", "radius": 1, "half_height": 1}, later={
            "radius invalid": ("body.shape.radius", SIZE),
            "capsule half_height invalid": ("body.shape.half_height", SIZE)}),
        spawn({"type": "convex", "points": HULL}, later={
            "convex needs 4..=512 points": ("body.shape.points", count(4, 512, lambda n: V)),
            "convex points invalid": ("body.shape.points.1", vector(within(1000)))}),
        spawn({"type": "compound", "hulls": [HULL]}, later={
            "compound needs 1..64 convex parts": ("body.shape.hulls", count(1, 64, lambda n: HULL)),
            "compound contains invalid or oversized convex part": (
                "body.shape.hulls.1", count(4, 2048, lambda n: V)),
            "compound exceeds 8192 hull vertices; lower max_hulls/resolution": (
                "body.shape.hulls", Limit([[[V] * 2048] * 4], [[[V] * 1639] * 4 + [[V] * 1637]]))}),
        spawn({"type": "mesh", "path": "a.glb", "object": "a"})._replace(later={
            "invalid collider GLB path": {"body.shape.path": path("glb")},
            "invalid GLB object name": {"body.shape.object": text(120, 1)}}),
        spawn({"type": "model", "path": "a.glb", "options": {}})._replace(later={
            "invalid model GLB path": {"body.shape.path": path("glb")},
            "model object selector exceeds 120 bytes": {"body.shape.object": text(120)},
            MODEL_OPTIONS: under(
                "body.shape.options", max_hulls=Limit([1, 64], [0, 65]),
                resolution=Limit([32, 128], [31, 129]),
                concavity=numbers_only(between(0.0001, 0.1)),
                scale=vector(Limit([-100, 100, 1e-4, -1e-4], [100.001, step(1e-4, -1), 0])))}),
        spawn(BOX, deformation={})._replace(later={
            "sensors cannot deform": {"body.sensor": Limit([False], [True])},
            "deformation requires box, convex or resolved compound geometry": {
                "body.shape": Limit([BOX], [{"type": "sphere", "radius": 1}])}}),
    ],
    "physics_remove": [keyed("physics.remove key")],
    "physics_remove_joint": [keyed("physics.remove_joint key")],
    "physics_add_collider": [
        keyed("physics.add_collider key *", {
            "position": POINT, "friction": between(0, 2), "shape": Limit([], [BOX]),
            "shape.points": count(4, 512, lambda n: V), "shape.points.1": vector(within(1000))},
            {"extra collider exceeds finite geometry/body limits": {
                "position": vector(Limit([-100, 100], [100.001]))}},
            shape={"type": "convex", "points": HULL}),
        keyed("physics.add_collider key *", {
            "shape.path": Limit(["a", "a" * 256], ["", "a" * 257, "a..b", "a\\b"]),
            "shape.object": text(120, 1)}, shape={"type": "mesh", "path": "a", "object": "a"})],
    "physics_force": [keyed("physics.force key force point", {"force": VEC, "point": POINT}, force=V)],
    "physics_impulse": [
        keyed("physics.impulse key impulse point", {"impulse": VEC, "point": POINT}, impulse=V)],
    "physics_torque": [keyed("physics.torque key torque", {"torque": VEC}, torque=V)],
    "physics_torque_impulse": [keyed("physics.torque_impulse key torque", {"torque": VEC}, torque=V)],
    "physics_set_linvel": [keyed("physics.set_linvel key linvel", {"linvel": VEC}, linvel=V)],
    "physics_set_angvel": [keyed("physics.set_angvel key angvel", {"angvel": VEC}, angvel=V)],
    "physics_set_pose": [keyed("physics.set_pose key position rotation",
                               {"position": POINT, "rotation": QUAT}, position=V, rotation=[*V, 4])],
    "physics_revolute": [joint("revolute", VEC, math.tau)],
    "physics_prismatic": [joint("prismatic", POINT, 10)],
    "physics_joint_motor": [
        keyed("physics.joint_motor key motor", spring("motor"), motor={"mode": "position", **SPRING}),
        keyed("physics.joint_motor key motor", under(
            "motor", target_velocity=FINITE, factor=at_least(0), max_force=between(0, 1e6)),
            motor={"mode": "velocity", "target_velocity": 1})],
    "physics_joint_spring": [keyed("physics.joint_spring key spring", spring("spring"), spring=SPRING)],
    "physics_debug": [Case("physics.debug_colliders enabled", {"enabled": True})],
    "graphics_mesh": [keyed("graphics.mesh key *", {
        "path": path("glb"), "body": KEY, "color": RGB, "opacity": UNIT, **POSE,
        "deform_nodes": count(1, 64, str), "deform_nodes.1": NODE}, path="", deform_nodes=["a"])],
    "graphics_transform": [options("graphics.set_transform", {}, **POSE, relative=Limit([], [True]),
                                   linear_velocity=Limit([], [V]), angular_velocity=Limit([], [V]))],
    "graphics_node": [keyed("graphics.node_transform key node options", {"node": NODE} | under(
        "options", **POSE, relative=BOOLEAN, linear_velocity=vector(within(1000)),
        angular_velocity=vector(within(10_000))), node="a", options={})],
    "graphics_reset_node": [keyed("graphics.reset_node key node", {"node": NODE}, node="a")],
    "graphics_visibility": [keyed("graphics.set_visible key visible", visible=True)],
    "graphics_remove": [keyed("graphics.remove key")],
    "graphics_mesh_buffer": [options("graphics.mesh_buffer", {}, **POSE, body=KEY, tint=RGB,
                                     depth_bias=within(10), texture=path("png", True))],
    "graphics_mesh_buffer_write": [
        keyed("graphics.mesh_buffer_write key data", per_vertex("data") | {
            "data.indices": count(1, 24576, lambda n: 0), "data.indices.1": Limit([2], [3])},
            data=TRIANGLE),
        keyed("graphics.mesh_buffer_write key data", {"data.positions": count(1, 8192, lambda n: V)},
              data={"positions": [V], "indices": [0]})],
    "graphics_mesh_buffer_append": [keyed(
        "graphics.mesh_buffer_append key data",
        {"data.positions": count(1, 256, lambda n: V), "data.indices": Limit([None, [9000]], [])},
        {"Invalid mesh buffer append": {
            name: numbers_only(limit) for name, limit in per_vertex("data").items()}},
        data=TRIANGLE)],
    "graphics_light": [
        options("graphics.light", {"outer_angle": 3}, kind=words("point", "spot"), body=KEY,
                position=POINT, offset=vector(within(100)), direction=DIRECTION, color=RGB,
                intensity=between(0, 1e6), range=between(0.1, 200),
                inner_angle=between(0, math.pi / 2), outer_angle=between(0.4, math.pi)),
        options("graphics.light", {"body": "a"}, position=Limit([None], [V]))],
    "ui_canvas": [
        options("ui.canvas", {}, offset=vector(between(0, 4096), 2), scale=between(0.5, 2),
                anchor=words("top_left", "top_right", "bottom_left", "bottom_right"),
                size=vector(between(1, 2048), 2), visible=BOOLEAN,
                items=count(1, 64, lambda n: {"key": f"k{n}"})),
        keyed("ui.canvas key options", under(
            "options.items.1", key=KEY, type=words("rect", "text"), text=text(256),
            font_size=between(6, 160), color=vector(UNIT, 4), size=vector(between(0, 2048), 2),
            position=Limit([[0, 0], [1948.09, 2018.09]], [[-1, 0], [1948.2, 0], [0, 2018.2]]))
            | {"options.items": Limit([], [[K, K]])},
            options={"size": [2048, 2048], "items": [K]})],
    "ui_remove": [keyed("ui.remove key")],
    "ui_menu": [keyed("ui.menu key options", under(
        "options", title=label(96), section=label(32), items=Limit(
            [nested(4), [{"id": f"k{n}", "label": "a"} for n in range(60)] + nested(4)],
            [{}, nested(5), nested(2) + nested(1),
             [{"id": f"k{n}", "label": "a"} for n in range(61)] + nested(4)]))
        | under("options.items.1", id=KEY, label=label(96), description=text(512), enabled=BOOLEAN,
                children=Limit([None], [{}])), options={"title": "a", "items": nested(1)})],
    "ui_remove_menu": [keyed("ui.remove_menu key")],
    "audio_preload": [Case("audio.preload path", {"path": "a.wav"}, {"path": path("wav", True)})],
    "audio_play": [
        options("audio.play", {"path": "a.wav"}, path=path("wav", True), body=KEY, **SOUND,
                spatial_scale=between(0.001, 1), fade_in=between(0, 2)),
        options("audio.play", {"path": "a.wav", "body": "a"}, position=Limit([None], [V]))],
    "audio_update": [options("audio.update", {}, **SOUND, paused=BOOLEAN)],
    "audio_stop": [keyed("audio.stop key fade_out", {"fade_out": between(0, 2)})],
    "audio_stop_all": [Case("audio.stop_all", {})],
    "camera_follow": [Case("camera.follow body offset", {}, {"body": KEY, "offset": VEC})],
    "camera_set": [Case("camera.set position look_at", {"position": V}, {"position look_at": POINT})],
    "camera_rig": [
        Case("camera.rig body options", {"body": "a", "options": {}}, {"body": KEY} | under(
            "options", mode=words("chase", "hood"), distance=between(1, 20),
            distance_gain=between(0, 10), height=between(0.2, 8), height_gain=between(0, 3),
            target_height=between(-2, 5), look_ahead=between(0, 0.5),
            velocity_heading=between(0, 0.5), spring_hz=between(0.5, 12),
            heading_half_life=between(0.01, 2), acceleration_lag=between(0, 0.1),
            speed_reference=between(10, 100), fov=between(25, 100), fov_gain=between(0, 20),
            near=between(0.02, 1), collision_radius=between(0.08, 1), collision=BOOLEAN,
            hood_offset=vector(within(10)))),
        Case("camera.rig body options", {"body": "a", "options": {"fov": 100}},
             {"options.fov_gain": Limit([10], [10.001])})],
    "camera_watch": [Case("camera.watch peer", {}, {"peer": Limit([*PEER.accepted, ""], PEER.refused[1:])},
                          {"invalid peer": {"peer": Limit([str(2**64 - 1)], [str(2**64)])}})],
    "camera_capture": [options(
        "camera.capture", {"position": [0, 0, 0], "look_at": V}, position=POINT, look_at=POINT,
        fov=between(0.2, 2.5), width=PIXELS, height=PIXELS)._replace(later={
            "capture look_at must differ from position": {
                "options.look_at": Limit([[0, 0, 0.0011]], [[0, 0, 0.0009]])}})],
    "camera_clear_capture": [keyed("camera.clear_capture key")],
    "player_teleport": [Case("player.teleport options", {"options": {"position": V}}, DESTINATION)],
    "player_suspend": [Case("player.suspend suspended", {"suspended": True}, {"suspended": BOOLEAN})],
    "player_attach": [Case("player.attach body offset", {"body": "a"}, {"body": KEY, "offset": POINT})],
    "player_detach": [
        Case("player.detach options", {"options": {"radius": 0.1}}, under(
            "options", ground_snap=between(0.1, 10), height=between(0.5, 3),
            radius=between(0.1, 0.75), candidates=count(1, 8, lambda n: V))),
        Case("player.detach options", {"options": {"radius": 0.5, "candidates": [V]}},
             {"options.height": Limit([1], [0.999]), "options.candidates.1": vector(within(100))})],
    "player_joint": [Case("player.set_joint joint options", {"joint": 0, "options": {}}, {
        "joint": integer(0, 21), "options.swing_limit options.twist_limit": between(0.01, math.pi),
        **under("options", free_swing=BOOLEAN, free_twist=BOOLEAN, drive_enabled=BOOLEAN,
                enabled=BOOLEAN, possession_enabled=BOOLEAN, descendants=BOOLEAN)})],
    "player_reset_joint": [Case("player.reset_joint joint", {"joint": 0}, {"joint": integer(0, 21)})],
    "player_reset_joints": [Case("player.reset_joints", {})],
    "rig_part": [Case("rig.configure_part index options", {"index": 0, "options": {}}, {
        "index": integer(0, 25), **under(
            "options", motion=words("dynamic", "frozen", "static"), collision=BOOLEAN,
            friction=between(0, 10), animation_drives=BOOLEAN, possession_drives=BOOLEAN)})],
    "native_impulse": [
        Case("bodies.impulse body impulse point",
             {"body": {"kind": kind, "index": 0}, "impulse": V, "angular": False},
             {"body.index": integer(0, last), "impulse point": POINT,
              "body.kind": words("skater", "board")})
        for kind, last in [("skater", 25), ("board", 6)]],
    "input_override": [Case("input.override_action action value", {"action": 64},
                            {"action": integer(64, 81), "value": within(1)})],
    "graph_gate": [Case("graphs.set_enabled graph target index enabled",
                        {"graph": "action", "target": "state", "index": 0},
                        {"graph": words("action", "motion"), "index": integer(0, 65535),
                         "target": words("state", "transition", "behavior"), "enabled": BOOLEAN})],
    "volume_box": [options("volumes.box", {"position": V, "size": V}, position=POINT, rotation=QUAT,
                           size=vector(above(0.01, 500)), visible=BOOLEAN, color=RGB, opacity=UNIT)],
    "volume_remove": [keyed("volumes.remove key")],
    "session_claim": [Case("session.claim", {})],
    "session_transfer": [Case("session.transfer peer", {"peer": "1"}, {"peer": PEER})],
    "session_teleport": [Case("session.teleport peer options",
                              {"peer": "1", "options": {"position": V}}, {"peer": PEER, **DESTINATION})],
}

_MULTIPLIERS = """pop grind_pop push_speed push_power braking steering offboard_jump grip turn_power
    manual_drag"""
_PLACE = {"position": POINT, "heading": FINITE}
API1_CASES = {
    **{kind: API2_CASES[kind] for kind in ("log", "overlay", "network_state")},
    "cube": [keyed("scene.cube key position size color",
                   {"position": POINT, "size": SCALE, "color": RGB},
                   position=V, size=V, color=[1, 1, 1])],
    "remove": [keyed("scene.remove key")],
    "teleport": [Case("player.teleport position heading on_board",
                      {"position": V, "heading": 0, "on_board": True},
                      {**_PLACE, "on_board": BOOLEAN, "position heading on_board": Limit([], [None])})],
    "animation": [Case("animation.replace path", {"path": "a"}, {"path": text(256, 1)})],
    "trainer": [Case("trainer.apply tuning", {"tuning": {}}, {
        **under("tuning", **dict.fromkeys(_MULTIPLIERS.split(), between(0.25, 4))),
        "tuning.wobble": between(0, 2), "tuning.hold_fakie": BOOLEAN, "tuning": Limit([], [None])})],
    "vehicle_spawn": [keyed("vehicle.spawn key definition position heading", {
        **_PLACE, "definition": Limit(["a/b.json", "a" * 256], ["", "a" * 257, "../a", "a\\b", "a#"])},
        definition="a", position=V)],
    "vehicle_control": [keyed("vehicle.control key controls", under(
        "controls", throttle=within(1), steering=within(1), brake=UNIT, handbrake=BOOLEAN,
        interact=Limit([], [True])), controls={})],
    "vehicle_tune": [keyed("vehicle.tune key tuning", under(
        "tuning", engine_force=between(0, 1e5), max_speed=between(1, 100),
        brake_impulse=between(0, 1e4), steering_angle=between(0.01, 1.2),
        tire_grip=between(0.1, 20), engine_volume=UNIT), tuning={})],
    "vehicle_reset": [keyed("vehicle.reset key position heading", _PLACE, position=V)],
    **{f"vehicle_{verb}": [keyed(f"vehicle.{verb} key")] for verb in ("enter", "exit", "remove")},
}
# fmt: on
