-- skatemod's recorder. It runs the mod above, and logs what the mod sees and does.
--
-- The log is a stream of JSON arrays, each ended by `;`, cut into numbered lines. A callback's
-- record comes first, then what belongs to it: the changes of the snapshot, and the mod's calls.
local concat, sort, pack = table.concat, table.sort, table.pack
local find, format, gmatch, gsub, sub = string.find, string.format, string.gmatch, string.gsub, string.sub
local math_max, number_type, random, randomseed = math.max, math.type, math.random, math.randomseed
local codepoint, utf8_length = utf8.codepoint, utf8.len
local error, getmetatable, next, rawget, rawlen = error, getmetatable, next, rawget, rawlen
local rawset, stock_pairs, tostring, type = rawset, pairs, tostring, type
local api = sdk
local log = api.log

local LINE_BYTES = 2000
local MAX_WAITING_BYTES = 1024 * 1024
local MAX_DEPTH = 10

-- Values as JSON. What JSON lacks is a string that starts with the character 1.

local allowance, too_much = 0, false
local is_argument = false

local ESCAPES = {}
for byte = 0, 127 do ESCAPES[string.char(byte)] = format("\\u%04x", byte) end

local function escape_character(character)
  local code = codepoint(character)
  if code < 0x10000 then return format("\\u%04x", code) end
  return format("\\u%04x\\u%04x", 0xD800 + (code - 0x10000 >> 10), 0xDC00 + (code & 0x3FF))
end

-- A line holds no space, so that a reader can join what a terminal has wrapped.
local function quote(text)
  if find(text, "[^%w_.:/-]") then
    if not utf8_length(text) then
      too_much = true
      return "0"
    end
    if sub(text, 1, 1) == "\1" then text = "\1=" .. text end
    text = gsub(text, '[%c "\\;|@]', ESCAPES)
    local changed
    text, changed = gsub(text, "[\194-\244][\128-\191]*", escape_character)
    allowance = allowance - changed
  end
  return '"' .. text .. '"'
end

local quoted_names, name_count = {}, 0

local function quote_name(key)
  if type(key) == "number" then return '"\\u0001' .. format("%.17g", key) .. '"' end
  if type(key) ~= "string" then
    too_much = true
    return '""'
  end
  local quoted = quote(key)
  if name_count < 1000 and #key <= 64 and not too_much then
    quoted_names[key], name_count = quoted, name_count + 1
  end
  return quoted
end

local function encode(value, depth)
  local kind = number_type(value)
  if kind == "float" then
    local fraction = value % 1
    if fraction > 0 then return format("%.17g", value) end
    if fraction == 0 then return format("%.1f", value) end
    return '"\\u0001' .. (value ~= value and "nan" or value > 0 and "inf" or "-inf") .. '"'
  end
  if kind then return format("%d", value) end
  kind = type(value)
  if kind == "string" then return quote(value) end
  if kind == "boolean" then return value and "true" or "false" end
  if kind == "function" then return '"\\u0001function"' end
  if kind ~= "table" then return "null" end
  local items, length = {}, rawlen(value)
  allowance = allowance - length - 1
  -- The game's wrappers would also read the fields that an argument inherits, and we cannot.
  local inherits = is_argument and depth == 1 and length == 0 and getmetatable(value)
  if allowance < 0 or depth > MAX_DEPTH or inherits then
    too_much = true
    return "0"
  end
  if length > 0 then
    for index = 1, length do items[index] = encode(value[index], depth + 1) end
    return "[" .. concat(items, ",") .. "]"
  end
  for key, item in next, value do
    length, allowance = length + 1, allowance - 1
    if allowance < 0 then
      too_much = true
      return "0"
    end
    items[length] = (quoted_names[key] or quote_name(key)) .. ":" .. encode(item, depth + 1)
  end
  return "{" .. concat(items, ",") .. "}"
end

-- The JSON of a value, or nil if it has to be left out.
local function json(value)
  too_much = false
  local text = encode(value, 1)
  if not too_much then return text end
end

-- Writing the log. It takes only the command slots that the mod has left free.

local seed = random(1, 0x7FFFFFFF)
local records, waiting, last_lines = {}, "", {}
local line_number, commands, stopped = 0, 0, false

