-- The `sdk` functions that are more than a command, a query or a path into the snapshot.
local runtime = ...
local config, field_of, fresh_part = runtime.config, runtime.field, runtime.fresh_part
local sort, tointeger = table.sort, math.tointeger
local error, next, rawget, type = error, next, rawget, type

local handwritten = {}
runtime.handwritten = handwritten

local function field(name) return field_of(runtime.sdk.snapshot, name) end

local function show(value)
  return type(value) == "number" and tostring(value) or "a " .. type(value) .. " value"
end

handwritten["input.down"] = function(name)
  runtime.note_key(name)
  return rawget(field("keys"), name) == true
end

handwritten["input.action"] = function(id)
  local action = type(id) == "number" and tointeger(id)
  if not action or action < config.first_action or action > config.last_action then
    local range = config.first_action .. ".." .. config.last_action
    error("sdk.input.action: action ID must be " .. range .. ", not " .. show(id), 0)
  end
  runtime.note_action(action)
  return field("actions")[action - config.first_action + 1] or 0.0
end

local timers = { count = 0, due = {}, callbacks = {} }
runtime.timers = timers

local function cancel(key)
  if key == nil or key ~= key then
    error("sdk.time.cancel: the key is " .. (key and "NaN" or "nil") .. "; pass the timer's key", 0)
  end
  if timers.due[key] then
    timers.due[key], timers.callbacks[key], timers.count = nil, nil, timers.count - 1
  end
end
handwritten["time.cancel"] = cancel

handwritten["time.after"] = function(key, seconds, callback)
  local problem
  if type(key) ~= "string" or #key < 1 or #key > config.max_timer_key then
    problem = "invalid timer key; use a string of 1 to " .. config.max_timer_key .. " bytes"
  elseif type(seconds) ~= "number" or not (seconds >= 0 and seconds <= config.max_delay) then
    problem = "invalid timer delay; use 0 to " .. config.max_delay .. " s, not " .. show(seconds)
  elseif type(callback) ~= "function" then
    problem = "timer callback must be a function, not " .. show(callback)
  elseif not timers.due[key] and timers.count >= config.max_timers then
    problem = config.max_timers .. " timers maximum; reuse a key, which replaces its timer"
  end
  if problem then error("sdk.time.after: " .. problem, 0) end
  if not timers.due[key] then
    timers.count = timers.count + 1
    runtime.host.note_timers(timers.count, runtime.current_line())
  end
  timers.due[key], timers.callbacks[key] = runtime.clock.elapsed + seconds, callback
end

-- Runs on the mod's thread, since the game charges the scan to the mod. Key order, not time order.
function runtime.fire_timers(now)
  local due, keys = timers.due, {}
  for key, deadline in next, due do
    if deadline <= now then keys[#keys + 1] = key end
  end
  sort(keys)
  for index = 1, #keys do
    local key = keys[index]
    if due[key] and due[key] <= now then
      local callback = timers.callbacks[key]
      cancel(key)
      callback()
    end
  end
end

handwritten["rig.read"] = function(fields)
  if fields == nil or runtime.at_top_level then return field("player_physics") or {} end
  if type(fields) ~= "table" then
    error("sdk.rig.read: fields must be a list of names, not " .. show(fields), 0)
  end
  local picked = {}
  for index = 1, #fields do
    local name = fields[index]
    if type(name) == "number" then name = tostring(name) end
    if type(name) ~= "string" then error("sdk.rig.read: fields must be strings", 0) end
    picked[name] = fresh_part(runtime.sdk.snapshot, "player_physics", name)
  end
  return picked
end

for _, list in ipairs({ "parts", "joints", "contacts" }) do
  handwritten["rig." .. list] = function()
    return fresh_part(runtime.sdk.snapshot, "player_physics", list) or {}
  end
end

local RIG_LISTS = { skater = "parts", board = "board" }

handwritten["bodies.read"] = function(reference)
  if type(reference) ~= "table" then
    error("sdk.bodies.read: ref must be a table, not " .. show(reference), 0)
  end
  if reference.kind == "mod" then return runtime.bodies["physics.read"](reference.key) end
  local list = RIG_LISTS[reference.kind]
  for _, body in ipairs(list and field("player_physics")[list] or {}) do
    if body.index == reference.index then return body end
  end
  return nil
end

handwritten["net.players"] = function()
  local network = runtime.bodies["net.info"]()
  return network.players or { network.local_id }
end

local function receipts()
  return (field("command_results") or {})[config.mod_id]
end

handwritten["commands.result"] = function(key)
  local receipt = (receipts() or {})[key]
  if not receipt or receipt.token ~= runtime.latest_tokens[key] then return nil end
  if not receipt.ok then runtime.host.note_receipt_read(key) end
  return receipt
end

local SYSTEM_FIELDS = {
  player = "player", scoring = "player", rig = "player_physics", bodies = "physics",
  world = "map", camera = "camera", network = "network",
}

handwritten["engine.read"] = function(system)
  if SYSTEM_FIELDS[system] then return field(SYSTEM_FIELDS[system]) end
  if system == "input" then
    return { pad = field("pad"), actions = field("actions"), keys = field("keys") }
  end
  if system == "commands" then
    runtime.host.note_receipt_read()
    return receipts()
  end
  return (field("engine") or {})[system]
end
