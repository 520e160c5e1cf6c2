-- The numbers of a vehicle.json, with the defaults and ranges of the game's Vehicle SDK, and the
-- rigid body that they describe. Fields that this car has no use for are ignored.

local balance = require("skatemod.vehicle.balance")
local check = require("skatemod.internal.check")
local vec = require("skatemod.math").vec

local VEHICLE_CONTACT_GROUP = 8 -- a skater who is hit by it bails as from traffic

local function field(default, rule)
  return { default = default, rule = check.optional(rule) }
end

local function number(default, low, high)
  return field(default, check.between(low, high))
end

local function triple(default, low, high)
  local item = check.between(low, high)
  return field(default, check.rule("three times " .. item.what, function(value)
    return check.is_list(value, 3, 3, item.accepts)
  end))
end

local function is_wheel(wheel)
  return type(wheel) == "table"
    and check.vec.accepts(wheel.position)
    and check.between(0.05, 2).accepts(wheel.radius)
end

local FIELDS = {
  model = field("", check.string),
  model_scale = number(1, 0.001, 100),
  model_offset = triple({ 0, 0, 0 }, -100, 100),
  model_yaw = field(0, check.number),
  half_extents = triple({ 0.7, 0.2, 1.1 }, 0.05, 10),
  collider_offset = triple({ 0, 0, 0 }, -10, 10),
  collider_rounding = number(0, 0, 9.5),
  chassis_friction = number(0.3, 0, 2),
  center_of_mass = triple({ 0, 0, 0 }, -10, 10),
  inertia_half_extents = triple(nil, 0.05, 10),
  mass = number(220, 10, 10000),
  engine_force = number(1800, 0, 100000),
  brake_impulse = number(100, 0, 10000),
  max_speed = number(25, 1, 100),
  steering_angle = number(0.5, 0.01, 1.2),
  suspension_length = number(0.25, 0.01, 2),
  suspension_stiffness = number(30, 1, 200),
  suspension_damping = number(4, 0.1, 30),
  tire_grip = number(3, 0.1, 20),
  seat = triple({ 0, 0.25, 0 }, -10, 10),
  exit = triple({ 1.8, 0, 0 }, -10, 10),
  camera_distance = number(5, 2, 30),
  camera_height = number(2, 0.5, 15),
  engine_audio = field({}, check.table),
  animations = field({}, check.table),
  wheels = {
    rule = check.rule("2 to 8 wheels, each with a position and a radius", function(wheels)
      return check.is_list(wheels, 2, 8, is_wheel)
    end),
  },
}

local definition = {}

---The definition with its defaults filled in, and what is wrong with it, if anything.
---@return table
---@return string?
function definition.read(data)
  local full, rules = {}, {}
  for name, known in pairs(FIELDS) do
    full[name], rules[name] = data[name], known.rule
    if full[name] == nil then
      full[name] = known.default
    end
  end
  full.inertia_half_extents = full.inertia_half_extents or full.half_extents
  local problem = check.problem(full, rules)
  full.balances = not problem and balance.is_single_track(full.wheels)
  return full, problem
end

---Bodies have no rounded box, so a convex hull with seven points per corner approximates it.
local function shape_of(car)
  local x, y, z = table.unpack(car.half_extents)
  local rounding = math.min(car.collider_rounding, 0.95 * math.min(x, y, z))
  if rounding < 0.005 then
    return { type = "box", half_extents = car.half_extents }
  end
  local points = {}
  for corner = 0, 7 do
    local sx, sy, sz = (corner & 1) * 2 - 1, (corner & 2) - 1, (corner & 4) // 2 - 1
    local centre = { sx * (x - rounding), sy * (y - rounding), sz * (z - rounding) }
    for axes = 1, 7 do
      local outward = { sx * (axes & 1), sy * (axes >> 1 & 1), sz * (axes >> 2) }
      table.insert(points, vec.add_scaled(centre, vec.normalize(outward), rounding))
    end
  end
  return { type = "convex", points = points }
end

function definition.body(car, position, heading)
  return {
    shape = shape_of(car),
    body_type = "dynamic",
    position = position,
    heading = heading,
    mass = car.mass,
    center_of_mass = car.center_of_mass,
    inertia_half_extents = car.inertia_half_extents,
    collider_offset = car.collider_offset,
    friction = car.chassis_friction,
    linear_damping = 0.08,
    angular_damping = 0.5,
    ccd = true,
    contact_group = VEHICLE_CONTACT_GROUP,
  }
end

---How far the car reaches below its origin with its wheels hanging, and behind it.
function definition.reach(car)
  local below = car.half_extents[2] - car.collider_offset[2]
  for _, wheel in ipairs(car.wheels) do
    below = math.max(below, car.suspension_length + wheel.radius - wheel.position[2])
  end
  return below, car.half_extents[3] - car.collider_offset[3]
end

return definition
