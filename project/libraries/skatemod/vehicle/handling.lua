-- Suspension, tyres and brakes, as the one force and one torque that a body takes in a tick.
--
-- At 60 Hz, tyre forces worked out from the present velocity shake the car or let it creep down
-- slopes. So this predicts the velocity at the end of the tick, gravity included, and solves the
-- tyres against that. Everything is in chassis space, where inertia is diagonal.
--
-- This runs for every wheel in every tick, so it keeps vectors in locals and makes few tables.

local balance = require("skatemod.vehicle.balance")
local maths = require("skatemod.math")
local rigid = require("skatemod.vehicle.rigid")

local clamp, rotate, rotate_xyz = maths.clamp, maths.quat.rotate, maths.quat.rotate_xyz
local axis_at, speed_along = rigid.axis_at, rigid.speed_along
local abs, cos, sin, sqrt, max, min = math.abs, math.cos, math.sin, math.sqrt, math.max, math.min
local unpack = table.unpack

local GRAVITY = 9.81
local PASSES = 4
local BRAKE_RATE = 120 -- `brake_impulse` is per 1/120 s
local ROLLING_RESISTANCE = 0.015
local ROLL_INFLUENCE = 0.1 -- where side forces act: 0 at the centre of mass, 1 at the ground
local FRONT_STIFFNESS, REAR_STIFFNESS = 20, 35 -- loads per radian of slip; a stiffer rear is stable
local PADDLING_SPEED = 2.5 -- m/s: a two-wheeler is only walked backwards
local HANDBRAKE_GRIP = 0.35
local STEERING_RATE = 3 -- radians a second, which smooths steering with keys
local DOWN, FULL_TURN, TINY = { 0, -1, 0 }, 2 * math.pi, 1e-9

---@class skatemod.Wheel
---@field on_ground boolean
---@field slipping boolean
---@field load number newtons
---@field length number of the suspension, in metres
---@field steering number radians
---@field spin number radians
---@field spin_rate number

local handling = {}

---@return skatemod.Wheel[]
function handling.wheels_at_rest(car)
  local wheels = {}
  for index = 1, #car.wheels do
    wheels[index] = {
      on_ground = false,
      slipping = false,
      load = 0,
      length = car.suspension_length,
      steering = 0,
      spin = 0,
      spin_rate = 0,
    }
  end
  return wheels
end

---The steering angle: less at speed, and never much more than the tyres could follow.
local function steering_of(car, steering, speed)
  local wheels, front, rear = car.wheels, -math.huge, math.huge
  for index = 1, #wheels do
    local z = wheels[index].position[3]
    front, rear = z > front and z or front, z < rear and z or rear
  end
  local lock = car.steering_angle / (1 + 0.025 * abs(speed))
  local grip, slip = 0.75 * car.tire_grip, 0.03
  if car.balances then -- it can turn no harder than it can lean
    grip, slip = min(grip, 0.7 * math.tan(balance.MAX_LEAN)), 0.005
  end
  local followed = math.atan(grip * GRAVITY * (front - rear), speed * speed) + slip
  return steering * min(lock, followed)
end

