-- The `sdk` functions that are more than a command, a query or a path into the snapshot.
--
-- Each entry makes its function. It gets the `extra` costs of game/sdk/wrapper_facts.py, and the
-- function that the description alone gives, if there is one. Like the game's wrappers, a search
-- that finds nothing returns no value at all, which `type()` and `tostring()` refuse.
local runtime = ...
local config, env, host, meter = runtime.config, runtime.env, runtime.host, runtime.meter
local field_of, fresh_part = runtime.field, runtime.fresh_part
local through_sdk, use_global = runtime.through_sdk, runtime.use_global
local sort, tointeger = table.sort, math.tointeger
local error, ipairs, next, rawget, type = error, ipairs, next, rawget, type

local handwritten = {}
runtime.handwritten = handwritten

local NOTHING = {}

local function field(name) return field_of(env.sdk.snapshot, name) end

-- This mod's part of a snapshot field that is keyed by mod.
local function own(name) return (field(name) or NOTHING)[env.sdk.mod_id] end

local function charge(instructions) meter.refunded = meter.refunded - instructions end

local function show(value)
  return type(value) == "number" and tostring(value) or "a " .. type(value) .. " value"
end

local function find(list, item_cost, matches, wanted)
  for index, item in ipairs(list or NOTHING) do
    if matches(item, wanted) then
      charge(item_cost * (index - 1))
      return item
    end
  end
  charge(item_cost * #(list or NOTHING))
end

-- Input

handwritten["input.down"] = function()
  local polled, note_key = runtime.polled, runtime.note_key
  return function(name)
    if not polled[name] then note_key(name) end
    local keys = field_of(env.sdk.snapshot, "keys")
    return keys ~= nil and rawget(keys, name) == true
  end
end

local function has_action_names() return config.constants["input.action_ids.a"] ~= nil end

local function named_action(caller, name)
  return env.sdk.input.action_ids[name] or error(caller .. ": unknown action key " .. name, 0)
end

handwritten["input.action"] = function(extra)
  local takes_names = has_action_names()
  return function(id)
    if takes_names then
      charge(extra["with action names"])
      if type(id) == "string" then id = named_action("sdk.input.action", id) end
    end
    local action = type(id) == "number" and tointeger(id)
    if not action or action < config.first_action or action > config.last_action then
      local range = config.first_action .. ".." .. config.last_action
      error("sdk.input.action: action ID must be " .. range .. ", not " .. show(id), 0)
    end
    runtime.note_action(action)
    return (field("actions") or NOTHING)[action - config.first_action + 1] or 0.0
  end
end

handwritten["input.controller"] = function(extra)
  return function(slot)
    local controllers = field("controllers") or NOTHING
    if slot == nil then slot = controllers.active end
    if slot == nil then
      charge(extra["none active"])
      return nil
    end
    if type(slot) ~= "number" or slot % 1 ~= 0 or slot < 0 or slot > 3 then
      error("sdk.input.controller: controller slot must be 0..3, not " .. show(slot), 0)
    end
    return (controllers.slots or NOTHING)[slot + 1]
  end
end

handwritten["input.controllers"] = function()
  return function()
    local controllers = field("controllers") or NOTHING
    local slots = controllers.slots or NOTHING
    return { active = controllers.active, slots = { table.unpack(slots, 1, 4) } }
  end
end

-- Timers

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
handwritten["time.cancel"] = function() return cancel end

handwritten["time.after"] = function(extra)
  return function(key, seconds, callback)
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
    charge(extra.item * timers.count)
    if not timers.due[key] then
      timers.count = timers.count + 1
      host.note_timers(timers.count, runtime.current_line())
    end
    timers.due[key], timers.callbacks[key] = runtime.clock.elapsed + seconds, callback
  end
end

-- Whether the mod has replaced a global with which the game runs the timers in every frame.
function runtime.timers_affected()
  local standard = runtime.standard
  return env.next ~= standard.next or env.pairs ~= standard.pairs or env.ipairs ~= standard.ipairs
    or env.table ~= standard.table
end

-- Whether timers can fire in this frame. API 2 stops after `next` if there are none.
runtime.timers_work = runtime.native4(function(has_on_update)
  if not runtime.timers_affected() then return timers.count > 0 end
  local caller = "the game's timers"
  if not has_on_update then use_global(caller, "pairs") end
  for _, name in ipairs(config.timer_globals) do
    local works = use_global(caller, name)
    if name == "next" and (not works or timers.count == 0) then return false end
  end
  return true
end)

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

-- The rig and bodies

handwritten["rig.read"] = function(extra)
  local whole_rig = through_sdk("player.physics")
  return function(fields)
    if not fields or runtime.at_top_level then return whole_rig() end
    if type(fields) ~= "table" then
      error("sdk.rig.read: fields must be a list of names, not " .. show(fields), 0)
    end
    charge(extra.fields)
    local picked = {}
    for index = 1, #fields do
      local name = fields[index]
      if type(name) == "number" then name = tostring(name) end
      if type(name) ~= "string" then error("sdk.rig.read: fields must be strings", 0) end
      picked[name] = fresh_part(env.sdk.snapshot, "player_physics", name)
    end
    return picked
  end
end

for _, list in ipairs({ "parts", "joints", "contacts" }) do
  handwritten["rig." .. list] = function()
    local read_rig = through_sdk("rig.read")
    return function() return read_rig({ list })[list] or {} end
  end
end

local RIG_LISTS = { skater = "parts", board = "board" }

handwritten["bodies.read"] = function(extra)
  local read_rig, read_own = through_sdk("rig.read"), through_sdk("physics.read")
  local function has_index(body, index) return body.index == index end
  return function(reference)
    if type(reference) ~= "table" then
      error("sdk.bodies.read: ref must be a table, not " .. show(reference), 0)
    end
    local kind = reference.kind
    if kind == "mod" or kind == "board" then charge(extra[kind]) end
    if kind == "mod" then return read_own(reference.key) end
    local list = read_rig()[RIG_LISTS[kind]]
    use_global("sdk.bodies.read", "ipairs")
    return find(list, extra.item, has_index, reference.index)
  end
end

-- The game repacks mesh data item by item, which can use up the budget.
local function repacking(extra, submit)
  return function(key, data)
    for _, name in ipairs({ "positions", "indices", "uvs", "colors", "normals" }) do
      local list = type(data) == "table" and data[name]
      if type(list) == "table" and #list > 0 then
        use_global("sdk.graphics", "ipairs")
        if name == "indices" then use_global("sdk.graphics", "math") end
        if extra["nested " .. name] then use_global("sdk.graphics", "type") end
        charge(#list * (type(list[1]) == "table" and extra["nested " .. name] or extra[name]))
      end
    end
    submit(key, data)
  end
end
handwritten["graphics.mesh_buffer_write"] = repacking
handwritten["graphics.mesh_buffer_append"] = repacking

-- The engine, receipts and the network

handwritten["net.players"] = function()
  local read_network = through_sdk("net.info")
  return function()
    local network = read_network()
    return network.players or { network.local_id or "0" }
  end
end

handwritten["commands.result"] = function(extra)
  return function(key)
    local receipt = (own("command_results") or NOTHING)[key]
    if not receipt then return charge(extra["nil"]) end
    if receipt.token ~= runtime.latest_tokens[key] then return end
    if not receipt.ok then host.note_receipt_read(key) end
    return receipt
  end
end

local SYSTEM_FIELDS = {
  player = "player", scoring = "player", rig = "player_physics", bodies = "physics",
  world = "map", camera = "camera", network = "network",
}

handwritten["engine.read"] = function(extra)
  return function(system)
    if SYSTEM_FIELDS[system] then
      charge(extra.field)
      return field(SYSTEM_FIELDS[system])
    elseif system == "input" then
      charge(extra.input)
      local pad, actions, keys = field("pad"), field("actions"), field("keys")
      return { pad = pad, actions = actions, keys = keys, controllers = field("controllers") }
    elseif system == "commands" then
      charge(extra.commands)
      host.note_receipt_read()
      return own("command_results")
    end
    return (field("engine") or NOTHING)[system]
  end
end

handwritten["graphs.read"] = function()
  local read_system = through_sdk("engine.read")
  return function(graph) return (read_system("graphs") or NOTHING)[graph] end
end

-- Triggers and challenges

local function searching(list_name, matches)
  return function(extra)
    local list = through_sdk(list_name)
    return function(id) return find(list(), extra.item, matches, id) end
  end
end
handwritten["triggers.get"] = searching("triggers.list", function(volume, id)
  return volume.id == id or volume.name == id
end)
handwritten["challenges.get"] = searching("challenges.list", function(challenge, id)
  return challenge.id == id
end)

handwritten["triggers.inside"] = function()
  return function(body)
    return ((field("triggers") or NOTHING).bodies or NOTHING)[body or "player"] or {}
  end
end

-- The game's own audio

local function watched(kind) return ((own("audio") or NOTHING).watch or NOTHING)[kind] or NOTHING end

handwritten["audio.global"] = function(extra)
  return function(name)
    local value = watched("globals")[name]
    if value ~= nil then return value end
    charge(extra["not watched"])
    return ((own("audio") or NOTHING).set_globals or NOTHING)[name]
  end
end

handwritten["audio.mixmap"] = function(extra)
  return function(slot, object, instance, output)
    local row = find(watched("mixmap"), extra.item, function(row)
      return row.slot == slot and row.object == (object or 0) and row.instance == (instance or 0)
        and row.output == output
    end)
    if not row then charge(extra["nil"]) end
    return row
  end
end

handwritten["audio.events"] = function(extra)
  local last_serial
  return function()
    local events = (own("audio") or NOTHING).events
    if not events or events.serial == last_serial then return {} end
    last_serial = events.serial
    charge(extra["new rows"])
    return events.rows or {}
  end
end

-- The commands that pass other arguments to the `sdk` function that they call. Only a mod's
-- replacement of that function gets to see them.
local function to_own_body(target)
  return {
    to = target,
    applies = function(reference) return type(reference) == "table" and reference.kind == "mod" end,
    arguments = function(reference, value, point) return reference.key, value, point end,
  }
end

runtime.forwards = {
  ["bodies.impulse"] = to_own_body("physics.impulse"),
  ["bodies.angular_impulse"] = to_own_body("physics.torque_impulse"),
  ["engine.inspect"] = {
    arguments = function(key, system) return key, { kind = "engine_inspect", system = system } end,
  },
  ["audio.tuning"] = {
    arguments = function(key, domain, path)
      return key, "audio_tuning:" .. domain .. (path and "/" .. path or "")
    end,
  },
  ["world.tuning"] = { arguments = function(key, domain) return key, "world_tuning:" .. domain end },
}
