-- `sdk.snapshot`: a new table for each callback, whose fields are converted when first read.
local runtime = ...
local host, native, receive = runtime.host, runtime.native, runtime.receive
local decode = runtime.config.api == 1 and runtime.decode_marked or runtime.decode_plain
local metatable_of = debug.getmetatable
local next, rawget, setmetatable, type = next, rawget, setmetatable, type

local polled = {}
runtime.polled = polled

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

-- Each snapshot's metatable holds its number at the host, and the physics parts read so far.
local SERIAL, EARLY_PHYSICS = 1, 2
local index, latest, latest_state

-- nil for a table that is no snapshot: the mod may have replaced `sdk.snapshot`.
local function state_of(value)
  if value == latest then return latest_state end
  local metatable = metatable_of(value)
  if metatable and rawget(metatable, "__index") == index then return metatable end
end

local decoders = {}

local function convert(state, field, part)
  local data, cap_lifted = host.snapshot_field(state[SERIAL], field, part)
  if cap_lifted or data == false then receive(data, cap_lifted) end
  if not data then return nil end
  if part then return decode(data) end
  if not decoders[field] then decoders[field] = runtime.repeating(decode) end
  return decoders[field](data)
end

local function fetch(snapshot, state, field)
  local value = convert(state, field)
  if value == nil then return nil end
  if field == "keys" then
    setmetatable(value, NOTE_MISSING_KEYS)
  elseif field == "physics" and state[EARLY_PHYSICS] then
    for part, known in next, state[EARLY_PHYSICS] do value[part] = known end
  end
  snapshot[field] = value
  return value
end

-- snapshot[field] without a coroutine switch.
local function field_of(snapshot, field)
  local state = snapshot == latest and latest_state or state_of(snapshot)
  if not state then return snapshot[field] end
  local value = rawget(snapshot, field)
  if value == nil then return fetch(snapshot, state, field) end
  return value
end
runtime.field = field_of

-- snapshot.physics[part]. Listing the pairs is costly, and most mods read only the bodies.
function runtime.physics_part(snapshot, part)
  local state = state_of(snapshot)
  if not state or rawget(snapshot, "physics") then return (snapshot.physics or {})[part] end
  local early = state[EARLY_PHYSICS] or {}
  state[EARLY_PHYSICS] = early
  if not early[part] then early[part] = convert(state, "physics", part) end
  return early[part]
end

-- One part of a field as a new value, leaving the rest of that field unconverted.
function runtime.fresh_part(snapshot, field, part)
  local state = state_of(snapshot)
  if state then return convert(state, field, part) end
  return (snapshot[field] or {})[part]
end

-- Returns `value`, with every field converted if it is a snapshot.
local function whole(value)
  local state = state_of(value)
  if state then
    local fields = runtime.decode_plain(receive(host.snapshot_names(state[SERIAL])))
    for _, field in next, fields do field_of(value, field) end
  end
  return value
end
runtime.whole = whole

index = native(function(snapshot, field)
  if type(field) ~= "string" then return nil end
  if field == "command_results" then host.note_receipt_read() end
  return fetch(snapshot, state_of(snapshot), field)
end)
local each = native(function(snapshot) return runtime.repeatable.next, whole(snapshot), nil end)

-- By number, the snapshots that the mod may still read. The host forgets the others.
local held = setmetatable({}, { __mode = "v" })
runtime.held_snapshots = held

function runtime.new_snapshot(serial)
  latest_state = { serial, false, __index = index, __pairs = each, __metatable = false }
  latest = setmetatable({}, latest_state)
  held[serial] = latest
  return latest
end
