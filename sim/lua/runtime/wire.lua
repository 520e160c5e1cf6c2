-- MessagePack in both directions; wire.py is the other end.
local runtime = ...
local host = runtime.host
local byte, char, gsub, pack, sub, unpack =
  string.byte, string.char, string.gsub, string.pack, string.sub, string.unpack
local concat, format, math_type, utf8_length = table.concat, string.format, math.type, utf8.len
local next, rawget, rawlen, setmetatable, type = next, rawget, rawlen, setmetatable, type
local metatable_of = debug.getmetatable

local MAX_DEPTH = 128
local MAX_VALUES = 1 << 20 -- shared sub-tables can describe far more than fits in memory

-- The game's JSON null is a light userdata, which is truthy.
local NULL = debug.upvalueid(function() return host end, 1)
-- Marks a list from the host: protected, and still a list when it comes back empty.
local LIST = { __metatable = false }
runtime.NULL = NULL

local function opaque(what) return pack(">BBB", 0xc7, #what, 0) .. what end

local SHORT_STRING_BYTES, MAX_REMEMBERED = 40, 512
local LIST_HEADS, MAP_HEADS = {}, {}
for length = 0, 15 do
  LIST_HEADS[length], MAP_HEADS[length] = char(0x90 + length), char(0x80 + length)
end

-- Keys and field names come again and again, so their encodings are kept.
local remembered, remembered_count = {}, 0
local parts, open = {}, {}

local function encoded_string(text)
  if not utf8_length(text) then return nil end
  local data = pack(">Bs4", 0xdb, text)
  if #text <= SHORT_STRING_BYTES then
    if remembered_count == MAX_REMEMBERED then remembered, remembered_count = {}, 0 end
    remembered[text], remembered_count = data, remembered_count + 1
  end
  return data
end

local NUMBER_FORMATS = { float = ">Bd", integer = ">Bj" }
local NUMBER_TAGS = { float = 0xcb, integer = 0xd3 }
local put

-- Most lists are vectors or quaternions, and one call packs a whole one. A format is found by the
-- kinds of the numbers in turn, and has the tag of the last of them.
local function formats_after(format, remaining)
  local formats = {}
  for kind, item in next, NUMBER_FORMATS do
    formats[kind] = remaining > 1 and formats_after(format .. item, remaining - 1) or {}
    formats[kind][1], formats[kind][2] = format .. item, NUMBER_TAGS[kind]
  end
  return formats
end
local VECTOR_FORMATS = formats_after("B", 4)

local function encoded_vector(list, length)
  local x, y, z = list[1], list[2], list[3]
  local a = VECTOR_FORMATS[math_type(x)]
  local b = a and a[math_type(y)]
  local c = b and b[math_type(z)]
  if not c then return nil end
  if length == 3 then return pack(c[1], 0x93, a[2], x, b[2], y, c[2], z) end
  local d = c[math_type(list[4])]
  return d and pack(d[1], 0x94, a[2], x, b[2], y, c[2], z, d[2], list[4])
end

local function put_table(value, at, depth, length, metatable)
  local head = at
  if length > 0 or metatable == LIST then
    -- A table with holes can claim any length; the host refuses a list this long anyway.
    if length > MAX_VALUES then length = MAX_VALUES end
    parts[head] = LIST_HEADS[length] or pack(">BI4", 0xdd, length)
    for index = 1, length do at = put(rawget(value, index), at + 1, depth) end
    return at
  end
  parts[head] = false
  for key, item in next, metatable and runtime.whole(value) or value do
    length = length + 1
    local data = remembered[key] or type(key) == "string" and encoded_string(key)
    if data then
      parts[at + 1] = data
    else
      put(type(key) == "number" and key or 0.5, at + 1) -- the rest are refused alike
    end
    at = put(item, at + 2, depth)
  end
  parts[head] = MAP_HEADS[length] or pack(">BI4", 0xdf, length)
  return at
end

-- Writes `value` from parts[at] on, and returns the last place that it used.
function put(value, at, depth)
  local data = remembered[value]
  if not data then
    local kind = type(value)
    if kind == "table" then
      local length, metatable = rawlen(value), metatable_of(value)
      if open[value] then
        data = opaque("cyclic table")
      elseif depth > MAX_DEPTH or at > MAX_VALUES then
        data = opaque("table that is too deep or too large")
      elseif (length == 3 or length == 4) and not metatable then
        data = encoded_vector(value, length)
      end
      if not data then
        open[value] = true
        at = put_table(value, at, depth + 1, length, metatable)
        open[value] = nil
        return at
      end
    elseif kind == "number" then
      kind = math_type(value)
      data = pack(NUMBER_FORMATS[kind], NUMBER_TAGS[kind], value)
    elseif kind == "string" then
      data = encoded_string(value) or opaque("non-UTF-8 string")
    elseif value == nil or value == NULL then
      data = "\xc0"
    elseif kind == "boolean" then
      data = value and "\xc3" or "\xc2"
    else
      data = opaque(kind)
    end
  end
  parts[at] = data
  return at
end

-- The first `count` of six values, as one list.
function runtime.encode(count, a, b, c, d, e, f)
  local at = 1
  parts[1] = LIST_HEADS[count]
  if count > 0 then at = put(a, 2, 1) end
  if count > 1 then at = put(b, at + 1, 1) end
  if count > 2 then
    at = put(c, at + 1, 1)
    if count > 3 then at = put(d, at + 1, 1) end
    if count > 4 then at = put(e, at + 1, 1) end
    if count > 5 then at = put(f, at + 1, 1) end
  end
  local data = concat(parts, "", 1, at)
  if at > 256 then parts = {} end
  return data
end

-- A memory error can leave the encoder half way.
function runtime.reset_encoder() parts, open = {}, {} end

local SCALARS = {
  [0xcb] = ">d", [0xca] = ">f", [0xd9] = "s1", [0xda] = ">s2", [0xdb] = ">s4",
  [0xcc] = "B", [0xcd] = ">I2", [0xce] = ">I4", [0xcf] = ">j",
  [0xd0] = "b", [0xd1] = ">i2", [0xd2] = ">i4", [0xd3] = ">j",
}
local LENGTHS = { [0xdc] = ">I2", [0xdd] = ">I4", [0xde] = ">I2", [0xdf] = ">I4" }
local RECORD_CODE_OFFSETS = {
  [0xd4] = 1, [0xd5] = 1, [0xd6] = 1, [0xd7] = 1, [0xd8] = 1, [0xc8] = 3,
}

-- `marked` selects the game's serde conversion: null is NULL and lists carry LIST.
local function decoder(marked)
  local records = setmetatable({}, {
    __index = function(known, code)
      local body = runtime.receive(host.layout(code))
      body = gsub(body, "LIST(%b())", marked and "mark(%1, list)" or "%1")
      local source = "local unpack, mark, list = ... return function(data, at) " .. body .. " end"
      known[code] = assert(load(source))(unpack, setmetatable, LIST)
      return known[code]
    end,
  })

  local function get(data, at)
    local tag, _, code = byte(data, at, at + 2)
    if tag == 0xc7 then return records[code](data, at + 3) end
    if tag >= 0xa0 and tag < 0xc0 then
      local after = at + tag - 0x9f
      return sub(data, at + 1, after - 1), after
    end
    if tag < 0x80 then return tag, at + 1 end
    local length, is_list
    if tag < 0xa0 then
      length, is_list, at = tag & 15, tag >= 0x90, at + 1
    else
      local scalar = SCALARS[tag]
      if scalar then return unpack(scalar, data, at + 1) end
      local offset = RECORD_CODE_OFFSETS[tag]
      if offset then return records[byte(data, at + offset)](data, at + offset + 1) end
      if tag == 0xc2 or tag == 0xc3 then return tag == 0xc3, at + 1 end
      if tag == 0xc0 then return marked and NULL or nil, at + 1 end
      if tag >= 0xe0 then return tag - 256, at + 1 end
      length, at = unpack(LENGTHS[tag], data, at + 1)
      is_list = tag < 0xde
    end
    local result = {}
    if is_list then
      for index = 1, length do result[index], at = get(data, at) end
      if marked then setmetatable(result, LIST) end
    else
      for _ = 1, length do
        local key, size = nil, byte(data, at) - 0xa0
        if size >= 0 and size < 32 then -- a short string, as nearly every key is
          key, at = sub(data, at + 1, at + size), at + size + 1
        else
          key, at = get(data, at)
        end
        result[key], at = get(data, at)
      end
    end
    return result, at
  end

  return function(data) return (get(data, 1)) end
end

-- Near the memory cap the host lifts it to hand data over, because failing there would abort.
function runtime.receive(data, cap_lifted)
  if cap_lifted then host.restore_memory_cap() end
  if data == false then error(runtime.HOST_ERROR) end
  return data
end

-- A Lua expression for a decoded value, or nil if it has a list with holes.
local function source_of(value)
  if value == NULL then return "null" end
  if type(value) ~= "table" then return format("%q", value) end
  local items, count, length = {}, 0, rawlen(value)
  for key, item in next, value do
    local text = source_of(item)
    if not text or length == 0 and type(key) ~= "string" then return nil end
    if length > 0 and key > length then return nil end
    count = count + 1
    if length > 0 then items[key] = text else items[count] = format("[%q]=%s", key, text) end
  end
  if count < length then return nil end
  local text = "{" .. concat(items, ",") .. "}"
  return metatable_of(value) and "mark(" .. text .. ", list)" or text
end

local REPEATS_BEFORE_COMPILING, MAX_COMPILED_BYTES = 16, 4096
local CONSTRUCTOR = "local mark, list, null = ... return function() return "

-- Returns a function like `decode` for data that seldom changes, which also tells how often in a
-- row the data has come. Data that keeps coming is compiled to a table constructor, which makes a
-- fresh copy several times faster.
function runtime.repeating(decode)
  local last, repeats, construct
  return function(data)
    if data ~= last then last, repeats, construct = #data <= MAX_COMPILED_BYTES and data, 0, nil end
    repeats = repeats + 1
    if construct then return construct(), repeats end
    local value = decode(data)
    local source = repeats == REPEATS_BEFORE_COMPILING and source_of(value)
    local make = source and load(CONSTRUCTOR .. source .. " end")
    construct = make and make(setmetatable, LIST, NULL)
    return value, repeats
  end
end

runtime.decode_marked = decoder(true)
runtime.decode_plain = decoder(false)
runtime.config = runtime.decode_plain(runtime.config)