local function write(record)
  if not stopped then records[#records + 1] = "[" .. record .. "];" end
end

local function take_lines(most)
  local text, lines, at = waiting .. concat(records), {}, 1
  while at <= #text and #lines < most do
    local piece = sub(text, at, at + LINE_BYTES - 1)
    line_number, at = line_number + 1, at + LINE_BYTES
    lines[#lines + 1] = format("@skatemod:%d:%d:%d:%d:%s|", CONFIG.format, seed, line_number, #piece, piece)
  end
  records, waiting = {}, sub(text, at)
  return lines
end

local function flush()
  write('"end"')
  last_lines = take_lines(CONFIG.max_commands - commands)
  for index = 1, #last_lines do log(last_lines[index]) end
  if #waiting > MAX_WAITING_BYTES and not stopped then
    write('"stopped"')
    stopped = true
  end
end

-- When a callback fails, the game drops its commands, log lines too, but prints the error.
-- So the unwritten part of the log leaves as the end of that error.
local failure_guard = setmetatable({}, {
  __close = function(_, problem)
    if problem == nil or type(problem) == "table" then return end
    write('"failed"')
    local lost = concat(last_lines, "\n")
    error(tostring(problem) .. "\n" .. lost .. "\n" .. concat(take_lines(math.huge), "\n"), 0)
  end,
})

-- The snapshot. Only what has changed since it was last logged is written.

local logged, logged_now = {}, {}
local snapshot_allowance, call_allowance = 0, 0

local function log_field(root, known, key, value)
  allowance, is_argument = snapshot_allowance - 1, false
  local text = json(value)
  snapshot_allowance = allowance
  if known[key] == (text or false) then return end
  known[key] = text or false
  local name = quoted_names[key] or quote_name(key)
  write(text and format('"set","%s",%s,%s', root, name, text) or format('"omit","%s",%s', root, name))
end

local function fields_of(root)
  if type(logged[root]) ~= "table" then
    logged[root] = {}
    write(format('"root","%s",{}', root))
  end
  return logged[root]
end

local function log_root(root, value)
  if type(value) == "table" and rawlen(value) == 0 then
    local known = fields_of(root)
    for key, item in next, value do log_field(root, known, key, item) end
    for key in next, known do
      if rawget(value, key) == nil then
        known[key] = nil
        write(format('"unset","%s",%s', root, quote_name(key)))
      end
    end
    return
  end
  allowance, is_argument = CONFIG.call_values, false
  local text = json(value)
  if logged[root] ~= (text or false) then
    logged[root] = text or false
    write(text and format('"root","%s",%s', root, text) or format('"omit","%s"', root))
  end
end

local snapshot, callback = api.snapshot, "load"
local watched = {}

local function observe(root)
  if logged_now[root] then return end
  logged_now[root] = true
  local value = snapshot[root]
  if root ~= "physics" then return log_root(root, value) end
  if callback == "on_fixed_update" then
    log_root("physics", { contacts = value.contacts, touching = value.touching })
    log_root("bodies", value.bodies)
  end
end

-- The roots that this callback has read before are logged first, as the mod may change them.
local function observe_watched()
  if not watched[callback] then
    local first = callback == "on_fixed_update" and CONFIG.tick_roots or CONFIG.roots
    watched[callback] = table.move(first, 1, #first, 1, {})
  end
  local roots = watched[callback]
  for index = 1, #roots do observe(roots[index]) end
end

-- A snapshot holds only the roots that have been read. The rig is too large to log unasked.
local function observe_new()
  for root in next, snapshot do
    if not logged_now[root] and root ~= CONFIG.rig_root and type(root) == "string" and not find(root, "[^%w_]") then
      local roots = watched[callback]
      roots[#roots + 1] = root
      observe(root)
    end
  end
end

-- The mod's calls.

local inside_call = false

local function leave(...)
  inside_call = false
  return ...
end

-- One call may take three quarters of what is left, so that a mesh leaves room for the calls after.
local function arguments_json(...)
  local share = call_allowance * 3 // 4
  allowance, is_argument, too_much = share, true, false
  local list = pack(...)
  for index = 1, list.n do list[index] = encode(list[index], 1) end
  call_allowance = call_allowance - (share - math_max(allowance, 0))
  if not too_much then return "[" .. concat(list, ",") .. "]" end
end

local function wrap(name, wrapper_of)
  local owner, key
  local value = api
  for part in gmatch(name, "[^.]+") do
    owner, key = value, part
    value = type(owner) == "table" and rawget(owner, part)
  end
  if type(value) == "function" then rawset(owner, key, wrapper_of(value, name)) end
end

-- Some of the game's functions call others through `sdk`. That is still one call of the mod's.
local function logged_command(call, name)
  return function(...)
    if inside_call then return call(...) end
    inside_call, commands = true, commands + 1
    write('"command","' .. name .. '",' .. (arguments_json(...) or "null"))
    return leave(call(...))
  end
end

local function logged_query(call, name)
  return function(...)
    local answer = call(...)
    if callback == "on_fixed_update" and not inside_call then
      local arguments = arguments_json(...)
      allowance, is_argument = call_allowance, false
      local text = arguments and json(answer)
      call_allowance = allowance
      write('"query","' .. name .. '",' .. (text and arguments .. "," .. text or "null,null"))
    end
    return answer
  end
end

local function log_rig(field, value)
  if not logged_now["rig." .. field] and not logged_now[CONFIG.rig_root] then
    logged_now["rig." .. field] = true
    log_field("rig", fields_of("rig"), field, value)
  end
end

local function logged_rig(call, name)
  local list = string.match(name, "parts$") or string.match(name, "joints$") or string.match(name, "contacts$")
  return function(...)
    local answer, first = call(...), ...
    if list then
      log_rig(list, answer)
    elseif name == "bodies.read" then
      local field = first.kind == "skater" and "parts" or first.kind == "board" and "board"
      if field then log_rig(field, (snapshot[CONFIG.rig_root] or {})[field]) end
    elseif name ~= "engine.read" or first == "rig" then
      for field, value in next, answer or {} do log_rig(field, value) end
    end
    return answer
  end
end

local function logged_timer(after)
  return function(key, seconds, fire)
    if type(fire) ~= "function" then return after(key, seconds, fire) end
    return after(key, seconds, function()
      local _ <close> = failure_guard
      observe_watched()
      fire()
      observe_new()
    end)
  end
end

for name in gmatch(CONFIG.commands, "%S+") do wrap(name, logged_command) end
for name in gmatch(CONFIG.queries, "%S+") do wrap(name, logged_query) end
for name in gmatch(CONFIG.rig_readers, "%S+") do wrap(name, logged_rig) end
wrap("time.after", logged_timer)

-- Repeatable chance and order. The game varies both from run to run; these are the simulator's.

randomseed(seed, CONFIG.stream)
rawset(math, "randomseed", function(...)
  if select("#", ...) > 0 then return randomseed(...) end
  return randomseed(random(0))
end)

local function sorted_pairs(...)
  local step, owner, first = stock_pairs(...)
  if step ~= next or type(owner) ~= "table" then return step, owner, first end
  local keys, names, others = {}, {}, {}
  for key in next, owner do
    local kind = type(key)
    local group = kind == "string" and names or kind == "number" and keys or others
    group[#group + 1] = key
  end
  if names[1] == nil then return step, owner, first end
  sort(keys)
  sort(names)
  table.move(names, 1, #names, #keys + 1, keys)
  table.move(others, 1, #others, #keys + 1, keys)
  local at = 0
  return function()
    repeat
      at = at + 1
      local key = keys[at]
      local value = key ~= nil and rawget(owner, key)
      if key ~= nil and value ~= nil then return key, value end
    until key == nil
  end, owner, nil
end

-- Running the mod.

local function begin(name, argument)
  callback, snapshot, logged_now = name, api.snapshot, {}
  snapshot_allowance, call_allowance = CONFIG.snapshot_values, CONFIG.call_values
  allowance, is_argument = CONFIG.call_values, false
  write('"' .. name .. '",' .. (json(argument) or "null"))
end

local function load_mod()
  local _ <close> = failure_guard
  begin("load", {
    mod = api.mod_id, api = CONFIG.api, checksum = CONFIG.checksum, settings = api.settings,
    capabilities = rawget(api, "capabilities"),
  })
  for root in stock_pairs(snapshot) do observe(root) end
  return run_mod(sorted_pairs)
end

local mod = load_mod()
if type(mod) ~= "table" then return mod end

local function recorded(name)
  return function(argument)
    local _ <close> = failure_guard
    local own = mod[name]
    -- `on_load` shares its snapshot and its command slots with the top level.
    if name == "on_load" then
      if own then own(argument) end
      logged = {}
      return
    end
    commands = 0
    begin(name, argument)
    local paused = name == "on_ui_update" and argument.paused
    if own or name == "on_fixed_update" then observe_watched() end
    if own then
      own(argument)
      observe_new()
    end
    -- Not in `on_update`: the timers that follow it may need its command slots.
    if name == "on_fixed_update" or name == "on_ui_update" and (paused or waiting ~= "") then flush() end
  end
end

-- What the game would refuse in the mod's table, it refuses in this one.
local callbacks = {}
for key, value in next, mod do callbacks[key] = value end
for name in gmatch(CONFIG.callbacks, "%S+") do
  if callbacks[name] == nil or type(callbacks[name]) == "function" then callbacks[name] = recorded(name) end
end
return callbacks
