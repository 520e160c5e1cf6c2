-- What can be animated: a number, or a list of 2 to 4 numbers.

local check = require("skatemod.internal.check")
local maths = require("skatemod.math")

---@alias skatemod.Value number|number[]

local values = {}

values.rule = check.rule("a number or a list of 2 to 4 numbers", function(value)
  return check.is_number(value) or check.is_list(value, 2, 4, check.is_number)
end)

---How many numbers a value has.
function values.size(value)
  return type(value) == "table" and #value or 1
end

function values.copy(value)
  return type(value) == "table" and { table.unpack(value) } or value
end

---`a * s + b * t`.
local function mix(a, s, b, t)
  if type(a) == "number" then
    return a * s + b * t
  end
  local mixed = {}
  for index = 1, #a do
    mixed[index] = a[index] * s + b[index] * t
  end
  return mixed
end

local linear = {
  between = function(a, b, t)
    return mix(a, 1 - t, b, t)
  end,
  plus = function(a, b)
    return mix(a, 1, b, 1)
  end,
}

local rotation = {
  between = maths.quat.slerp,
  plus = function(a, b)
    return maths.quat.multiply(b, a)
  end,
}

---The arithmetic for values of this size. Four are a rotation, unless `blend` says otherwise.
function values.algebra(size, blend)
  return size == 4 and blend ~= "linear" and rotation or linear
end

function values.clamp(value, low, high)
  if type(value) == "number" then
    return maths.clamp(value, low, high)
  end
  local clamped = {}
  for index = 1, #value do
    clamped[index] = maths.clamp(value[index], low, high)
  end
  return clamped
end

return values
