-- Runs a mod that was written for API 1 on a game with API 2. `skatemod build` wraps the sources
-- in it when skatemod.toml has `written_for`: they see the `sdk` below in place of the game's.

local check = require("skatemod.internal.check")
local driver = require("skatemod.api1.driver")
local outbox = require("skatemod.api1.outbox")
local player = require("skatemod.api1.player")
local vehicles = require("skatemod.api1.vehicles")

-- Of a callback's 128 commands, those that the vehicles leave to the outbox.
local IN_A_TICK, IN_A_FRAME, IN_AN_UPDATE = 32, 24, 120
local CALLBACKS =
  { "on_load", "on_unload", "on_fixed_update", "on_update", "on_event", "on_settings" }

local function three(what, low, high)
  return check.rule(what, function(value)
    return check.is_list(value, 3, 3, check.between(low, high).accepts)
  end)
end

local function text_of(bytes)
  return check.rule(("a string of at most %d bytes"):format(bytes), function(value)
    return type(value) == "string" and #value <= bytes
  end)
end

local function optional(low, high)
  return check.optional(check.between(low, high))
end

local POINT = three("a list of 3 numbers within 100000", -100000, 100000)
local SIZE = three("a list of 3 numbers above 0 and up to 100", 1e-30, 100)
local COLOR = three("a list of 3 numbers from 0 to 1", 0, 1)
local HEADING, LOG, TEXT = check.optional(check.number), text_of(2048), text_of(1024)
local CONTROLS = {
  throttle = optional(-1, 1),
  steering = optional(-1, 1),
  brake = optional(0, 1),
  handbrake = check.optional(check.boolean),
}
local TUNING = {
  engine_force = optional(0, 100000),
  max_speed = optional(1, 100),
  brake_impulse = optional(0, 10000),
  steering_angle = optional(0.01, 1.2),
  tire_grip = optional(0.1, 20),
  engine_volume = optional(0, 1),
}
local BIKE_CONTROLS = "lean weight whip trick trick_extend clutch"
local BIKE_TUNING = "lean_max lean_rate counter_steer lean_yaw preload_release air_yaw flip_rate "
  .. "whip_rate lean_expo berm_assist steer_rate grip_assist step_assist"

---A copy, as API 1 takes its arguments at the call and the mod may change them afterwards.
local function copy(value)
  if type(value) ~= "table" then
    return value
  end
  local same = {}
  for key, item in pairs(value) do
    same[key] = copy(item)
  end
  return same
end

local function log(text)
  outbox.add(function()
    sdk.log(text)
  end)
end

---A function that API 2 has nothing for. It says so once.
local function missing(name)
  local said = false
  return function()
    if not said then
      said = true
      log(name .. " does nothing: API 2 has no counterpart")
    end
  end
end

local features, snapshot = {}, nil

local SNAPSHOT_FIELDS = {
  player = player.record,
  animation = function()
    return { bone_names = {}, slots = {} }
  end,
  vehicles = function()
    return { [sdk.mod_id] = next(vehicles.records) and vehicles.records or nil }
  end,
  vehicle_input = function()
    return player.driving_input(features)
  end,
}

local function read_snapshot()
  snapshot = snapshot or setmetatable({}, {
    __index = function(fields, name)
      local read = SNAPSHOT_FIELDS[name]
      fields[name] = read and read() or sdk.snapshot[name]
      return rawget(fields, name)
    end,
  })
  return snapshot
end

local old = {
  api_version = 1,
  mod_id = sdk.mod_id,
  read_text = sdk.read_text,
  time = sdk.time,
  input = { down = sdk.input.down, action = sdk.input.action },
  net = { info = sdk.net.info, read = sdk.net.read },
  trainer = { apply = missing("sdk.trainer.apply") },
  animation = { replace = missing("sdk.animation.replace") },
  player = {},
  scene = {},
  ui = {},
  vehicle = {},
}

setmetatable(old, {
  __index = function(_, name)
    return name == "settings" and sdk.settings or name == "snapshot" and read_snapshot() or nil
  end,
})

function old.log(text)
  check.argument("sdk.log", "the text", text, LOG)
  log(text)
end

function old.net.publish(key, value)
  check.argument("sdk.net.publish", "the key", key, check.key)
  local copied = copy(value)
  outbox.add(function()
    sdk.net.publish(key, copied)
  end, "value " .. key)
end

function old.animation.info()
  return read_snapshot().animation
end

function old.ui.text(key, text)
  check.argument("sdk.ui.text", "the key", key, check.key)
  check.argument("sdk.ui.text", "the text", text, TEXT)
  outbox.text(key, text)
end

