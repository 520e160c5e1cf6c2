-- The handling of the build `api1-tyres`: wheels that spin up and lock, with one friction circle.

local maths = require("skatemod.math")
local motion = require("skatemod.api1.motion")
local rigid = require("skatemod.vehicle.rigid")

local vec, clamp = maths.vec, maths.clamp

local STEERING_RATE, STEERING_FALLOFF = 2.5, 0.008 -- rad/s, and per (m/s)²
local DRAG = 0.398125 -- kg/m
local TOP_REVERSE = 8 -- m/s
local RIM_MASS_SHARE = 0.01
local BRAKE_RATE = 120 -- `brake_impulse` is per 1/120 s
local CORNERING_STIFFNESS, ROLLING_RESISTANCE = 8, 0.015
local MAX_WHEEL_LOAD = 6000
local ROLL_STIFFNESS, ROLL_DAMPING = 24, 8
local AIR_RATE, AIR_RESPONSE = 2.5, 3

---`value`, moved by at most `step` towards 0.
local function reduced(value, step)
  return value - clamp(value, -step, step)
end

---Turns the steering wheels so that all of them circle one point beside the rear axle.
local function steer(car, speed, h)
  local numbers, front, rear = car.numbers, -math.huge, math.huge
  local wanted = car.controls.steering * numbers.steering_angle / (1 + STEERING_FALLOFF * speed ^ 2)
  car.lock = wanted + reduced(car.lock - wanted, STEERING_RATE * h)
  for _, spec in ipairs(numbers.wheels) do
    front = spec.steering and math.max(front, spec.position[3]) or front
    rear = spec.steering and rear or math.min(rear, spec.position[3])
  end
  local base, slope = front - rear, math.tan(car.lock)
  for index, spec in ipairs(numbers.wheels) do
    local inward = base > 0.1 and slope * spec.position[1] / base or 0
    local angle = math.atan(slope / (1 - inward))
    car.wheels[index].steering = spec.steering and angle or 0
  end
end

---Trades impulses between a tyre and the ground. A locked wheel has a `holding` impulse.
local function grip(car, chassis, tyre, holding, h)
  local wheel, radius, rim_mass = tyre.wheel, tyre.spec.radius, RIM_MASS_SHARE * car.numbers.mass
  local rolling = rigid.speed_along(chassis, tyre.forward)
  local sliding = rigid.speed_along(chassis, tyre.side)
  local support = math.min(wheel.load, MAX_WHEEL_LOAD) * h
  local per_mass = rigid.per_mass(tyre.forward)
  local along = holding and clamp(-rolling / per_mass, -holding, holding)
    or (wheel.spin_rate * radius - rolling) / (per_mass + 1 / rim_mass)
  local slip = math.atan(math.abs(sliding), math.max(math.abs(rolling), 1))
  local most = CORNERING_STIFFNESS * support * slip
  local across = clamp(-sliding / (rigid.per_mass(tyre.side) * #car.wheels), -most, most)
  local asked, limit = math.sqrt(along ^ 2 + across ^ 2), support * car.numbers.tire_grip
  local share = asked > limit and limit / asked or 1
  wheel.slipping = asked > limit
  rigid.push(chassis, tyre.forward, along * share)
  rigid.push(chassis, tyre.side, across * share)
  local rate = wheel.spin_rate - (holding and 0 or along * share) / (rim_mass * radius)
  wheel.spin_rate = reduced(rate, ROLLING_RESISTANCE * support / (rim_mass * radius))
end

local function assist(car, chassis, tyres, h)
  local rates, ground = chassis.angvel, { 0, 0, 0 }
  for _, tyre in ipairs(tyres) do
    ground = vec.add(ground, tyre.normal)
  end
  ground = vec.normalize(ground)
  if #tyres >= 2 and ground[2] > 0.25 then
    local levelling = -ROLL_STIFFNESS * ground[1] - ROLL_DAMPING * rates[3]
    rates[3] = rates[3] + (car.data.ground_stability or 0) * levelling * h
  elseif #tyres == 0 and car.phase ~= "parked" then
    local most = car.data.air_control or 0
    for axis, stick in pairs({ [1] = car.controls.pitch, [3] = -car.controls.steering }) do
      local closing = AIR_RESPONSE * (AIR_RATE * stick - rates[axis])
      rates[axis] = rates[axis] + clamp(closing, -most, most) * h
    end
  end
end

local function act(car, chassis, body, h)
  local numbers, controls = car.numbers, car.controls
  steer(car, chassis.linvel[3], h)
  local drag = DRAG * vec.length(chassis.linvel) * h / numbers.mass
  chassis.linvel = vec.scale(chassis.linvel, 1 - drag)
  local tyres, touching = motion.suspend(car, chassis, body, h), {}
  for _, tyre in ipairs(tyres) do
    touching[tyre.wheel] = tyre
  end

  local opposes = controls.throttle * chassis.linvel[3] < -0.5
  local pedal = math.max(controls.brake, opposes and math.abs(controls.throttle) or 0)
  local throttle = pedal > 0.01 and 0 or controls.throttle
  local top = math.min(numbers.max_speed, throttle < 0 and TOP_REVERSE or math.huge)
  for index, spec in ipairs(numbers.wheels) do
    local wheel, per_impulse = car.wheels[index], 1 / (RIM_MASS_SHARE * numbers.mass * spec.radius)
    local headroom = spec.driven and math.max(0, 1 - (wheel.spin_rate * spec.radius / top) ^ 2) or 0
    local drive = throttle * numbers.engine_force / car.driven_count * headroom * h
    local brake = (controls.handbrake and not spec.steering and 1 or pedal)
      * numbers.brake_impulse * BRAKE_RATE * h
    wheel.spin_rate = reduced(wheel.spin_rate + drive * per_impulse, brake * per_impulse)
    if touching[wheel] then
      local is_locked = brake > 0 and math.abs(wheel.spin_rate) < 0.001
      grip(car, chassis, touching[wheel], is_locked and brake or nil, h)
    end
    wheel.spin = wheel.spin + wheel.spin_rate * h
  end
  assist(car, chassis, tyres, h)
  car.speed = chassis.linvel[3]
end

return function(car, dt)
  motion.advance(car, act, dt)
end
