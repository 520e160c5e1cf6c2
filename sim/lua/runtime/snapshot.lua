-- `sdk.snapshot`: a new table for each callback, whose fields are converted when first read.
local runtime = ...
local host, native, receive = runtime.host, runtime.native, runtime.receive
local decode = runtime.config.api == 1 and runtime.decode_marked or runtime.decode_plain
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

local WEAK_KEYS = { __mode = "k" }

-- The host's number of each snapshot that the mod may still read. The host forgets the others.
-- A table that is not in here is no snapshot: the mod may have replaced `sdk.snapshot`.
local serials, latest = setmetatable({}, WEAK_KEYS), nil
runtime.held_snapshots = serials

-- The host watches a field that keeps its value, and says when that ends. Until then the latest
-- snapshot's comes from the data kept here, with no call to the host.
local REPEATS_BEFORE_WATCHING = 16
local decoders, steady_data, watch_bits = {}, {}, {}

local function from_host(snapshot, field, part)
  local data, cap_lifted = host.snapshot_field(serials[snapshot], field, part)
  if cap_lifted or data == false then receive(data, cap_lifted) end
  return data
end

local function convert_part(snapshot, field, part)
  local data = from_host(snapshot, field, part)
  return data and decode(data)
end

local function convert(snapshot, field)
  local data = from_host(snapshot, field)
  if not data then return nil end
  if not decoders[field] then decoders[field] = runtime.repeating(decode) end
  local value, repeats = decoders[field](data)
  if repeats % REPEATS_BEFORE_WATCHING == 0 and snapshot == latest then
    watch_bits[field] = receive(host.watch_field(field))
    steady_data[field] = watch_bits[field] and data
  end
  return value
end

-- By part and snapshot, the parts of `physics` that were read before the whole of it.
local early_physics = setmetatable({}, {
  __index = function(parts, part)
    parts[part] = setmetatable({}, WEAK_KEYS)
    return parts[part]
  end,
})

local function fetch(snapshot, field)
  local data, value = snapshot == latest and steady_data[field], nil
  if data then value = decoders[field](data) else value = convert(snapshot, field) end
  if value == nil then return nil end
  if field == "keys" then
    setmetatable(value, NOTE_MISSING_KEYS)
  elseif field == "physics" then
    for part, known in next, early_physics do value[part] = known[snapshot] or value[part] end
  end
  snapshot[field] = value
  return value
end

-- snapshot[field] without a coroutine switch.
local function field_of(snapshot, field)
  if not serials[snapshot] then return snapshot[field] end
  local value = rawget(snapshot, field)
  if value == nil then return fetch(snapshot, field) end
  return value
end
runtime.field = field_of

-- snapshot.physics[part]. Listing the pairs is costly, and most mods read only the bodies.
function runtime.physics_part(snapshot, part)
  if not serials[snapshot] or rawget(snapshot, "physics") then
    return (snapshot.physics or {})[part]
  end
  local known = early_physics[part]
  local value = known[snapshot]
  if not value then
    value = convert_part(snapshot, "physics", part)
    known[snapshot] = value
  end
  return value
end

-- One part of a field as a new value, leaving the rest of that field unconverted.
function runtime.fresh_part(snapshot, field, part)
  if serials[snapshot] then return convert_part(snapshot, field, part) end
  return (snapshot[field] or {})[part]
end

-- Returns `value`, with every field converted if it is a snapshot.
local function whole(value)
  local serial = serials[value]
  if serial then
    local fields = runtime.decode_plain(receive(host.snapshot_names(serial)))
    for _, field in next, fields do field_of(value, field) end
  end
  return value
end
runtime.whole = whole

local SNAPSHOT = {
  __index = native(function(snapshot, field)
    if type(field) ~= "string" then return nil end
    if field == "command_results" then host.note_receipt_read() end
    return fetch(snapshot, field)
  end),
  __pairs = native(function(snapshot) return runtime.repeatable.next, whole(snapshot), nil end),
  __metatable = false,
}

-- `changed` has the bits of the watched fields that have a new value. Without it, all may have.
function runtime.new_snapshot(serial, changed)
  if changed ~= 0 then
    for field, bit in next, watch_bits do
      if not changed or changed & bit ~= 0 then watch_bits[field], steady_data[field] = nil, nil end
    end
  end
  -- Naming fields makes room for them, which is quicker than growing the table for each.
  latest = setmetatable({ keys = nil, pad = nil, player = nil, network = nil, map = nil }, SNAPSHOT)
  serials[latest] = serial
  return latest
end
