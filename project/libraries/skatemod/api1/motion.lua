-- Moves a chassis as API 1's vehicle host does, which applies its wheels' impulses twice in a tick.
--
-- Lua acts once in a tick. So this works out the first impulse, predicts the half tick after it,
-- and works out the second from there. It then sends one impulse and one force, chosen so that the
-- body ends the tick with the velocity and the position that the two impulses would have given.

local maths = require("skatemod.math")
local rigid = require("skatemod.vehicle.rigid")

local vec, quat = maths.vec, maths.quat
local rotate = quat.rotate

local GRAVITY = 9.81
local LINEAR_DAMPING, ANGULAR_DAMPING = 0.08, 0.5
local MAX_WHEEL_LOAD = 6000
-- The engine integrates each half tick in 4 steps. A steady acceleration `a` then moves a body
-- 5/8 a h² in one half tick, and 9/4 a h² in two, from which the other two numbers follow.
local FALL, FORCE_SHARE, IMPULSE_SHARE = 5 / 8, 4 / 7, -1 / 7

local motion = {}

---Casts each wheel's ray, applies the springs, and returns the tyres that touch the ground.
---Each has its `wheel`, `spec`, `arm`, `normal` and `axle`, and its `side` and `forward` axes.
function motion.suspend(car, chassis, body, h)
  local numbers, tyres, down = car.numbers, {}, rotate(body.rotation, { 0, -1, 0 })
  local rest = numbers.suspension_length
  for index, spec in ipairs(numbers.wheels) do
    local wheel, mount = car.wheels[index], spec.position
    local origin = vec.add(body.position, rotate(body.rotation, mount))
    local reach = { max_distance = rest + spec.radius, filter = "ground" }
    local hit = sdk.physics.raycast(origin, down, reach)
    wheel.on_ground, wheel.slipping, wheel.load, wheel.length = hit ~= nil, false, 0, rest
    if hit then
      local normal = rotate(chassis.inverse, hit.normal)
      local arm = vec.sub({ mount[1], mount[2] - hit.toi, mount[3] }, numbers.center_of_mass)
      local spring = rigid.axis_of(chassis, arm, normal)
      local slant = 1 / math.max(normal[2], 0.1)
      local rising = normal[2] > 0.1 and slant * rigid.speed_along(chassis, spring) or 0
      wheel.length = math.max(hit.toi - spec.radius, 0)
      local push = numbers.suspension_stiffness * (rest - wheel.length) * slant
      wheel.load = math.max(0, numbers.mass * (push - numbers.suspension_damping * rising))
      local axle = { math.cos(wheel.steering), 0, -math.sin(wheel.steering) }
      local side = vec.normalize(vec.add_scaled(axle, normal, -vec.dot(axle, normal)))
      tyres[#tyres + 1] = {
        wheel = wheel,
        spec = spec,
        arm = arm,
        normal = normal,
        spring = spring,
        axle = side,
        side = rigid.axis_of(chassis, arm, side),
        forward = rigid.axis_of(chassis, arm, vec.cross(side, normal)),
      }
    end
  end
  for _, tyre in ipairs(tyres) do
    rigid.push(chassis, tyre.spring, math.min(tyre.wheel.load, MAX_WHEEL_LOAD) * h)
  end
  return tyres
end

---Runs `act` for half a tick. Returns its impulse and angular impulse, and the body after it.
local function half_tick(car, body, act, h)
  local numbers, rotation = car.numbers, body.rotation
  local chassis = rigid.chassis_of(numbers, body)
  local twist = vec.scale(chassis.angvel, -1)
  act(car, chassis, body, h)
  for axis = 1, 3 do
    twist[axis] = (twist[axis] + chassis.angvel[axis]) / chassis.per_inertia[axis]
  end
  local linvel, angvel = rotate(rotation, chassis.linvel), rotate(rotation, chassis.angvel)
  local impulse = vec.scale(vec.sub(linvel, body.linvel), numbers.mass)

  local centre = vec.add(body.position, rotate(rotation, numbers.center_of_mass))
  centre = vec.add_scaled(centre, linvel, h)
  centre[2], linvel[2] = centre[2] - FALL * GRAVITY * h * h, linvel[2] - GRAVITY * h
  local turned = quat.multiply(quat.from_axis_angle(angvel, vec.length(angvel) * h), rotation)
  return impulse, rotate(rotation, twist), {
    position = vec.sub(centre, rotate(turned, numbers.center_of_mass)),
    rotation = turned,
    linvel = vec.scale(linvel, 1 / (1 + LINEAR_DAMPING * h)),
    angvel = vec.scale(angvel, 1 / (1 + ANGULAR_DAMPING * h)),
  }
end

---Drives `car` for a tick, with `act(car, chassis, body, h)` applying each half's impulses.
---Sets `car.expected` to the body at the tick's end, if nothing hits it.
function motion.advance(car, act, dt)
  local h, key = dt / 2, car.key
  local impulse, twist, halfway = half_tick(car, car.body, act, h)
  local late_impulse, late_twist, expected = half_tick(car, halfway, act, h)
  sdk.physics.impulse(key, vec.add_scaled(impulse, late_impulse, IMPULSE_SHARE))
  sdk.physics.torque_impulse(key, vec.add_scaled(twist, late_twist, IMPULSE_SHARE))
  sdk.physics.force(key, vec.scale(late_impulse, FORCE_SHARE / h))
  sdk.physics.torque(key, vec.scale(late_twist, FORCE_SHARE / h))
  car.expected = expected
end

---Holds a resting car where it is, as a body that gets commands never falls asleep.
function motion.hold(car)
  sdk.physics.set_linvel(car.key, { 0, 0, 0 })
  sdk.physics.set_angvel(car.key, { 0, 0, 0 })
  sdk.physics.force(car.key, { 0, car.numbers.mass * GRAVITY, 0 })
  car.speed, car.expected = 0.0, nil
end

return motion
