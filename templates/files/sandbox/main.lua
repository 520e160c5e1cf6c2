-- A crate and a remote-controlled cart made of bodies and joints. It shows the three steps of
-- building things: ask for the bodies, wait for their receipts, and only then use them.

local WHEEL_RADIUS = 0.3
local STEERING_LOCK = 0.45 -- radians
local MOTOR_TORQUE = 90 -- newton metres for each wheel
local KICK_SPEED = 5 -- metres per second
local CART_AHEAD, CRATE_AHEAD = 3, 9 -- metres from the player
local COLLIDES_WITH_NOTHING = 0
local CHASSIS = { 0.45, 0.1, 0.8 } -- half extents
local CRATE = { 0.4, 0.4, 0.4 }
local WHEELS = { -- +X is left, +Z is forward
  { key = "wheel_fl", at = { 0.8, 0, 0.65 }, steers = true },
  { key = "wheel_fr", at = { -0.8, 0, 0.65 }, steers = true },
  { key = "wheel_rl", at = { 0.8, 0, -0.65 } },
  { key = "wheel_rr", at = { -0.8, 0, -0.65 } },
}

-- "empty", then "waiting" for receipts, then "ready" or "failed". Nothing is built in on_load: rays
-- find no ground there, and the game drops its commands when a mod is reloaded.
local stage = "empty"
local requested = {}
local hits = 0

-- Building ------------------------------------------------------------------------------------

-- The point `height` above the ground at (left, ahead) from the player. Maps are seldom at y = 0.
local function place(left, height, ahead)
  local player = sdk.player.read()
  local at, sin, cos = player.position, math.sin(player.heading), math.cos(player.heading)
  local x, z = at[1] + left * cos + ahead * sin, at[3] - left * sin + ahead * cos
  local hit = sdk.physics.raycast({ x, at[2] + 3, z }, { 0, -1, 0 }, { filter = "ground" })
  return { x, (hit and hit.point[2] or at[2]) + height, z }
end

