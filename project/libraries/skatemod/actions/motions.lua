-- The actions that change a target's property over time.

local check = require("skatemod.internal.check")
local ease = require("skatemod.actions.ease")
local maths = require("skatemod.math")
local path = require("skatemod.actions.path")
local target = require("skatemod.actions.target")
local tree = require("skatemod.actions.tree")
local values = require("skatemod.actions.values")

local MAX_KEYS = 128

local VALUE = check.optional(values.rule)
local EASE = check.optional(check.rule('a function or a name such as "out_quad"', function(value)
  return type(value) == "function" or ease[value]
end))
local BLEND = check.optional(check.rule('"linear"', function(value)
  return value == "linear"
end))

local function with_target(rules)
  rules.property = check.optional(check.string)
  rules.target = check.rule("a target, a table or a setter function", function(value)
    return type(value) == "table" or type(value) == "function"
  end)
  return rules
end

local function curve_of(choice)
  return ease[choice or "linear"] or choice
end

---An error message if the property cannot take values like `sample`, else nil.
local function mismatch(aim, property, sample)
  local size = values.size(sample)
  if aim.kind == "table" and property == "" then
    return "property must name a field of the table"
  elseif aim.properties and not aim.properties[property] then
    local known = table.concat(check.sorted_keys(aim.properties), ", ")
    return ("a %s has no property %q; it has %s"):format(aim.kind, property, known)
  elseif aim.properties and aim.properties[property].size ~= size then
    return ("%s takes %d numbers, not %d"):format(property, aim.properties[property].size, size)
  end
end

---The property's value as an action begins.
local function current(caller, aim, property, size)
  local value = target.get(aim, property)
  if not values.rule.accepts(value) or size and values.size(value) ~= size then
    local name = property == "" and "value" or property
    error(("%s: the %s has no %s to start from; give `from`"):format(caller, aim.kind, name), 0)
  end
  return value
end

local motions = {}

---@class skatemod.MotionOptions
---@field target skatemod.Target|table|fun(value: any)
---@field property? string

---@class skatemod.TweenOptions: skatemod.MotionOptions
---@field seconds number
---@field from? skatemod.Value default: the value when the tween begins
---@field to? skatemod.Value
---@field by? skatemod.Value in place of `to`
---@field ease? string|skatemod.Ease
---@field blend? "linear" for four numbers that are no quaternion, such as a colour

local TWEEN = with_target({
  seconds = tree.seconds, from = VALUE, to = VALUE, by = VALUE, ease = EASE, blend = BLEND,
})

local function tweener(caller, default_property)
  return function(options)
    check.fields(caller, options, TWEEN)
    local from, to, by = values.copy(options.from), values.copy(options.to), values.copy(options.by)
    check.that(caller, (to == nil) ~= (by == nil), "give either `to` or `by`")
    local size = values.size(to or by)
    check.that(caller, not from or values.size(from) == size, "`from` has the wrong size")
    local aim, property = target.of(options.target), options.property or default_property
    local problem = mismatch(aim, property, to or by)
    check.that(caller, not problem, problem)
    local curve, algebra = curve_of(options.ease), values.algebra(size, options.blend)
    local function begin()
      local first = from or current(caller, aim, property, size)
      local last = to or algebra.plus(first, by)
      return function(progress)
        target.set(aim, property, algebra.between(first, last, curve(progress)))
      end
    end
    return tree.leaf({ seconds = options.seconds, target = aim, begin = begin })
  end
end

---Animates a number, a vector or a quaternion to a new value.
---@type fun(options: skatemod.TweenOptions): skatemod.Action
motions.tween = tweener("actions.tween", "")

---A tween of `position`.
---@type fun(options: skatemod.TweenOptions): skatemod.Action
motions.move = tweener("actions.move", "position")

---@class skatemod.KeyframesOptions: skatemod.MotionOptions
---@field keys { at: number, value: skatemod.Value, ease?: string|skatemod.Ease }[]
---@field blend? "linear"

local KEY = { at = tree.seconds, value = values.rule, ease = EASE }
local KEYFRAMES = with_target({
  blend = BLEND,
  keys = check.rule(("a list of 1 to %d keys"):format(MAX_KEYS), function(keys)
    return check.is_list(keys, 1, MAX_KEYS, check.table.accepts)
  end),
})

