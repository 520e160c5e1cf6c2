-- Suspension, tyres and brakes, as the one force and one torque that a body takes in a tick.
--
-- At 60 Hz, tyre forces worked out from the present velocity shake the car or let it creep down
-- slopes. So this predicts the velocity at the end of the tick, gravity included, and solves the
-- tyres against that. Everything is in chassis space, where inertia is diagonal.

local maths = require("skatemod.math")

local vec, quat, clamp = maths.vec, maths.quat, maths.clamp
local dot, cross, rotate = vec.dot, vec.cross, quat.rotate

local GRAVITY = 9.81
local PASSES = 4
local BRAKE_RATE = 120 -- `brake_impulse` is per 1/120 s
local ROLLING_RESISTANCE = 0.015
local ROLL_INFLUENCE = 0.1 -- where side forces act: 0 at the centre of mass, 1 at the ground
local FRONT_STIFFNESS, REAR_STIFFNESS = 20, 35 -- loads per radian of slip; a stiffer rear is stable
local HANDBRAKE_GRIP = 0.35
local STEERING_RATE = 3 -- radians a second, which smooths steering with keys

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

local function chassis_of(car, body)
  local x, y, z = table.unpack(car.inertia_half_extents)
  local inverse, per_mass = quat.inverse(body.rotation), 1 / car.mass
  return {
    inverse = inverse,
    per_mass = per_mass,
    per_inertia = {
      3 * per_mass / (y * y + z * z),
      3 * per_mass / (x * x + z * z),
      3 * per_mass / (x * x + y * y),
    },
    linvel = rotate(inverse, body.linvel),
    angvel = rotate(inverse, body.angvel),
  }
end

---One direction at one point, along which a wheel can push the chassis.
local function axis_of(chassis, arm, direction)
  local moment, yield = cross(arm, direction), chassis.per_inertia
  local turn = { moment[1] * yield[1], moment[2] * yield[2], moment[3] * yield[3] }
  return {
    direction = direction,
    moment = moment,
    turn = turn,
    per_mass = chassis.per_mass + dot(moment, turn),
    impulse = 0,
  }
end

local function speed_along(chassis, axis)
  local v, w, d, m = chassis.linvel, chassis.angvel, axis.direction, axis.moment
  return v[1] * d[1] + v[2] * d[2] + v[3] * d[3] + w[1] * m[1] + w[2] * m[2] + w[3] * m[3]
end

local function set_impulse(chassis, axis, impulse)
  local change = impulse - axis.impulse
  local v, w, d, turn, dv = chassis.linvel, chassis.angvel, axis.direction, axis.turn,
    change * chassis.per_mass
  v[1], v[2], v[3] = v[1] + d[1] * dv, v[2] + d[2] * dv, v[3] + d[3] * dv
  w[1], w[2], w[3] = w[1] + turn[1] * change, w[2] + turn[2] * change, w[3] + turn[3] * change
  axis.impulse = impulse
end

---The steering angle: less at speed, and never much more than the tyres could follow.
local function steering_of(car, steering, speed)
  local front, rear = -math.huge, math.huge
  for _, wheel in ipairs(car.wheels) do
    front, rear = math.max(front, wheel.position[3]), math.min(rear, wheel.position[3])
  end
  local lock = car.steering_angle / (1 + 0.025 * math.abs(speed))
  local followed = math.atan(0.75 * car.tire_grip * GRAVITY * (front - rear), speed * speed) + 0.03
  return steering * math.min(lock, followed)
end

