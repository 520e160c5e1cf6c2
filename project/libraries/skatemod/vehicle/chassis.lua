-- The car's body in the game: spawning it, waiting for the receipt, and pushing it each tick.

local definition = require("skatemod.vehicle.definition")
local effects = require("skatemod.vehicle.effects")
local handling = require("skatemod.vehicle.handling")
local maths = require("skatemod.math")
local rider = require("skatemod.vehicle.rider")

local vec = maths.vec
local TIMEOUT_TICKS = 60 -- to wait for the receipt
local AHEAD, CLEARANCE, DROP = 3, 1.2, 0.1 -- metres
local STEP_UP = 2 -- ground is looked for from this far above the player: any higher finds roofs

local chassis = {}

local at_ground = { filter = "ground" }

local function cast_at_ground(origin, direction, reach)
  at_ground.max_distance = reach
  return sdk.physics.raycast(origin, direction, at_ground)
end

local function caster(key)
  return function(origin, direction, reach)
    -- A ray that leaves an excluded body can skip the ground, so the ground gets its own ray.
    local ground = cast_at_ground(origin, direction, reach)
    reach = ground and ground.toi or reach
    local hit = sdk.physics.raycast(origin, direction, { max_distance = reach, exclude = { key } })
    return hit and hit.toi > 0 and vec.distance(hit.point, origin) < reach and hit or ground
  end
end

---A chassis. Its `state` is "absent", "spawning" or "there".
function chassis.new(key, on_bodies, figure)
  local cast = on_bodies and caster(key) or cast_at_ground
  return { key = key, state = "absent", cast = cast, figure = figure }
end

---A place on the ground in front of the player, and their heading.
function chassis.place_ahead(car)
  local player = sdk.player.read()
  local below, behind = definition.reach(car)
  local forward = vec.from_heading(player.heading)
  local spot = vec.add_scaled(player.position, forward, math.max(AHEAD, behind + CLEARANCE))
  local ground = spot[2]
  for _, along in ipairs({ -behind, 0, behind }) do
    local above = vec.add(vec.add_scaled(spot, forward, along), { 0, STEP_UP, 0 })
    local hit = cast_at_ground(above, { 0, -1, 0 }, STEP_UP)
    ground = hit and math.max(ground, hit.point[2]) or ground
  end
  return { spot[1], ground + below + DROP, spot[3] }, player.heading
end

---Spawns the body, or moves the one that is there, with whoever is in it.
function chassis.put(self, car, position, heading)
  if self.state == "there" then
    sdk.physics.set_pose(self.key, position, maths.quat.from_heading(heading))
    sdk.physics.set_linvel(self.key, { 0, 0, 0 })
    sdk.physics.set_angvel(self.key, { 0, 0, 0 })
    return
  end
  self.state, self.ticks = "spawning", 0
  sdk.commands.request(self.key, {
    kind = "physics_spawn",
    key = self.key,
    body = definition.body(car, position, heading),
  })
end

function chassis.remove(self)
  sdk.physics.remove(self.key)
  self.state = "absent"
end

---The body, once the game has confirmed it; else nil, and the reason if it refused.
---@return table?
---@return string?
function chassis.read(self, car)
  local body = sdk.physics.read(self.key)
  if self.state == "spawning" then
    local receipt = sdk.commands.result(self.key)
    self.ticks = self.ticks + 1
    if receipt and receipt.ok and body then
      self.state = "there"
      effects.show(self.key, car)
      if self.figure then
        rider.show(self.figure, self.key .. ".rider", self.key)
      end
    elseif receipt and not receipt.ok or self.ticks > TIMEOUT_TICKS then
      self.state = "absent"
      return nil, "The game refused the car: " .. (receipt and receipt.error or "no answer")
    end
  elseif not body then
    self.state = "absent"
  end
  return self.state == "there" and body or nil
end

function chassis.push(self, car, wheels, body, controls, dt)
  local force, torque = handling.step(car, wheels, body, controls, self.cast, dt)
  sdk.physics.force(self.key, force)
  sdk.physics.torque(self.key, torque)
  effects.pose_wheels(self.key, car, wheels)
end

return chassis
