-- The `sdk` functions that are more than a command, a query or a path into the snapshot.
local runtime = ...
local config, root_of, fresh_field = runtime.config, runtime.root, runtime.fresh_field
local sort, tointeger = table.sort, math.tointeger
local error, next, rawget, type = error, next, rawget, type

local written = {}
runtime.written = written

local function root(name) return root_of(runtime.sdk.snapshot, name) end

local function show(value)
  return type(value) == "number" and tostring(value) or "a " .. type(value) .. " value"
end

written["input.down"] = function(name)
  runtime.note_key(name)
  return rawget(root("keys"), name) == true
end

written["input.action"] = function(id)
  local action = type(id) == "number" and tointeger(id)
  if not action or action < config.first_action or action > config.last_action then
    local range = config.first_action .. ".." .. config.last_action
    error("sdk.input.action: action ID must be " .. range .. ", not " .. show(id), 0)
  end
  runtime.note_action(action)
  return root("actions")[action - config.first_action + 1] or 0.0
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
written["time.cancel"] = cancel

written["time.after"] = function(key, seconds, callback)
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

written["rig.read"] = function(fields)
  if fields == nil or runtime.at_top_level then return root("player_physics") or {} end
  if type(fields) ~= "table" then
    error("sdk.rig.read: fields must be a list of names, not " .. show(fields), 0)
  end
  local picked = {}
  for index = 1, #fields do
    local name = fields[index]
    if type(name) == "number" then name = tostring(name) end
    if type(name) ~= "string" then error("sdk.rig.read: fields must be strings", 0) end
    picked[name] = fresh_field(runtime.sdk.snapshot, "player_physics", name)
  end
  return picked
end

for _, list in ipairs({ "parts", "joints", "contacts" }) do
  written["rig." .. list] = function()
    return fresh_field(runtime.sdk.snapshot, "player_physics", list) or {}
  end
end

local RIG_LISTS = { skater = "parts", board = "board" }

written["bodies.read"] = function(reference)
  if type(reference) ~= "table" then
    error("sdk.bodies.read: ref must be a table, not " .. show(reference), 0)
  end
  if reference.kind == "mod" then return runtime.bodies["physics.read"](reference.key) end
  local list = RIG_LISTS[reference.kind]
  for _, body in ipairs(list and root("player_physics")[list] or {}) do
    if body.index == reference.index then return body end
  end
  return nil
end

written["net.players"] = function()
  local network = runtime.bodies["net.info"]()
  return network.players or { network.local_id }
end

local function receipts()
  return (root("command_results") or {})[config.mod_id]
end

written["commands.result"] = function(key)
  local receipt = (receipts() or {})[key]
  if not receipt or receipt.token ~= runtime.latest_tokens[key] then return nil end
  if not receipt.ok then runtime.host.note_receipt_read(key) end
  return receipt
end

local SYSTEM_ROOTS = {
  player = "player", scoring = "player", rig = "player_physics", bodies = "physics",
  world = "map", camera = "camera", network = "network",
}

written["engine.read"] = function(system)
  if SYSTEM_ROOTS[system] then return root(SYSTEM_ROOTS[system]) end
  if system == "input" then
    return { pad = root("pad"), actions = root("actions"), keys = root("keys") }
  end
  if system == "commands" then
    runtime.host.note_receipt_read()
    return receipts()
  end
  return (root("engine") or {})[system]
end
