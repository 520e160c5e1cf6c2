-- The probe: small physics scenes on the test world's floor, far from the skater and each other.

local FLOOR_Y = -1.535
local physics = sdk.physics
local car = require("skatemod.vehicle").new("car", require("car.json"))
local tick = 0

local function box(half) return { type = "box", half_extents = { half, half, half } } end

local function spawn(key, x, height, z, shape, body_type)
  physics.spawn(key, {
    shape = shape or box(0.25),
    body_type = body_type or "dynamic",
    position = { x, FLOOR_Y + height, z },
    mass = 10,
  })
end

local function set_up()
  spawn("fall-box", -40, 5, -40)
  spawn("fall-ball", -36, 5, -40, { type = "sphere", radius = 0.25 })
  spawn("slide-box", -40, 0.25, -30)
  spawn("slide-ball", -40, 0.25, -26, { type = "sphere", radius = 0.25 })
  spawn("hinge-post", -40, 3, -20, box(0.1), "static")
  spawn("hinge-arm", -38.5, 3, -20)
  physics.revolute("hinge", {
    body_a = "hinge-post", body_b = "hinge-arm", anchor_b = { -1.5, 0, 0 }, axis = { 0, 0, 1 },
  })
  spawn("spring-post", -40, 3, -14, box(0.1), "static")
  spawn("spring-weight", -40, 2, -14)
  physics.prismatic("spring", {
    body_a = "spring-post", body_b = "spring-weight", anchor_b = { 0, 1, 0 }, limits = { -0.5, 1 },
  })
  physics.joint_spring("spring", { position = 0, stiffness = 40, damping = 0.5 })
  car:spawn({ 22, FLOOR_Y + 0.8, -40 }, 0)
end

-- One ray a tick, across the floor, the half pipe and the ramp.
local function cast_ray()
  local across = tick % 97 / 97
  physics.raycast({ 25 * across - 8, 6, tick % 13 - 2.5 }, { 0.1, -1, 0.05 }, { filter = "ground" })
end

local function on_fixed_update(event)
  tick = tick + 1
  if tick == 1 then
    set_up()
  elseif tick == 30 then
    physics.set_linvel("slide-box", { 8, 0, 0 })
    physics.set_linvel("slide-ball", { 3, 0, 0 })
  end
  cast_ray()
  -- It settles, pulls away, turns, and brakes.
  local driving = tick > 60 and tick <= 300
  car:update(event.dt, {
    throttle = driving and 0.6 or 0,
    steering = driving and tick > 180 and 0.4 or 0,
    brake = driving and 0 or 1,
    handbrake = false,
  })
end

return { on_fixed_update = on_fixed_update }
