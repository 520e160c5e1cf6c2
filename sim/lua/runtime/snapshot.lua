-- `sdk.snapshot`: a new table for each callback, whose roots are converted when first read.
local runtime = ...
local host, native, receive = runtime.host, runtime.native, runtime.receive
local decode = runtime.config.api == 1 and runtime.decode_marked or runtime.decode_plain
local metatable_of = debug.getmetatable
local next, rawget, rawset, setmetatable, type = next, rawget, rawset, setmetatable, type

local polled = {}

local function note_key(name)
  if type(name) == "string" and not polled[name] and #name <= 64 then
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

local index

local function convert(snapshot, root, field)
  local data = receive(host.snapshot_root(metatable_of(snapshot)[1], root, field))
  if data then return decode(data) end
end

local function fetch(snapshot, root)
  if type(root) ~= "string" then return nil end
  local value = convert(snapshot, root)
  if root == "keys" and value then setmetatable(value, NOTE_MISSING_KEYS) end
  rawset(snapshot, root, value)
  return value
end

local function is_snapshot(value)
  local metatable = metatable_of(value)
  return metatable and rawget(metatable, "__index") == index
end

-- snapshot[root] without a coroutine switch. The mod may have replaced the snapshot.
function runtime.root(snapshot, root)
  if not is_snapshot(snapshot) then return snapshot[root] end
  local value = rawget(snapshot, root)
  if value == nil then return fetch(snapshot, root) end
  return value
end

-- One field of a root as a new value, leaving the rest of that root unconverted.
function runtime.fresh_field(snapshot, root, field)
  if is_snapshot(snapshot) and type(field) == "string" then return convert(snapshot, root, field) end
end

-- Returns `value`, with every root converted if it is a snapshot.
local function whole(value)
  if is_snapshot(value) then
    local roots = receive(host.snapshot_roots(metatable_of(value)[1]))
    for _, root in next, runtime.decode_plain(roots) do runtime.root(value, root) end
  end
  return value
end
runtime.whole = whole

index = native(function(snapshot, root)
  if root == "command_results" then host.note_receipt_read() end
  return fetch(snapshot, root)
end)
local each = native(function(snapshot) return runtime.repeatable.next, whole(snapshot), nil end)

function runtime.new_snapshot(serial)
  return setmetatable({}, { serial, __index = index, __pairs = each, __metatable = false })
end
