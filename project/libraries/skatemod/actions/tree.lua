-- Actions that only arrange time, such as sequences, and the limits on nesting them.
-- An action never changes, so it can be played many times, also at the same time.

local check = require("skatemod.internal.check")

local MAX_DEPTH, MAX_SIZE = 16, 256

---@class skatemod.Action
---@field seconds number how long it takes
---@field depth integer
---@field size integer
---@field children? skatemod.Action[]
---@field in_turn? boolean
---@field target? skatemod.Target
---@field begin? fun(): (fun(progress: number), function?) gives how to sample it, and to tidy up
---@field fire? fun(handle: skatemod.Handle)
local Action = {}

local tree = {}

tree.seconds = check.between(0, 86400)
tree.rule = check.rule("an action", function(value)
  return getmetatable(value) == Action
end)

---@return skatemod.Action
function tree.leaf(fields)
  fields.depth, fields.size = 1, 1
  return setmetatable(fields, Action)
end

local function grouper(caller, in_turn)
  return function(children)
    check.that(caller, type(children) == "table" and not tree.rule.accepts(children),
      "expected a list of actions, in braces")
    local group = { children = {}, in_turn = in_turn, seconds = 0, depth = 1, size = 1 }
    for index = 1, #children do
      local child = children[index]
      check.argument(caller, "item " .. index, child, tree.rule)
      group.children[index] = child
      group.seconds = in_turn and group.seconds + child.seconds
        or math.max(group.seconds, child.seconds)
      group.depth, group.size = math.max(group.depth, child.depth + 1), group.size + child.size
      check.that(caller, group.depth <= MAX_DEPTH, MAX_DEPTH .. " levels of actions at most")
      check.that(caller, group.size <= MAX_SIZE, MAX_SIZE .. " actions in a tree at most")
    end
    return setmetatable(group, Action)
  end
end

---Plays actions in order. Time left over from one goes to the next, in the same update.
---@type fun(children: skatemod.Action[]): skatemod.Action
tree.sequence = grouper("actions.sequence", true)

---Plays actions together, until the longest has ended.
---@type fun(children: skatemod.Action[]): skatemod.Action
tree.parallel = grouper("actions.parallel", false)

---@param seconds number
---@return skatemod.Action
function tree.wait(seconds)
  check.argument("actions.wait", "the time", seconds, tree.seconds)
  return tree.leaf({ seconds = seconds })
end

---@param callback fun(handle: skatemod.Handle)
---@return skatemod.Action
function tree.callback(callback)
  check.argument("actions.callback", "the callback", callback, check.callback)
  return tree.leaf({ seconds = 0, fire = callback })
end

---Emits the handle's `marked` signal with `name`, `at` seconds after its own start.
---@param name string
---@param at? number
---@return skatemod.Action
function tree.marker(name, at)
  check.argument("actions.marker", "the name", name, check.string)
  check.argument("actions.marker", "the time", at, check.optional(tree.seconds))
  local function fire(handle)
    handle.marked:emit(name)
  end
  return tree.leaf({ seconds = at or 0, fire = fire })
end

local function lay_out(action, start, moments)
  local function add(time, ends)
    table.insert(moments, { time = time, order = #moments, action = action, ends = ends })
    return moments[#moments]
  end
  if action.begin then
    add(start + action.seconds, add(start))
  elseif action.fire then
    add(start + action.seconds)
  end
  for _, child in ipairs(action.children or {}) do
    local stop = lay_out(child, start, moments)
    if action.in_turn then
      start = stop
    end
  end
  return action.in_turn and start or start + action.seconds
end

---Every start, end, callback and marker of a tree, by time and then in source order. Using
---these times, and not those of frames, makes the result the same at any frame rate.
function tree.moments(action)
  local moments = {}
  lay_out(action, 0, moments)
  table.sort(moments, function(a, b)
    return a.time < b.time or a.time == b.time and a.order < b.order
  end)
  return moments
end

return tree
