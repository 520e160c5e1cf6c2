-- Bodies that float. The game has no water for mod bodies, so the mod describes it.
--
-- Each body is treated as a box. How much of it is under water is the average over its twelve
-- edges, weighted by how vertical each is. That is exact for a level box and needs only the depth
-- at eight corners. It is also steadier than the true volume: a cube settles on a face.

local check = require("skatemod.internal.check")
local maths = require("skatemod.math")
local signal = require("skatemod.internal.signal")

local vec, quat = maths.vec, maths.quat
local GRAVITY = 9.81
local MAX_LIFT = 20 -- times its weight; a lighter body would be shot out of the water
local MAX_FLOATERS = 48 -- two commands each, of a callback's 128
local SPAWN_WAIT = 10 -- ticks

---The surface at a point, or nil where there is no water; then the current along X and Z.
---@alias skatemod.WaterFunction fun(x: number, z: number): number?, number?, number?

---@class skatemod.Splash
---@field key string
---@field position skatemod.Vec the surface under its middle
---@field speed number m/s downward

---@class skatemod.Floater
---@field key string
---@field submerged number the share of its volume that is under water
---@field floating boolean false once it was sunk or removed, or its body has gone
---@field package half_extents skatemod.Vec
---@field package offset skatemod.Vec
---@field package linear_drag skatemod.Vec
---@field package angular_drag skatemod.Vec
---@field package pushes { force: skatemod.Vec, point?: skatemod.Vec }[]
---@field package missing integer ticks without a body
---@field package mass_centre? skatemod.Vec in the body
---@field package was_clear? boolean
---@field package water skatemod.Water
local Floater = {}
Floater.__index = Floater

---Adds a force to the next update. `sdk.physics.force` would replace the buoyancy instead.
---@param force skatemod.Vec in world space
---@param point? skatemod.Vec in world space; default: the middle of the box
function Floater:push(force, point)
  check.argument("floater:push", "the force", force, check.vec)
  check.argument("floater:push", "the point", point, check.optional(check.vec))
  if self.floating then
    table.insert(self.pushes, { force = force, point = point })
  end
end

---The body stays, but water no longer acts on it.
function Floater:sink()
  self.floating, self.submerged = false, 0
end

---Removes the body at the next update, when no force is on its way to it.
function Floater:remove()
  self.water.doomed[self.key] = true
  self:sink()
end

---@class skatemod.Water
---@field splash skatemod.Signal emits a `skatemod.Splash` when a body that was clear comes down
---@field package surface skatemod.WaterFunction
---@field package density number
---@field package floaters skatemod.Floater[]
---@field package doomed table<string, boolean> the keys of bodies to remove
local Water = {}
Water.__index = Water

local DRAG = check.optional(check.rule("a number from 0, or one for each axis", function(drag)
  local accepts = check.between(0, math.huge).accepts
  return accepts(drag) or check.is_list(drag, 3, 3, accepts)
end))
local FLOAT = {
  half_extents = check.rule("a list of 3 sizes from 0.005 to 100", function(sizes)
    return check.is_list(sizes, 3, 3, check.between(0.005, 100).accepts)
  end),
  offset = check.optional(check.vec),
  linear_drag = DRAG,
  angular_drag = DRAG,
}

local function per_axis(drag)
  return type(drag) == "table" and drag or { drag, drag, drag }
end

---@class skatemod.FloatOptions
---@field half_extents skatemod.Vec of the box that displaces water
---@field offset? skatemod.Vec of that box in the body
---@field linear_drag? number|skatemod.Vec per second, default 3; or one for each body axis
---@field angular_drag? number|skatemod.Vec likewise