---Finds the ground under a wheel, and returns its tyre if it is there.
local function suspend(car, body, chassis, spec, wheel, cast, dt)
  local rest, radius = car.suspension_length, spec.radius
  -- From above the mount, which a hard landing can drive into the ground.
  local top = { spec.position[1], spec.position[2] + radius, spec.position[3] }
  local origin = vec.add(body.position, rotate(body.rotation, top))
  local hit = cast(origin, rotate(body.rotation, { 0, -1, 0 }), rest + 2 * radius)
  wheel.on_ground, wheel.slipping, wheel.load, wheel.length = hit ~= nil, false, 0, rest
  if not hit then
    return nil
  end
  local distance, normal = vec.distance(hit.point, origin), rotate(chassis.inverse, hit.normal)
  local arm = vec.sub({ top[1], top[2] - distance, top[3] }, car.center_of_mass)
  local spring, slant = axis_of(chassis, arm, normal), 1 / math.max(normal[2], 0.1)
  wheel.length = clamp(distance - 2 * radius, 0, rest)
  -- Any more than this would overshoot within one tick.
  local most = 1 / (spring.per_mass * #car.wheels * dt)
  local stiffness = math.min(car.mass * car.suspension_stiffness * slant, most / dt)
  local damping = math.min(car.mass * car.suspension_damping * slant, most)
  local rising = speed_along(chassis, spring)
  wheel.load = math.max(0, stiffness * (rest - wheel.length) - damping * rising)

  local axle = { math.cos(wheel.steering), 0, -math.sin(wheel.steering) }
  local side = vec.normalize(vec.add_scaled(axle, normal, -dot(axle, normal)))
  return {
    wheel = wheel,
    spec = spec,
    spring = spring,
    forward = axis_of(chassis, arm, cross(side, normal)),
    side = axis_of(chassis, { arm[1], arm[2] * ROLL_INFLUENCE, arm[3] }, side),
    stiffness = arm[3] > 0 and FRONT_STIFFNESS or REAR_STIFFNESS,
  }
end

local function drive_force(car, controls, speed)
  local driven = 0
  for _, spec in ipairs(car.wheels) do
    driven = driven + (spec.driven and 1 or 0)
  end
  local has_room = math.abs(speed) < car.max_speed or controls.throttle * speed < 0
  return has_room and controls.throttle * car.engine_force / math.max(driven, 1) or 0
end

local function load_tyre(car, chassis, tyre, controls, drive, dt)
  local support = tyre.wheel.load * dt
  local held = controls.handbrake and not tyre.spec.steering
  local brake = held and 1 or controls.brake
  tyre.locked = held
  tyre.grip = support * car.tire_grip * (held and HANDBRAKE_GRIP or 1)
  tyre.drive = tyre.spec.driven and drive * (1 - brake) * dt or 0
  tyre.brake = brake * car.brake_impulse * BRAKE_RATE * dt + ROLLING_RESISTANCE * support
  -- A rolling tyre gives way sideways in proportion to its speed; a standing one does not.
  tyre.give = math.abs(speed_along(chassis, tyre.forward)) / (tyre.stiffness * support + 1e-6)
end

local function solve_tyre(chassis, tyre)
  local forward, side = tyre.forward, tyre.side
  local to_stop = forward.impulse - speed_along(chassis, forward) / forward.per_mass
  local along = clamp(to_stop, tyre.drive - tyre.brake, tyre.drive + tyre.brake)
  local across = (side.impulse * side.per_mass - speed_along(chassis, side))
    / (side.per_mass + tyre.give)
  local asked = math.sqrt(along * along + across * across)
  tyre.wheel.slipping = asked > tyre.grip
  local share = asked > tyre.grip and tyre.grip / asked or 1
  set_impulse(chassis, forward, along * share)
  set_impulse(chassis, side, across * share)
end

---Advances `wheels` by a tick, and returns the force and the torque in world space.
---@param wheels skatemod.Wheel[]
---@param cast fun(origin: skatemod.Vec, direction: skatemod.Vec, reach: number): table?
function handling.step(car, wheels, body, controls, cast, dt)
  local chassis, tyres = chassis_of(car, body), {}
  local speed = chassis.linvel[3]
  local steering, turn = steering_of(car, controls.steering, speed), STEERING_RATE * dt
  for index, spec in ipairs(car.wheels) do
    local wheel = wheels[index]
    if spec.steering then
      wheel.steering = clamp(steering, wheel.steering - turn, wheel.steering + turn)
    end
    wheel.spin = (wheel.spin + wheel.spin_rate * dt) % (2 * math.pi)
    wheel.spin_rate = wheel.spin_rate * (1 - dt)
    tyres[#tyres + 1] = suspend(car, body, chassis, spec, wheel, cast, dt)
  end

  chassis.linvel = vec.add(chassis.linvel, rotate(chassis.inverse, { 0, -GRAVITY * dt, 0 }))
  local falling, turning = vec.scale(chassis.linvel, 1), vec.scale(chassis.angvel, 1)
  local drive = drive_force(car, controls, speed)
  for _, tyre in ipairs(tyres) do
    load_tyre(car, chassis, tyre, controls, drive, dt)
    set_impulse(chassis, tyre.spring, tyre.wheel.load * dt)
  end
  -- Solved forwards and then backwards, so that neither side of the car is favoured.
  for pass = 1, PASSES do
    for index = 1, #tyres do
      solve_tyre(chassis, tyres[pass % 2 == 1 and index or #tyres + 1 - index])
    end
  end
  for _, tyre in ipairs(tyres) do
    local rolling = tyre.locked and 0 or speed_along(chassis, tyre.forward)
    tyre.wheel.spin_rate = rolling / tyre.spec.radius
  end

  local force = vec.scale(vec.sub(chassis.linvel, falling), car.mass / dt)
  local torque = vec.sub(chassis.angvel, turning)
  for axis = 1, 3 do
    torque[axis] = torque[axis] / (chassis.per_inertia[axis] * dt)
  end
  return rotate(body.rotation, force), rotate(body.rotation, torque)
end

return handling