-- A plain sdk.physics.spawn that fails stops the mod. A request gives a receipt instead.
local function request_body(key, position, mass, shape, filter)
  requested[#requested + 1] = key
  sdk.commands.request(key, {
    kind = "physics_spawn",
    key = key,
    body = {
      body_type = "dynamic",
      shape = shape,
      mass = mass,
      position = position,
      heading = sdk.player.read().heading,
      friction = shape.type == "sphere" and 1.4 or 0.5,
      filter = filter,
    },
  })
end

local function request_bodies()
  for _, key in ipairs(requested) do
    sdk.physics.remove(key) -- its joints and its mesh go with it
  end
  requested, hits, stage = {}, 0, "waiting"

  local crate = { type = "box", half_extents = CRATE }
  request_body("crate", place(0, CRATE[2] + 0.1, CRATE_AHEAD), sdk.settings.crate_mass, crate)
  local middle = place(0, WHEEL_RADIUS + 0.1, CART_AHEAD)
  request_body("cart", middle, 80, { type = "box", half_extents = CHASSIS })
  for _, wheel in ipairs(WHEELS) do
    local hub = place(wheel.at[1], 0, CART_AHEAD + wheel.at[3])
    hub[2] = middle[2]
    request_body(wheel.key, hub, 12, { type = "sphere", radius = WHEEL_RADIUS })
    if wheel.steers then
      -- Two joints between the same two bodies lock each other, so steering needs a body between.
      local knuckle = { type = "sphere", radius = 0.2 }
      request_body(wheel.key .. ".hub", hub, 12, knuckle, COLLIDES_WITH_NOTHING)
    end
  end
end

local function hinge(parent, child, anchor, axis)
  sdk.physics.revolute(child, {
    body_a = parent,
    body_b = child,
    anchor_a = anchor,
    axis = axis,
    contacts_enabled = false,
  })
end

local function show_box(key, half, color)
  local size = { 2 * half[1], 2 * half[2], 2 * half[3] }
  sdk.graphics.mesh(key, { body = key, scale = size, color = color })
end

local function assemble()
  show_box("crate", CRATE, { 0.72, 0.5, 0.25 })
  show_box("cart", CHASSIS, { 0.15, 0.45, 0.85 })
  for _, wheel in ipairs(WHEELS) do
    if wheel.steers then
      hinge("cart", wheel.key .. ".hub", wheel.at, { 0, 1, 0 })
      hinge(wheel.key .. ".hub", wheel.key, { 0, 0, 0 }, { 1, 0, 0 })
    else
      hinge("cart", wheel.key, wheel.at, { 1, 0, 0 })
    end
    local size = { WHEEL_RADIUS, WHEEL_RADIUS, WHEEL_RADIUS }
    sdk.graphics.mesh(wheel.key, { path = "wheel.glb", body = wheel.key, scale = size })
  end
  sdk.ui.text("help", "Arrow keys drive the cart, F kicks the crate, R starts over")
  stage = "ready"
end

local function await_receipts()
  for _, key in ipairs(requested) do
    local receipt = sdk.commands.result(key)
    if not receipt then
      return
    elseif not receipt.ok then
      sdk.ui.text("help", "Could not make " .. key .. ": " .. receipt.error .. ". R tries again")
      stage = "failed"
      return
    end
  end
  assemble()
end

-- Playing -------------------------------------------------------------------------------------

local was_down = {}

local function pressed(key)
  local down = sdk.input.down(key)
  local fresh = down and not was_down[key]
  was_down[key] = down
  return fresh
end

local function axis(positive, negative)
  return (sdk.input.down(positive) and 1 or 0) - (sdk.input.down(negative) and 1 or 0)
end

local function drive()
  local spin = axis("ArrowUp", "ArrowDown") * sdk.settings.cart_speed / WHEEL_RADIUS
  local angle = axis("ArrowLeft", "ArrowRight") * STEERING_LOCK
  for _, wheel in ipairs(WHEELS) do
    sdk.physics.joint_motor(wheel.key, {
      mode = "velocity",
      target_velocity = spin,
      factor = 200,
      max_force = MOTOR_TORQUE,
    })
    if wheel.steers then
      sdk.physics.joint_motor(wheel.key .. ".hub", {
        mode = "position",
        target_position = angle,
        stiffness = 20000,
        damping = 2000,
      })
    end
  end
end

-- The game lists a pair once the bodies' bounding boxes meet, so a near miss can count too.
local function count_hits()
  for _, contact in ipairs(sdk.physics.contacts()) do
    -- `a` is always the body that was spawned first.
    if contact.started and contact.a == "crate" and contact.b == "cart" then
      hits = hits + 1
    end
  end
end

local function play(kick)
  local cart, crate = sdk.physics.read("cart"), sdk.physics.read("crate")
  if cart and crate then
    drive()
    count_hits()
    if kick then
      sdk.physics.impulse("crate", { 0, crate.mass * KICK_SPEED, 0 })
    end
    sdk.ui.text("status", string.format("Cart: %.1f m/s. Crate hits: %d", cart.speed, hits))
  end
end

-- Callbacks -----------------------------------------------------------------------------------

-- Bodies can be read, and rays cast, only in this callback.
local function on_fixed_update()
  local restart, kick = pressed("KeyR"), pressed("KeyF")
  if restart or stage == "empty" then
    request_bodies()
  elseif stage == "waiting" then
    await_receipts()
  elseif stage == "ready" then
    play(kick)
  end
end

local function on_settings(change)
  if change.key == "crate_mass" then
    stage = "empty"
  end
end

local function on_event(event)
  if event.name == "world_changed" then
    stage = "empty" -- a new map has wiped the bodies, the receipts and the text
  end
end

return { on_fixed_update = on_fixed_update, on_settings = on_settings, on_event = on_event }