---Finds the ground under a wheel, and returns its tyre if it is there.
local function suspend(car, body, chassis, spec, wheel, cast, down, dt)
  local rest, radius = car.suspension_length, spec.radius
  local x, y, z = unpack(spec.position)
  y = y + radius -- from above the mount, which a hard landing can drive into the ground
  local at, ox, oy, oz = body.position, rotate_xyz(body.rotation, x, y, z)
  ox, oy, oz = at[1] + ox, at[2] + oy, at[3] + oz
  local hit = cast({ ox, oy, oz }, down, rest + 2 * radius)
  wheel.on_ground, wheel.slipping, wheel.load, wheel.length = hit ~= nil, false, 0, rest
  if not hit then
    return nil
  end
  local point, centre = hit.point, car.center_of_mass
  local px, py, pz = point[1] - ox, point[2] - oy, point[3] - oz
  local distance = sqrt(px * px + py * py + pz * pz)
  local nx, ny, nz = rotate_xyz(chassis.inverse, unpack(hit.normal))
  x, y, z = x - centre[1], y - distance - centre[2], z - centre[3] -- now the arm to the ground
  local spring, slant = axis_at(chassis, x, y, z, nx, ny, nz), 1 / max(ny, 0.1)
  local length = clamp(distance - 2 * radius, 0, rest)
  -- Any more than this would overshoot within one tick.
  local most = 1 / (rigid.per_mass(spring) * #car.wheels * dt)
  local stiffness = min(car.mass * car.suspension_stiffness * slant, most / dt)
  local damping = min(car.mass * car.suspension_damping * slant, most)
  local load = max(0, stiffness * (rest - length) - damping * speed_along(chassis, spring))
  wheel.length, wheel.load = length, load

  -- The axle, laid flat on the ground, is the tyre's side.
  local ax, az = cos(wheel.steering), -sin(wheel.steering)
  local lift = -(ax * nx + az * nz)
  local sx, sy, sz = ax + nx * lift, ny * lift, az + nz * lift
  local unit = 1 / max(sqrt(sx * sx + sy * sy + sz * sz), TINY)
  sx, sy, sz = sx * unit, sy * unit, sz * unit
  return {
    wheel = wheel,
    spec = spec,
    spring = spring,
    forward = axis_at(chassis, x, y, z, sy * nz - sz * ny, sz * nx - sx * nz, sx * ny - sy * nx),
    side = axis_at(chassis, x, y * ROLL_INFLUENCE, z, sx, sy, sz),
    stiffness = z > 0 and FRONT_STIFFNESS or REAR_STIFFNESS,
  }
end

local function drive_force(car, controls, speed)
  local wheels, driven = car.wheels, 0
  for index = 1, #wheels do
    driven = driven + (wheels[index].driven and 1 or 0)
  end
  local top = min(car.max_speed, car.balances and speed < 0 and PADDLING_SPEED or math.huge)
  local has_room = abs(speed) < top or controls.throttle * speed < 0
  return has_room and controls.throttle * car.engine_force / max(driven, 1) or 0
end

local function is_locked(spec, controls)
  return controls.handbrake and not spec.steering
end

---What `solve` needs of a tyre, as a list: its impulses so far, along and across it, then the least
---and the most impulse along it, its grip, and how much it gives way sideways.
local function demands_on(car, chassis, tyre, controls, drive, dt)
  local support, held = tyre.wheel.load * dt, is_locked(tyre.spec, controls)
  local pedal = held and 1 or controls.brake
  local grip = support * car.tire_grip * (held and HANDBRAKE_GRIP or 1)
  local push = tyre.spec.driven and drive * (1 - pedal) * dt or 0
  local brake = pedal * car.brake_impulse * BRAKE_RATE * dt + ROLLING_RESISTANCE * support
  -- A rolling tyre gives way sideways in proportion to its speed; a standing one does not.
  local give = abs(speed_along(chassis, tyre.forward)) / (tyre.stiffness * support + 1e-6)
  return { 0, 0, push - brake, push + brake, grip, give }
end

---Trades impulses between the tyres and the chassis, until they nearly agree.
local function solve(chassis, tyres)
  local v, w, per_mass = chassis.linvel, chassis.angvel, chassis.per_mass
  local vx, vy, vz, wx, wy, wz = v[1], v[2], v[3], w[1], w[2], w[3]
  local first, last, step = 1, #tyres, 1
  for _ = 1, PASSES do
    for index = first, last, step do
      local tyre = tyres[index]
      local demands = tyre.demands
      local was_along, was_across, least, most, grip, give = unpack(demands)
      local fx, fy, fz, fmx, fmy, fmz, ftx, fty, ftz, f_per_mass = unpack(tyre.forward)
      local sx, sy, sz, smx, smy, smz, stx, sty, stz, s_per_mass = unpack(tyre.side)
      local rolling = vx * fx + vy * fy + vz * fz + wx * fmx + wy * fmy + wz * fmz
      local sliding = vx * sx + vy * sy + vz * sz + wx * smx + wy * smy + wz * smz
      local along = was_along - rolling / f_per_mass
      along = along < least and least or along > most and most or along
      local across = (was_across * s_per_mass - sliding) / (s_per_mass + give)
      local asked = sqrt(along * along + across * across)
      tyre.wheel.slipping = asked > grip
      if asked > grip then
        along, across = along * (grip / asked), across * (grip / asked)
      end
      demands[1], demands[2] = along, across
      local f, s = along - was_along, across - was_across
      local fv, sv = f * per_mass, s * per_mass
      vx, vy, vz = vx + fx * fv + sx * sv, vy + fy * fv + sy * sv, vz + fz * fv + sz * sv
      wx, wy, wz = wx + ftx * f + stx * s, wy + fty * f + sty * s, wz + ftz * f + stz * s
    end
    -- Forwards and then backwards, so that neither side of the car is favoured.
    first, last, step = last, first, -step
  end
  v[1], v[2], v[3], w[1], w[2], w[3] = vx, vy, vz, wx, wy, wz
end

---Advances `wheels` by a tick, and returns the force and the torque in world space.
---@param wheels skatemod.Wheel[]
---@param cast fun(origin: skatemod.Vec, direction: skatemod.Vec, reach: number): table?
function handling.step(car, wheels, body, controls, cast, dt)
  local chassis, tyres = rigid.chassis_of(car, body), {}
  local speed, per_inertia = chassis.linvel[3], chassis.per_inertia
  local wx, wy, wz = unpack(chassis.angvel)
  local roll_rate = car.balances and balance.roll_rate(chassis, body, speed, dt)
  if roll_rate then -- the rider sets the roll, and the tyres cannot change it
    chassis.angvel[3], chassis.per_inertia = roll_rate, { per_inertia[1], per_inertia[2], 0 }
  end
  local steering, turn = steering_of(car, controls.steering, speed), STEERING_RATE * dt
  local down = rotate(body.rotation, DOWN)
  for index = 1, #wheels do
    local wheel, spec = wheels[index], car.wheels[index]
    if spec.steering then
      wheel.steering = clamp(steering, wheel.steering - turn, wheel.steering + turn)
    end
    wheel.spin = (wheel.spin + wheel.spin_rate * dt) % FULL_TURN
    wheel.spin_rate = wheel.spin_rate * (1 - dt)
    tyres[#tyres + 1] = suspend(car, body, chassis, spec, wheel, cast, down, dt)
  end

  local v, w = chassis.linvel, chassis.angvel
  local gx, gy, gz = rotate_xyz(chassis.inverse, 0, -GRAVITY * dt, 0)
  local vx, vy, vz = v[1] + gx, v[2] + gy, v[3] + gz
  v[1], v[2], v[3] = vx, vy, vz
  local drive = drive_force(car, controls, speed)
  for index = 1, #tyres do
    local tyre = tyres[index]
    tyre.demands = demands_on(car, chassis, tyre, controls, drive, dt)
    rigid.push(chassis, tyre.spring, tyre.wheel.load * dt)
  end
  solve(chassis, tyres)
  for index = 1, #tyres do
    local tyre = tyres[index]
    local rolling = is_locked(tyre.spec, controls) and 0 or speed_along(chassis, tyre.forward)
    tyre.wheel.spin_rate = rolling / tyre.spec.radius
  end

  local mass = car.mass / dt
  local force = { (v[1] - vx) * mass, (v[2] - vy) * mass, (v[3] - vz) * mass }
  local torque = {
    (w[1] - wx) / (per_inertia[1] * dt),
    (w[2] - wy) / (per_inertia[2] * dt),
    (w[3] - wz) / (per_inertia[3] * dt),
  }
  return rotate(body.rotation, force), rotate(body.rotation, torque)
end

return handling
