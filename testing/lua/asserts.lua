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
-- One that `searches` may have string.find's `init` and `plain` before the message.
local checks = {}

checks.equal = { 2, function(expected, actual)
  local tables = type(expected) == "table" and type(actual) == "table"
  return expected == actual, shown(expected), actual, tables and "assert.same compares contents"
end }

checks.same = { 2, function(expected, actual)
  return compared(expected, actual, function(a, b) return a == b end, shown(expected))
end }

checks.near = { 3, fewest = 2, function(expected, actual, tolerance)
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

checks.matches = { 2, searches = true, function(pattern, actual, init, plain)
  need("string", pattern, "the pattern")
  local found = false
  for _, text in ipairs(type(actual) == "table" and actual or { actual }) do
    local searchable = type(text) == "string" or type(text) == "number"
    found = found or searchable and string.find(text, pattern, init, plain) ~= nil
  end
  return found, "text that matches " .. shown(pattern), actual
end }

checks.error = { 2, fewest = 1, function(action, expected)
  need("function", action, "the action")
  local ok, problem = pcall(action)
  if ok or expected == nil then return not ok, "an error", not ok and problem or nil end
  if type(expected) ~= "string" then return checks.same[2](expected, problem) end
  local found = tostring(problem):find(expected, 1, true) ~= nil
  return found, "an error with " .. shown(expected), problem
end }

checks.errormatch = { 2, searches = true, function(action, pattern, init, plain)
  need("function", action, "the action")
  local ok, problem = pcall(action)
  local found = checks.matches[2](pattern, not ok and tostring(problem), init, plain)
  return found, "an error that matches " .. shown(pattern), not ok and problem or nil
end }

checks.unique = { 1, function(list)
  need("table", list, "the list")
  local seen, unique = {}, true
  for _, item in pairs(list) do unique, seen[item] = unique and not seen[item], true end
  return unique, "no value twice", list
end }

local function simple(name, wanted, test)
  checks[name] = { 1, fewest = 0, function(actual) return test(actual), wanted, actual end }
end
simple("truthy", "anything but nil or false", function(value) return value end)
simple("falsy", "nil or false", function(value) return not value end)
simple("true", "true", function(value) return value == true end)
simple("false", "false", function(value) return value == false end)
simple("nil", "nil", function(value) return value == nil end)
for _, kind in ipairs({ "boolean", "number", "string", "table", "function", "thread", "userdata" }) do
  simple(kind, "a " .. kind, function(value) return type(value) == kind end)
end
checks.equals, checks.match, checks.errors = checks.equal, checks.matches, checks.error

local NEGATES = { is = false, are = false, has = false, does = false, ["not"] = true, no = true }

local function run(check, negated, message, ...)
  local count, arguments = check[1], table.pack(...)
  if arguments.n < (check.fewest or count) then
    error(("this assertion takes %d values, and was given %d"):format(count, arguments.n), 0)
  end
  if check.searches and type(arguments[count + 1]) ~= "string" then count = count + 2 end
  local passed, wanted, actual, remark = check[2](table.unpack(arguments, 1, count))
  if (not passed) == negated then return end
  local lines = {
    "expected: " .. (negated and "not " or "") .. wanted,
    "actual:   " .. shown(actual),
    not negated and remark or nil,
  }
  message = arguments[count + 1] or message
  if message ~= nil then table.insert(lines, 1, tostring(message)) end
  error(table.concat(lines, "\n"), 0)
end

local function words(name)
  local joined = tostring(name):lower()
    :gsub("error_matche?s?$", "errormatch"):gsub("matche?s?_error$", "errormatch")
  return joined:gmatch("[^_]+")
end

-- `assert:truthy(false)` passes `assert` itself first, which must not be the value checked.
local function without_self(self, action)
  return function(...)
    if rawequal((...), self) then return action(select(2, ...)) end
    return action(...)
  end
end

local function chain(negated, message, call)
  return setmetatable({}, {
    __call = call,
    __index = function(self, name)
      if name == "message" then
        return without_self(self, function(text) return chain(negated, text) end)
      end
      local negation, check = negated, nil
      for word in words(name) do
        if check or NEGATES[word] == nil and not checks[word] then
          error("there is no assert." .. tostring(name) .. "; use equal, same, near, above, "
            .. "below, matches, truthy, falsy, is_true, is_false, is_nil or has_error", 0)
        end
        negation, check = negation ~= (NEGATES[word] or false), checks[word]
      end
      if not check then return chain(negation, message) end
      return without_self(self, function(...) run(check, negation, message, ...) end)
    end,
  })
end

return chain(false, nil, function(_, ...) return stock_assert(...) end), shown