---Passes through values at given times. A key's `ease` applies on the way to that key.
---@param options skatemod.KeyframesOptions
---@return skatemod.Action
function motions.keyframes(options)
  check.fields("actions.keyframes", options, KEYFRAMES)
  local keys, size = {}, values.size(options.keys[1].value)
  for index, key in ipairs(options.keys) do
    local caller = "actions.keyframes: key " .. index
    check.fields(caller, key, KEY)
    check.that(caller, index == 1 or key.at > keys[index - 1].at, "times must increase")
    check.that(caller, values.size(key.value) == size, "its value has another size than the first")
    keys[index] = { at = key.at, value = values.copy(key.value), curve = curve_of(key.ease) }
  end
  local aim, property = target.of(options.target), options.property or ""
  local problem = mismatch(aim, property, keys[1].value)
  check.that("actions.keyframes", not problem, problem)
  local algebra, seconds = values.algebra(size, options.blend), keys[#keys].at
  local function begin()
    local coming = 1
    return function(progress)
      local time = progress * seconds
      while coming < #keys and keys[coming].at < time do
        coming = coming + 1
      end
      local key, last = keys[coming], keys[math.max(coming - 1, 1)]
      local share = key == last and 1 or (time - last.at) / (key.at - last.at)
      target.set(aim, property, algebra.between(last.value, key.value, key.curve(share)))
    end
  end
  return tree.leaf({ seconds = seconds, target = aim, begin = begin })
end

---@class skatemod.FollowOptions: skatemod.MotionOptions
---@field path skatemod.Path
---@field seconds number
---@field ease? string|skatemod.Ease over the whole path
---@field segment_ease? string|skatemod.Ease from each point to the next
---@field face? boolean also points the target's `rotation` along the path

local FOLLOW = with_target({
  path = path.rule,
  seconds = tree.seconds,
  ease = EASE,
  segment_ease = EASE,
  face = check.optional(check.boolean),
})

---Travels along a path, at a steady speed unless it is eased.
---@param options skatemod.FollowOptions
---@return skatemod.Action
function motions.follow(options)
  check.fields("actions.follow", options, FOLLOW)
  local aim, property = target.of(options.target), options.property or "position"
  local route, face, curve = options.path, options.face, curve_of(options.ease)
  local segment_curve = options.segment_ease and curve_of(options.segment_ease)
  local problem = mismatch(aim, property, { 0, 0, 0 })
    or face and aim.kind == "setter" and "a setter has no rotation to face with"
    or face and mismatch(aim, "rotation", maths.quat.identity())
  check.that("actions.follow", not problem, problem)
  local function sample(progress)
    local position, direction = route:at(curve(progress), segment_curve)
    target.set(aim, property, position)
    if face then
      target.set(aim, "rotation", maths.quat.look(direction))
    end
  end
  local function begin()
    return sample
  end
  return tree.leaf({ seconds = options.seconds, target = aim, begin = begin })
end

---Smooth noise in -1..1 that depends on its arguments alone.
local function noise(cycles, channel)
  local phase = 2 * math.pi * cycles * (1 + 0.13 * channel)
  return 0.6 * math.sin(phase) + 0.4 * math.sin(1.71 * phase) * (channel % 2 * 2 - 1)
end

local function wobble(size, strength, cycles, fade)
  local offset = {}
  for channel = 1, math.min(size, 3) do
    local reach = type(strength) == "table" and (strength[channel] or 0) or strength
    offset[channel] = reach * fade * noise(cycles, channel - 1)
  end
  if size == 4 then
    return maths.quat.from_axis_angle(offset, maths.vec.length(offset))
  end
  return size == 1 and offset[1] or offset
end

---@class skatemod.ShakeOptions: skatemod.MotionOptions
---@field seconds number
---@field strength skatemod.Value the largest offset, for all axes or for each; radians if turning
---@field frequency? number per second, default 12
---@field from? skatemod.Value the value to shake around, if the target has none yet

local SHAKE = with_target({
  seconds = tree.seconds,
  strength = values.rule,
  frequency = check.optional(check.between(0.01, 1000)),
  from = VALUE,
})

---A fading shake, added to whatever else moves the property. It leaves no offset behind.
---@param options skatemod.ShakeOptions
---@return skatemod.Action
function motions.shake(options)
  check.fields("actions.shake", options, SHAKE)
  local aim, property = target.of(options.target), options.property or "position"
  local from, strength = values.copy(options.from), values.copy(options.strength)
  local problem = (from or aim.properties and not aim.properties[property])
    and mismatch(aim, property, from)
  check.that("actions.shake", not problem, problem)
  local cycles = options.seconds * (options.frequency or 12)
  local function begin()
    local base = from or current("actions.shake", aim, property)
    local size, shake = values.size(base), { property = property }
    aim.values[property] = base
    table.insert(aim.shakes, shake)
    local function sample(progress)
      shake.offset = wobble(size, strength, progress * cycles, 1 - progress)
      target.set(aim, property, aim.values[property])
    end
    local function tidy()
      for index = #aim.shakes, 1, -1 do
        if aim.shakes[index] == shake then
          table.remove(aim.shakes, index)
        end
      end
      target.set(aim, property, aim.values[property])
    end
    sample(0)
    return sample, tidy
  end
  return tree.leaf({ seconds = options.seconds, target = aim, begin = begin })
end

return motions
