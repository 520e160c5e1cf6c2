-- Reads a JSON file of the mod. `skatemod check` has already judged its syntax, so this only has
-- to stop, and not to explain, when the text is wrong.

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

local function read_string(text, at)
  local pieces = {}
  while true do
    local piece, mark, after = text:match('^([^"\\]*)(.)()', at)
    pieces[#pieces + 1] = piece
    if mark ~= "\\" then
      return table.concat(pieces), after
    end
    local digits, letter = text:match("^u(%x%x%x%x)", after), text:sub(after, after)
    pieces[#pieces + 1] = digits and utf8.char(tonumber(digits, 16)) or ESCAPES[letter] or letter
    at = after + (digits and 5 or 1)
  end
end

---The value that starts at or after `at`, and the position after it, which is nil on an error.
local function read_value(text, at)
  local first, after = text:match("^[%s,:]*(.)()", at)
  if first == '"' then
    return read_string(text, after)
  elseif first == "{" or first == "[" then
    local values, count = {}, 0
    while after and not text:find("^%s*[%]}]", after) do
      count = count + 1
      local key = count ---@type any
      if first == "{" then
        key, after = read_value(text, after)
      end
      if key == nil or not after then
        return nil
      end
      values[key], after = read_value(text, after)
    end
    return values, after and text:match("^%s*.()", after)
  end
  local word, beyond = text:match("^[%s,:]*([%w.+-]+)()", at)
  if word == "true" or word == "false" then
    return word == "true", beyond
  end
  return word and tonumber(word), beyond
end

local json = {}

---The object in a file, with null as nil.
---@param path string
---@return table
function json.read(path)
  local value, after = read_value(sdk.read_text(path), 1)
  if not after or type(value) ~= "table" then
    error(path .. " is not a JSON object; `skatemod check` says why", 0)
  end
  return value
end

return json
