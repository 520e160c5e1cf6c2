-- Suspension, tyres and brakes, as the one force and one torque that a body takes in a tick.
--
-- At 60 Hz, tyre forces worked out from the present velocity shake the car or let it creep down
-- slopes. So this predicts the velocity at the end of the tick, gravity included, and solves the
-- tyres against that. Everything is in chassis space, where inertia is diagonal.

local balance = require("skatemod.vehicle.balance")
local maths = require("skatemod.math")
local rigid = require("skatemod.vehicle.rigid")

local vec, quat, clamp = maths.vec, maths.quat, maths.clamp
local dot, cross, rotate = vec.dot, vec.cross, quat.rotate
local axis_of, speed_along, set_impulse = rigid.axis_of, rigid.speed_along, rigid.set_impulse

local GRAVITY = 9.81
local PASSES = 4
local BRAKE_RATE = 120 -- `brake_impulse` is per 1/120 s
local ROLLING_RESISTANCE = 0.015
local ROLL_INFLUENCE = 0.1 -- where side forces act: 0 at the centre of mass, 1 at the ground
local FRONT_STIFFNESS, REAR_STIFFNESS = 20, 35 -- loads per radian of slip; a stiffer rear is stable
local PADDLING_SPEED = 2.5 -- m/s: a two-wheeler is only walked backwards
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

---The steering angle: less at speed, and never much more than the tyres could follow.
local function steering_of(car, steering, speed)
  local front, rear = -math.huge, math.huge
  for _, wheel in ipairs(car.wheels) do
    front, rear = math.max(front, wheel.position[3]), math.min(rear, wheel.position[3])
  end
  local lock = car.steering_angle / (1 + 0.025 * math.abs(speed))
  local grip, slip = 0.75 * car.tire_grip, 0.03
  if car.balances then -- it can turn no harder than it can lean
    grip, slip = math.min(grip, 0.7 * math.tan(balance.MAX_LEAN)), 0.005
  end
  local followed = math.atan(grip * GRAVITY * (front - rear), speed * speed) + slip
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
  local top = math.min(car.max_speed, car.balances and speed < 0 and PADDLING_SPEED or math.huge)
  local has_room = math.abs(speed) < top or controls.throttle * speed < 0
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
  local chassis, tyres = rigid.chassis_of(car, body), {}
  local speed, per_inertia = chassis.linvel[3], chassis.per_inertia
  local turning = vec.scale(chassis.angvel, 1)
  local roll_rate = car.balances and balance.roll_rate(chassis, body, speed, dt)
  if roll_rate then -- the rider sets the roll, and the tyres cannot change it
    chassis.angvel[3], chassis.per_inertia = roll_rate, { per_inertia[1], per_inertia[2], 0 }
  end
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
  local falling = vec.scale(chassis.linvel, 1)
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
    torque[axis] = torque[axis] / (per_inertia[axis] * dt)
  end
  return rotate(body.rotation, force), rotate(body.rotation, torque)
end

return handling
