"""One tick of `sim` beside the same scene driven straight on rapier3d.

The bare side does what a program with no host would: it sets the same controls or pushes, steps
twice, and reads the same poses and velocities.
"""

import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import rapier3d as rp

from skatemod.sim.maps.catalog import load_map

from . import inputs
from .circling import circling
from .measure import Comparison, per_tick

_SUBSTEP = 1 / 120
_BODIES, _PUSHED = 64, 20
_PUSHING = f"""local keys, tick = {{}}, 0
for n = 0, {_BODIES - 1} do
  keys[n] = "b" .. n
  sdk.physics.spawn(keys[n], {{ body_type = "dynamic", mass = 10,
    shape = {{ type = "box", half_extents = {{ 0.5, 0.5, 0.5 }} }},
    position = {{ 3 + n % 8 * 1.5, 0.5, 3 + n // 8 * 1.5 }} }})
end
return {{ on_fixed_update = function()
  tick = tick + 1
  local height = 0
  for n = 0, {_BODIES - 1} do height = height + sdk.physics.read(keys[n]).position[2] end
  for n = 1, {_PUSHED} do
    sdk.physics.impulse(keys[(tick * {_PUSHED} + n) % {_BODIES}], {{ 0, 0, tick % 2 - 0.5 }})
  end
end }}"""
# Notes what each `sdk` function returns. Its result then makes them return that and do nothing.
_REMEMBER_ANSWERS = b"""local runtime = ...
local answers = {}
local function replace(name, with)
  local group, member = name:match("^(.-)%.(.*)$")
  if group then runtime.sdk[group][member] = with else runtime.sdk[name] = with end
end
for name, real in pairs(runtime.natives) do
  answers[name] = {}
  replace(name, function(first, ...)
    local answer = real(first, ...)
    answers[name][type(first) == "string" and first or 1] = answer
    return answer
  end)
end
return function()
  for name, known in pairs(answers) do
    replace(name, function(first) return known[first] or known[1] end)
  end
  local snapshot = runtime.sdk.snapshot
  runtime.new_snapshot = function() return snapshot end
end"""


def _bare_world(*mesh_flags: Any) -> Any:
    world, ground = rp.PhysicsWorld(gravity=(0, -9.81, 0)), load_map("flat")
    world.integration_parameters.dt = _SUBSTEP
    world.physics_pipeline.counters.disable()
    mesh = rp.Collider.trimesh(ground.vertices, ground.triangles, *mesh_flags)
    world.add_body(rp.RigidBody.fixed(), [mesh.friction(1)])
    return world


def _read(body: Any) -> object:
    motion = body.linvel.to_tuple(), body.angvel.to_tuple()
    return body.translation.to_tuple(), body.rotation.to_tuple(), motion


def _bare_kart(world: Any, kart: dict[str, Any]) -> tuple[Any, Any]:
    mass, rounding, (x, y, z) = (
        kart["mass"],
        kart["collider_rounding"],
        kart["inertia_half_extents"],
    )
    inertia = tuple(mass / 3 * (a * a + b * b) for a, b in ((y, z), (x, z), (x, y)))
    chassis = rp.Collider.round_cuboid(
        *(half - rounding for half in kart["half_extents"]), rounding
    )
    chassis = chassis.mass_properties(
        rp.MassProperties(tuple(kart["center_of_mass"]), mass, inertia)
    )
    builder = rp.RigidBody.dynamic().translation((0, 1, 3)).ccd_enabled(True)
    handle = world.add_body(builder.linear_damping(0.08).angular_damping(0.5), [chassis])
    controller = rp.DynamicRayCastVehicleController(handle)
    controller.index_up_axis, controller.index_forward_axis = 1, 2
    tuning = rp.WheelTuning(
        suspension_stiffness=kart["suspension_stiffness"],
        suspension_compression=kart["suspension_damping"],
        suspension_damping=kart["suspension_damping"],
        max_suspension_travel=kart["suspension_length"],
        friction_slip=kart["tire_grip"],
    )
    for wheel in kart["wheels"]:
        mount, length = tuple(wheel["position"]), kart["suspension_length"]
        controller.add_wheel(mount, (0, -1, 0), (-1, 0, 0), length, wheel["radius"], tuning)
    return world.rigid_bodies[handle], controller


