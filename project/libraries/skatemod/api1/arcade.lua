-- The handling of the builds `api1` and `api1-safety`, which is Rapier's raycast vehicle.

local maths = require("skatemod.math")
local motion = require("skatemod.api1.motion")
local rigid = require("skatemod.vehicle.rigid")

local vec = maths.vec

local STEERING_FALLOFF = 0.025 -- per m/s
local SIDE_DAMPING = 0.2 -- the share of a sideways slide that a tyre stops in half a tick
local ROLL_INFLUENCE = 0.1

---The impulses that a tyre asks for, along and across it, cut down to its grip.
local function tyre_impulses(car, chassis, tyre, drive, grounded, h)
  local numbers, controls, side, forward = car.numbers, car.controls, tyre.side, tyre.forward
  local turn = rigid.turn(side)
  local yield = chassis.per_mass + vec.dot(turn, turn)
  local across = -SIDE_DAMPING * rigid.speed_along(chassis, side) / yield
  local along = tyre.spec.driven and drive * h or 0
  if along == 0 then -- a wheel that is being driven ignores its brake
    local pedal = controls.handbrake and not tyre.spec.steering and 1 or controls.brake
    local most = pedal * numbers.brake_impulse
    local to_stop = -rigid.speed_along(chassis, forward) / (rigid.per_mass(forward) * grounded)
    along = maths.clamp(to_stop, -most, most)
  end
  local asked = math.sqrt(along * along / 4 + across * across)
  local grip = tyre.wheel.load * h * numbers.tire_grip
  tyre.wheel.slipping = asked > grip
  local share = asked > grip and grip / asked or 1
  return along * share, across * share
end

local function act(car, chassis, body, h)
  local numbers, controls, speed = car.numbers, car.controls, math.abs(car.speed)
  local angle = controls.steering * numbers.steering_angle / (1 + STEERING_FALLOFF * speed)
  local pulls = speed < numbers.max_speed or controls.throttle * car.speed < 0
  local drive = pulls and controls.throttle * numbers.engine_force / car.driven_count or 0
  car.speed = vec.length(body.linvel) * (chassis.linvel[3] < 0 and -1 or 1)
  for index, spec in ipairs(numbers.wheels) do
    local wheel = car.wheels[index]
    wheel.steering = spec.steering and angle or 0
    wheel.spin, wheel.spin_rate = wheel.spin + wheel.spin_rate * h, 0.99 * wheel.spin_rate
  end

  local tyres = motion.suspend(car, chassis, body, h)
  for _, tyre in ipairs(tyres) do
    tyre.along, tyre.across = tyre_impulses(car, chassis, tyre, drive, #tyres, h)
    tyre.wheel.spin_rate = rigid.speed_along(chassis, tyre.forward) / tyre.spec.radius
  end
  for _, tyre in ipairs(tyres) do
    local raised = { tyre.arm[1], tyre.arm[2] * ROLL_INFLUENCE, tyre.arm[3] }
    rigid.push(chassis, tyre.forward, tyre.along)
    rigid.push(chassis, rigid.axis_of(chassis, raised, tyre.axle), tyre.across)
  end
end

return function(car, dt)
  motion.advance(car, act, dt)
end
