-- A mod's values as readable text and as JSON. No metamethod runs, so no code of the mod does.
local runtime, python = ...
local concat, sort, format, gsub, sub = table.concat, table.sort, string.format,
  runtime.stock.gsub, string.sub
local find, getinfo, math_type = runtime.stock.find, debug.getinfo, math.type

local MAX_TEXT_BYTES, MAX_TEXT_DEPTH = 400, 3
local MAX_JSON_VALUES, MAX_JSON_DEPTH = 100000, 16
local KEY_RANKS = { number = 1, string = 2, boolean = 3 }

local values = {}

-- Numbers first, then strings, then the rest.
function values.keys(owner)
  local keys = {}
  for key in next, owner do keys[#keys + 1] = key end
  sort(keys, function(a, b)
    local rank_a, rank_b = KEY_RANKS[type(a)] or 4, KEY_RANKS[type(b)] or 4
    if rank_a ~= rank_b or rank_a > 2 then return rank_a < rank_b end
    return a < b
  end)
  return keys
end

local function scalar_text(value)
  local kind = type(value)
  if kind == "string" then
    local quoted = gsub(format("%q", sub(value, 1, MAX_TEXT_BYTES)), "\\\n", "\\n")
    return #value > MAX_TEXT_BYTES and quoted .. "..." or quoted
  elseif kind == "function" then
    local about = getinfo(value, "S")
    if about.source ~= runtime.config.chunk_name then return "function" end
    return "function " .. python.function_label(about.linedefined)
  elseif rawequal(value, runtime.NULL) then
    return "null"
  end
  return (kind == "userdata" or kind == "thread") and kind or tostring(value)
end

local function text(value, depth)
  if type(value) ~= "table" or rawequal(value, runtime.NULL) then return scalar_text(value) end
  if depth == 0 then return next(value) == nil and "{}" or "{...}" end
  local parts, bytes = {}, 0
  for index, key in ipairs(values.keys(value)) do
    if bytes > MAX_TEXT_BYTES then
      parts[index] = "..."
      break
    end
    local label = key == index and "" or values.key_text(key) .. " = "
    parts[index] = label .. text(rawget(value, key), depth - 1)
    bytes = bytes + #parts[index] + 2
  end
  return "{" .. concat(parts, ", ") .. "}"
end

function values.text(value) return text(value, MAX_TEXT_DEPTH) end

function values.key_text(key)
  if type(key) == "string" and find(key, "^[%a_][%w_]*$") then return key end
  return "[" .. text(key, 1) .. "]"
end

local function escape(character) return format("\\u%04x", character:byte()) end

local function json_string(value) return '"' .. gsub(value, '[%c"\\]', escape) .. '"' end

local function json_number(value)
  if math_type(value) == "integer" then return tostring(value) end
  if value ~= value then return "NaN" end
  if value == math.huge or value == -math.huge then return value > 0 and "Infinity" or "-Infinity" end
  return format("%.17e", value)
end

-- An object's keys start with "#" for an integer and "$" for anything else.
function values.json(root)
  local open, left = {}, MAX_JSON_VALUES
  local function json(value, depth)
    local kind = type(value)
    left = left - 1
    if value == nil or rawequal(value, runtime.NULL) then return "null" end
    if kind == "boolean" then return tostring(value) end
    if kind == "number" then return json_number(value) end
    if kind ~= "table" then return json_string(kind == "string" and value or scalar_text(value)) end
    if open[value] or depth > MAX_JSON_DEPTH or left < 0 then return '"{...}"' end
    open[value] = true
    local keys, parts = values.keys(value), {}
    local is_list = true
    for index, key in ipairs(keys) do is_list = is_list and key == index end
    for index, key in ipairs(keys) do
      parts[index] = json(rawget(value, key), depth + 1)
      if not is_list then
        local name = math_type(key) == "integer" and "#" .. key
          or "$" .. (type(key) == "string" and key or values.key_text(key))
        parts[index] = json_string(name) .. ":" .. parts[index]
      end
    end
    open[value] = nil
    return format(is_list and "[%s]" or "{%s}", concat(parts, ","))
  end
  return json(root, 1)
end

return values
