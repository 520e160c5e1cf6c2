-- Argument checks. A mod cannot catch an error, so the libraries raise theirs at the author's
-- call, not frames later. Call the checks straight from the public function.

local check = {}
local AUTHOR = 3

---@class skatemod.Rule
---@field what string
---@field accepts fun(value: any): any
---@field optional? boolean

---@return skatemod.Rule
function check.rule(what, accepts)
  return { what = what, accepts = accepts }
end

---@return skatemod.Rule
function check.optional(rule)
  return { what = rule.what, accepts = rule.accepts, optional = true }
end

function check.is_number(value)
  return type(value) == "number" and value - value == 0
end

---Whether `value` is a list of `least` to `most` items that all pass `accepts`.
function check.is_list(value, least, most, accepts)
  if type(value) ~= "table" or #value < least or #value > most then
    return false
  end
  for index = 1, #value do
    if not accepts(value[index]) then
      return false
    end
  end
  return true
end

function check.between(low, high)
  return check.rule(("a number from %g to %g"):format(low, high), function(value)
    return check.is_number(value) and value >= low and value <= high
  end)
end

local function of_type(name, what)
  return check.rule(what, function(value)
    return type(value) == name
  end)
end

check.anything = check.optional(check.rule("anything", function()
  return true
end))
check.boolean = of_type("boolean", "true or false")
check.callback = of_type("function", "a function")
check.string = of_type("string", "a string")
check.table = of_type("table", "a table")
check.number = check.rule("a finite number", check.is_number)
check.vec = check.rule("a list of 3 numbers", function(value)
  return check.is_list(value, 3, 3, check.is_number)
end)
check.key = check.rule("a key of 1 to 64 characters from a-z 0-9 _ - .", function(value)
  return type(value) == "string" and #value <= 64 and value:find("^[a-z0-9_.-]+$")
end)

function check.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = tostring(key)
  end
  table.sort(keys)
  return keys
end

local function shown(value)
  if type(value) == "string" then
    return ("%q"):format(value)
  end
  return type(value) == "function" and "a function" or tostring(value)
end

local function value_problem(name, value, rule)
  if not (value == nil and rule.optional or value ~= nil and rule.accepts(value)) then
    local found = type(value) == "table" and "" or ", not " .. shown(value)
    return ("%s must be %s%s"):format(name, rule.what, found)
  end
end

---An error message for a table of options, or nil if it is valid.
---@return string?
function check.problem(options, rules)
  if type(options) ~= "table" then
    return "expected a table of options, not " .. shown(options)
  end
  for name in pairs(options) do
    if not rules[name] then
      local known = table.concat(check.sorted_keys(rules), ", ")
      return ("there is no option %s; there are %s"):format(name, known)
    end
  end
  for name, rule in pairs(rules) do
    local problem = value_problem(name, options[name], rule)
    if problem then
      return problem
    end
  end
end

function check.fields(caller, options, rules)
  local problem = check.problem(options, rules)
  if problem then
    error(caller .. ": " .. problem, AUTHOR)
  end
end

function check.argument(caller, name, value, rule)
  local problem = value_problem(name, value, rule)
  if problem then
    error(caller .. ": " .. problem, AUTHOR)
  end
end

function check.that(caller, condition, problem)
  if not condition then
    error(caller .. ": " .. problem, AUTHOR)
  end
end

---Raises outside `on_fixed_update`, where physics cannot be read and forces do not act.
function check.in_fixed_update(caller)
  if not sdk.snapshot.physics.touching then
    error(caller .. ": call it from on_fixed_update", AUTHOR)
  end
end

return check
