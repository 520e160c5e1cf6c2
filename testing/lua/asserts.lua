-- `assert` in the manner of luassert: callable, and with checks such as assert.is_not.near.
local stock_assert = assert
local LONGEST_SHOWN = 600

local function show(value, depth)
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if type(value) ~= "table" then return tostring(value) end
  if depth == 0 then return "{...}" end
  local parts = {}
  for key, item in pairs(value) do
    local label = key == #parts + 1 and ""
      or type(key) == "string" and key:find("^[%a_][%w_]*$") and key .. " = "
      or "[" .. show(key, 0) .. "] = "
    parts[#parts + 1] = label .. show(item, depth - 1)
    if #parts > LONGEST_SHOWN then break end
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

local function shown(value)
  local text = show(value, 4)
  return #text > LONGEST_SHOWN and text:sub(1, LONGEST_SHOWN) .. "..." or text
end

-- The path of the first difference, or nil.
local function difference(expected, actual, alike, seen)
  if type(expected) ~= "table" or type(actual) ~= "table" then
    return not alike(expected, actual) and "" or nil
  end
  seen[expected] = seen[expected] or {}
  if seen[expected][actual] then return nil end
  seen[expected][actual] = true
  for _, side in ipairs({ expected, actual }) do
    for key in pairs(side) do
      local path = difference(expected[key], actual[key], alike, seen)
      if path then return "[" .. shown(key) .. "]" .. path end
    end
  end
end

local function compared(expected, actual, alike, wanted)
  local path = difference(expected, actual, alike, {})
  return not path, wanted, actual, path and path ~= "" and "they differ at " .. path
end

local function need(kind, value, what)
  if type(value) ~= kind then error(what .. " has to be a " .. kind .. ", not " .. shown(value), 0) end
end

-- Each check has its number of arguments, and gives: passed, what was wanted, actual, a remark.
local checks = {}

checks.equal = { 2, function(expected, actual)
  local tables = type(expected) == "table" and type(actual) == "table"
  return expected == actual, shown(expected), actual, tables and "assert.same compares contents"
end }

checks.same = { 2, function(expected, actual)
  return compared(expected, actual, function(a, b) return a == b end, shown(expected))
end }

checks.near = { 3, function(expected, actual, tolerance)
  need("number", tolerance, "the tolerance")
  return compared(expected, actual, function(a, b)
    return a == b or type(a) == "number" and type(b) == "number" and math.abs(a - b) <= tolerance
  end, shown(expected) .. " ± " .. tolerance)
end }

checks.above = { 2, function(limit, actual)
  need("number", limit, "the limit")
  return type(actual) == "number" and actual > limit, "more than " .. limit, actual
end }

checks.below = { 2, function(limit, actual)
  need("number", limit, "the limit")
  return type(actual) == "number" and actual < limit, "less than " .. limit, actual
end }

checks.matches = { 2, function(pattern, actual)
  need("string", pattern, "the pattern")
  local found = false
  for _, text in ipairs(type(actual) == "table" and actual or { actual }) do
    found = found or type(text) == "string" and text:find(pattern) ~= nil
  end
  return found, "text that matches " .. shown(pattern), actual
end }

checks.error = { 2, function(action, text)
  need("function", action, "the action")
  local ok, problem = pcall(action)
  local found = not ok and tostring(problem):find(text or "", 1, true) ~= nil
  local wanted = text and "an error with " .. shown(text) or "an error"
  return found, wanted, not ok and tostring(problem) or nil
end }

local function simple(name, wanted, test)
  checks[name] = { 1, function(actual) return test(actual), wanted, actual end }
end
simple("truthy", "anything but nil or false", function(value) return value end)
simple("falsy", "nil or false", function(value) return not value end)
simple("true", "true", function(value) return value == true end)
simple("false", "false", function(value) return value == false end)
simple("nil", "nil", function(value) return value == nil end)
for _, kind in ipairs({ "boolean", "number", "string", "table", "function" }) do
  simple(kind, "a " .. kind, function(value) return type(value) == kind end)
end
checks.equals, checks.match, checks.errors = checks.equal, checks.matches, checks.error

local NEGATES = { is = false, are = false, has = false, does = false, ["not"] = true, no = true }

local function run(check, negated, ...)
  local passed, wanted, actual, remark = check[2](...)
  if (not passed) == negated then return end
  local lines = {
    "expected: " .. (negated and "not " or "") .. wanted,
    "actual:   " .. shown(actual),
    not negated and remark or nil,
  }
  local message = select(check[1] + 1, ...)
  if message ~= nil then table.insert(lines, 1, tostring(message)) end
  error(table.concat(lines, "\n"), 0)
end

local function chain(negated, call)
  return setmetatable({}, {
    __call = call,
    __index = function(_, name)
      local negation, check = negated, nil
      for word in tostring(name):lower():gmatch("[^_]+") do
        if check or NEGATES[word] == nil and not checks[word] then
          error("there is no assert." .. tostring(name) .. "; use equal, same, near, above, "
            .. "below, matches, truthy, falsy, is_true, is_false, is_nil or has_error", 0)
        end
        negation, check = negation ~= (NEGATES[word] or false), checks[word]
      end
      if not check then return chain(negation) end
      return function(...)
        local arguments = table.pack(...)
        run(check, negation, table.unpack(arguments, 1, math.max(arguments.n, check[1])))
      end
    end,
  })
end

return chain(false, function(_, ...) return stock_assert(...) end)