def driven_kart(scratch: Path) -> Comparison:
    """The kart template circles at full throttle."""
    mod, ticks = inputs.template(scratch / "kart", "kart"), 300
    session = circling(mod)
    kart, world = json.loads((mod / "vehicle.json").read_bytes()), _bare_world()
    body, controller = _bare_kart(world, kart)
    scene = world.rigid_bodies, world.colliders, world.query_pipeline

    def bare() -> None:
        for _ in range(ticks):
            for _ in range(2):
                speed = abs(controller.current_vehicle_speed)
                force = kart["engine_force"] / 2 if speed < kart["max_speed"] else 0
                for front, rear in ((0, 2), (1, 3)):
                    controller.set_steering(front, kart["steering_angle"] / (1 + 0.025 * speed))
                    controller.apply_engine_force(rear, force)
                controller.update_vehicle(_SUBSTEP, *scene)
                world.step()
            _read(body)

    result = per_tick(lambda: session.run(ticks), bare, ticks)
    speed = session.host.describe("kart")["vehicles"]["kart"]["speed"]
    assert abs(speed - controller.current_vehicle_speed) < 0.1 * speed, "the two karts differ"
    return result


def _lua_alone(mod: Path) -> Callable[[], object]:
    """The mod's `on_fixed_update`, with an `sdk` that only repeats its last answers."""
    session = circling(mod)
    run = session.host.mods[mod.name]
    sandbox, callback = run.sandbox, run._callbacks["on_fixed_update"]
    sandbox._lift_cap()
    repeat_answers = sandbox._lua.execute(_REMEMBER_ANSWERS, sandbox._runtime)
    session.run(2)
    repeat_answers()
    return lambda: sandbox.invoke(callback, 1, 0, run.elapsed, 2 * _SUBSTEP, False)


def car_beside_its_floor(scratch: Path) -> Comparison:
    """The floor is the car's own Lua, and a box that Rapier carries on four rays."""
    mod, ticks = inputs.template(scratch / "car", "car"), 60
    session, lua = circling(mod), _lua_alone(mod)
    world = _bare_world(rp.TriMeshFlags.FIX_INTERNAL_EDGES)
    builder = rp.RigidBody.dynamic().translation((0, 0.6, 0)).gravity_scale(0).ccd_enabled(True)
    body = world.rigid_bodies[world.add_body(builder, [rp.Collider.cuboid(0.8, 0.3, 2).mass(900)])]
    rays = [rp.Ray((x, 0.25, z), (0, -1, 0)) for x in (-0.8, 0.8) for z in (-1.3, 1.3)]

    def floor() -> None:
        for _ in range(ticks):
            _read(body)
            for ray in rays:
                world.query_pipeline.cast_ray_and_get_normal(ray, 1, True)
            assert lua() is None
            for push in (1, -1, 1, -1):
                body.apply_impulse((0, push, 0))
            world.step()
            world.step()

    return per_tick(lambda: session.run(ticks), floor, ticks)


def pushed_bodies(scratch: Path) -> Comparison:
    session, ticks = circling(inputs.script_mod(scratch / "boxes", _PUSHING)), 40
    world, clock = _bare_world(rp.TriMeshFlags.FIX_INTERNAL_EDGES), itertools.count(1)
    bodies = []
    for n in range(_BODIES):
        builder = rp.RigidBody.dynamic().translation((3 + n % 8 * 1.5, 0.5, 3 + n // 8 * 1.5))
        box = rp.Collider.cuboid(0.5, 0.5, 0.5).mass(10).friction(0.7)
        handle = world.add_body(builder.linear_damping(0.2).angular_damping(0.5), [box])
        bodies.append(world.rigid_bodies[handle])

    def bare() -> None:
        for tick in itertools.islice(clock, ticks):
            for body in bodies:
                _read(body)
            for n in range(1, _PUSHED + 1):
                bodies[(tick * _PUSHED + n) % _BODIES].apply_impulse((0, 0, tick % 2 - 0.5))
            world.step()
            world.step()

    result = per_tick(lambda: session.run(ticks), bare, ticks)
    assert not session.journal.errors
    return result