function old.scene.cube(key, position, size, color)
  check.argument("sdk.scene.cube", "the key", key, check.key)
  check.argument("sdk.scene.cube", "the position", position, POINT)
  check.argument("sdk.scene.cube", "the size", size, SIZE)
  check.argument("sdk.scene.cube", "the color", color, COLOR)
  outbox.cube(key, copy(position), copy(size), copy(color))
end

function old.scene.remove(key)
  check.argument("sdk.scene.remove", "the key", key, check.key)
  outbox.remove(key)
end

function old.player.read()
  return read_snapshot().player
end

function old.player.teleport(position, heading, on_board)
  check.argument("sdk.player.teleport", "the position", position, POINT)
  check.argument("sdk.player.teleport", "the heading", heading, check.number)
  check.argument("sdk.player.teleport", "on_board", on_board, check.boolean)
  local at, turn = copy(position), heading % (2 * math.pi)
  vehicles.order("call", nil, function()
    if driver.car() then
      error("Exit the vehicle before teleporting", 0)
    end
    player.teleport(at, turn, on_board)
  end)
end

function old.vehicle.read(key)
  return vehicles.records[key]
end

function old.vehicle.input()
  return read_snapshot().vehicle_input
end

function old.vehicle.spawn(key, definition, position, heading)
  check.argument("sdk.vehicle.spawn", "the key", key, check.key)
  check.argument("sdk.vehicle.spawn", "the definition", definition, check.string)
  check.argument("sdk.vehicle.spawn", "the position", position, POINT)
  check.argument("sdk.vehicle.spawn", "the heading", heading, HEADING)
  vehicles.order("spawn", key, definition, copy(position), heading or 0)
end

function old.vehicle.reset(key, position, heading)
  check.argument("sdk.vehicle.reset", "the key", key, check.key)
  check.argument("sdk.vehicle.reset", "the position", position, POINT)
  check.argument("sdk.vehicle.reset", "the heading", heading, HEADING)
  vehicles.order("reset", key, copy(position), heading or 0)
end

for _, kind in ipairs({ "control", "tune", "enter", "exit", "remove" }) do
  local name = "sdk.vehicle." .. kind
  local rules = kind == "control" and CONTROLS or kind == "tune" and TUNING
  old.vehicle[kind] = function(key, fields)
    check.argument(name, "the key", key, check.key)
    if rules then
      check.fields(name, fields, rules)
    end
    vehicles.order(kind, key, rules and copy(fields))
  end
end

local api1 = { sdk = old, wheels = vehicles.wheels }

---Chooses the build to imitate. It has to come before the mod's own code runs.
---@param build { rider_safety: boolean, tyres: boolean, bikes: boolean }
---@param handling fun(car: table, dt: number) the module for that build's physics
function api1.start(build, handling)
  features = build
  CONTROLS.pitch = build.tyres and optional(-1, 1) or nil
  for rules, names in pairs({ [CONTROLS] = BIKE_CONTROLS, [TUNING] = BIKE_TUNING }) do
    for name in names:gmatch("%S+") do
      rules[name] = build.bikes and check.anything or nil
    end
  end
  vehicles.start(build, handling)
end

---The callbacks for the game, around those that the mod's own entry returned.
function api1.callbacks(own)
  local rules = {}
  for _, name in ipairs(CALLBACKS) do
    rules[name] = check.optional(check.callback)
  end
  check.fields("the table that the entry returns", own, rules)

  local function call(name, argument)
    snapshot = nil
    if own[name] then
      own[name](argument)
    end
    snapshot = nil -- timers run next
  end

  local function send_events(events)
    for _, event in ipairs(events) do
      call("on_event", event)
    end
  end

  local function send_vehicle_events()
    local events = vehicles.events
    vehicles.events = {}
    send_events(events)
  end

  local callbacks = {}
  for _, name in ipairs({ "on_load", "on_unload", "on_settings" }) do
    callbacks[name] = function(argument)
      call(name, argument)
    end
  end

  function callbacks.on_event(event)
    if event.name == "world_changed" then
      outbox.forget_world()
      player.forget_world()
      vehicles.forget_world()
      call("on_event", event)
    end
  end

  function callbacks.on_fixed_update(event)
    vehicles.begin_tick(event.dt)
    send_vehicle_events()
    send_events(player.changes())
    call("on_fixed_update", event)
    vehicles.end_tick(event.dt)
    player.update()
    outbox.flush(IN_A_TICK)
  end

  function callbacks.on_ui_update(event)
    if event.paused then
      send_vehicle_events()
    end
    vehicles.draw()
    outbox.flush(IN_A_FRAME)
  end

  function callbacks.on_update(event)
    call("on_update", event)
    outbox.flush(IN_AN_UPDATE)
  end

  return callbacks
end

return api1