---Floats a dynamic body, which may be spawned in the same callback.
---@param key string
---@param options skatemod.FloatOptions
---@return skatemod.Floater
function Water:float(key, options)
  check.argument("water:float", "the key", key, check.key)
  check.fields("water:float", options, FLOAT)
  local others = {}
  for _, floater in ipairs(self.floaters) do
    if floater.key == key then
      floater:sink()
    elseif floater.floating then
      others[#others + 1] = floater
    end
  end
  check.that("water:float", #others < MAX_FLOATERS, MAX_FLOATERS .. " floating bodies at most")
  local floater = setmetatable({
    key = key,
    submerged = 0,
    floating = true,
    half_extents = options.half_extents,
    offset = options.offset or { 0, 0, 0 },
    linear_drag = per_axis(options.linear_drag or 3),
    angular_drag = per_axis(options.angular_drag or 3),
    pushes = {},
    missing = 0,
    water = self,
  }, Floater)
  others[#others + 1] = floater
  self.floaters, self.doomed[key] = others, nil
  return floater
end

local NOT_NUMBERS = "water:update: the surface function must return numbers: "
  .. "the height, then the current along X and along Z"

---The box's corners, by the bits of their index: each with its offset from the middle and its
---depth at the end of the tick. A force that lagged behind the motion would amplify it.
local function corners_of(surface, body, centre, axes, half, dt)
  local corners, deepest = {}, nil
  for index = 0, 7 do
    local arm = vec.scale(axes[1], index & 1 == 0 and -half[1] or half[1])
    arm = vec.add_scaled(arm, axes[2], index & 2 == 0 and -half[2] or half[2])
    arm = vec.add_scaled(arm, axes[3], index & 4 == 0 and -half[3] or half[3])
    local height, x, z = surface(centre[1] + arm[1], centre[3] + arm[3])
    if type(height or 0) ~= "number" or type(x or 0) ~= "number" or type(z or 0) ~= "number" then
      error(NOT_NUMBERS, 4) -- at the mod's call of `update`
    end
    local rise = (body.linvel[2] + vec.cross(body.angvel, arm)[2]) * dt
    local depth = height and height - centre[2] - arm[2] - rise or -math.huge
    corners[index] = { arm = arm, depth = depth, height = height, current = { x or 0, 0, z or 0 } }
    if not deepest or depth > deepest.depth then
      deepest = corners[index]
    end
  end
  return corners, deepest
end

---The fraction that is under water, the moment of that part, and the mean current through it.
local function displacement(corners, axes)
  local share, moment, current = 0, { 0, 0, 0 }, { 0, 0, 0 }
  for axis = 1, 3 do
    local bit, weight = 1 << (axis - 1), axes[axis][2] ^ 2 / 4
    for index = 0, 7 do
      local low, high = corners[index], corners[index ~ bit]
      local is_lower = low.depth > high.depth or low.depth == high.depth and index & bit == 0
      if is_lower and low.depth > 0 then
        local wet = high.depth >= 0 and 1 or low.depth / (low.depth - high.depth)
        share = share + weight * wet
        moment = vec.add_scaled(moment, vec.lerp(low.arm, high.arm, wet / 2), weight * wet)
        current = vec.add_scaled(current, low.current, weight * wet)
      end
    end
  end
  return share, moment, vec.scale(current, share > 0 and 1 / share or 0)
end

---The acceleration, in body axes, that lets a velocity decay for one tick and never reverse.
local function braking(body, velocity, drag, wetness, dt)
  local slowing = quat.rotate(quat.inverse(body.rotation), velocity)
  for axis = 1, 3 do
    slowing[axis] = slowing[axis] * (math.exp(-drag[axis] * wetness * dt) - 1) / dt
  end
  return slowing
end

---Finds the centre of mass, which no field gives, as the point where a push moves the body least.
local function find_mass_centre(key, body, axes)
  local centre = {}
  for axis = 1, 3 do
    local yields = {}
    for step = -1, 1 do
      local point = vec.add_scaled(body.position, axes[axis], step)
      yields[step] = sdk.physics.effective_inv_mass(key, point, axes[axis % 3 + 1]) or 0
    end
    local curvature = yields[-1] + yields[1] - 2 * yields[0]
    centre[axis] = curvature > 0 and (yields[-1] - yields[1]) / (2 * curvature) or 0
  end
  return centre
end

---How many times its weight the body lifts when it is wholly under water.
local function lift_of(density, body, half, dt)
  local lift = density * 8 * half[1] * half[2] * half[3] / body.mass
  -- A thin, light body is a stiff spring, which must stay slow compared with the tick.
  local steady = 0.5 * math.min(half[1], half[2], half[3]) / (GRAVITY * dt * dt)
  return math.min(lift, MAX_LIFT, math.max(steady, 2))
end

---@param self skatemod.Water
---@param floater skatemod.Floater
---@return skatemod.Splash?
local function buoy(self, floater, body, dt)
  local key, turn = floater.key, body.rotation
  local centre = vec.add(body.position, quat.rotate(turn, floater.offset))
  local axes = {
    quat.rotate(turn, { 1, 0, 0 }),
    quat.rotate(turn, { 0, 1, 0 }),
    quat.rotate(turn, { 0, 0, 1 }),
  }
  local corners, deepest = corners_of(self.surface, body, centre, axes, floater.half_extents, dt)
  local share, moment, current = displacement(corners, axes)
  local force, torque = { 0, 0, 0 }, { 0, 0, 0 }
  if share > 0 then
    local lift = lift_of(self.density, body, floater.half_extents, dt)
    local wetness = share * math.max(lift, 1) -- 1 for any body that floats at rest
    local up = { 0, lift * body.mass * GRAVITY, 0 }
    local flow = vec.sub(sdk.physics.velocity_at(key, centre) or body.linvel, current)
    local drag = quat.rotate(turn, braking(body, flow, floater.linear_drag, wetness, dt))
    local slowing = braking(body, body.angvel, floater.angular_drag, wetness, dt)
    local spin_drag = sdk.physics.local_ang_accel_impulse(key, slowing, 1) or torque
    force = vec.add_scaled(vec.scale(up, share), drag, body.mass)
    torque = vec.add(vec.cross(moment, up), spin_drag)
  end
  for _, push in ipairs(floater.pushes) do
    force = vec.add(force, push.force)
    torque = vec.add(torque, vec.cross(vec.sub(push.point or centre, centre), push.force))
  end
  if share > 0 or #floater.pushes > 0 then
    -- Not a force at a point: that would fling a body which the mod moves in this same tick.
    floater.mass_centre = floater.mass_centre or find_mass_centre(key, body, axes)
    local arm = quat.rotate(turn, vec.sub(floater.offset, floater.mass_centre))
    sdk.physics.force(key, force)
    sdk.physics.torque(key, vec.add(torque, vec.cross(arm, force)))
  end
  local lands = floater.was_clear and share > 0
  floater.submerged, floater.was_clear = share, share == 0
  if lands then
    local position = { centre[1], deepest.height, centre[3] }
    return { key = key, position = position, speed = math.max(-body.linvel[2], 0) }
  end
end

local DT = check.between(1e-6, 1)

---Applies the water's forces. Call it in every `on_fixed_update`, after the tick's pushes.
---@param dt number
function Water:update(dt)
  check.argument("water:update", "dt", dt, DT)
  check.in_fixed_update("water:update")
  local kept, splashes = {}, {}
  for _, floater in ipairs(self.floaters) do
    -- In its first tick, the body may be an old one that a spawn is about to replace.
    local body = floater.missing > 0 and sdk.physics.read(floater.key)
    if floater.floating and body and not self.doomed[floater.key] then
      floater.missing = SPAWN_WAIT
      splashes[#splashes + 1] = buoy(self, floater, body, dt)
    elseif floater.missing >= SPAWN_WAIT then
      floater:sink()
    end
    floater.missing, floater.pushes = floater.missing + 1, {}
    kept[#kept + 1] = floater.floating and floater or nil
  end
  for _, key in ipairs(check.sorted_keys(self.doomed)) do
    sdk.physics.remove(key)
  end
  self.floaters, self.doomed = kept, {}
  for _, splash in ipairs(splashes) do
    self.splash:emit(splash)
  end
end

local buoyancy = {}

---@param surface skatemod.WaterFunction
---@param options? { density?: number } in kg per cubic metre, default 1000
---@return skatemod.Water
function buoyancy.water(surface, options)
  options = options or {}
  check.argument("buoyancy.water", "the surface", surface, check.callback)
  check.fields("buoyancy.water", options, { density = check.optional(check.between(0.001, 1e6)) })
  return setmetatable({
    splash = signal.new(),
    surface = surface,
    density = options.density or 1000,
    floaters = {},
    doomed = {},
  }, Water)
end

return buoyancy
