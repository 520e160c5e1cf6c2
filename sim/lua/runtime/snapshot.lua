-- `sdk.snapshot`: a new table for each callback, whose roots are converted when first read.
local runtime = ...
local host, native, receive = runtime.host, runtime.native, runtime.receive
local decode = runtime.config.api == 1 and runtime.decode_marked or runtime.decode_plain
local metatable_of = debug.getmetatable
local next, rawget, setmetatable, type = next, rawget, setmetatable, type

local polled = {}

local function note_key(name)
  if not polled[name] and type(name) == "string" and #name <= 64 then
    polled[name] = true
    host.note_key(name, runtime.current_line())
  end
end
runtime.note_key = note_key

function runtime.note_action(id)
  if not polled[id] then
    polled[id] = true
    host.note_action(id)
  end
end

local NOTE_MISSING_KEYS = { __index = native(function(_, name) note_key(name) end) }

-- Each snapshot's metatable holds its number at the host, and the physics fields read so far.
local SERIAL, EARLY_PHYSICS = 1, 2
local index, latest, latest_state

-- nil for a table that is no snapshot: the mod may have replaced `sdk.snapshot`.
local function state_of(value)
  if value == latest then return latest_state end
  local metatable = metatable_of(value)
  if metatable and rawget(metatable, "__index") == index then return metatable end
end

local function convert(state, root, field)
  local data, cap_lifted = host.snapshot_root(state[SERIAL], root, field)
  if cap_lifted or data == false then receive(data, cap_lifted) end
  if data then return decode(data) end
end

local function fetch(snapshot, state, root)
  local value = convert(state, root)
  if value == nil then return nil end
  if root == "keys" then
    setmetatable(value, NOTE_MISSING_KEYS)
  elseif root == "physics" and state[EARLY_PHYSICS] then
    for field, known in next, state[EARLY_PHYSICS] do value[field] = known end
  end
  snapshot[root] = value
  return value
end

-- snapshot[root] without a coroutine switch.
local function root_of(snapshot, root)
  local state = state_of(snapshot)
  if not state then return snapshot[root] end
  local value = rawget(snapshot, root)
  if value == nil then return fetch(snapshot, state, root) end
  return value
end
runtime.root = root_of

-- snapshot.physics[field]. Listing the pairs is costly, and most mods read only the bodies.
function runtime.physics_field(snapshot, field)
  local state = state_of(snapshot)
  if not state or rawget(snapshot, "physics") then return (snapshot.physics or {})[field] end
  local early = state[EARLY_PHYSICS] or {}
  state[EARLY_PHYSICS] = early
  if not early[field] then early[field] = convert(state, "physics", field) end
  return early[field]
end

-- One field of a root as a new value, leaving the rest of that root unconverted.
function runtime.fresh_field(snapshot, root, field)
  local state = state_of(snapshot)
  if state then return convert(state, root, field) end
  return (snapshot[root] or {})[field]
end

-- Returns `value`, with every root converted if it is a snapshot.
local function whole(value)
  local state = state_of(value)
  if state then
    local roots = runtime.decode_plain(receive(host.snapshot_roots(state[SERIAL])))
    for _, root in next, roots do root_of(value, root) end
  end
  return value
end
runtime.whole = whole

index = native(function(snapshot, root)
  if type(root) ~= "string" then return nil end
  if root == "command_results" then host.note_receipt_read() end
  return fetch(snapshot, state_of(snapshot), root)
end)
local each = native(function(snapshot) return runtime.repeatable.next, whole(snapshot), nil end)

function runtime.new_snapshot(serial)
  latest_state = { serial, false, __index = index, __pairs = each, __metatable = false }
  latest = setmetatable({}, latest_state)
  return latest
end
