-- What an action writes to. Setters and tables are written at once; game objects wait in
-- a queue, so that each costs one command per update however many actions touch it.

local values = require("skatemod.actions.values")

---@class skatemod.Target
---@field kind string
---@field remove fun(self: skatemod.Target) Removes the thing from the game and ends its actions.
---@field properties? table<string, { size: integer, low: number, high: number }>
---@field body? string the body that has to exist
---@field read? fun(property: string): skatemod.Value? for what the game or the mod also changes
---@field write? fun(property: string, value: skatemod.Value)
---@field command? fun(shown: table): table
---@field values table<string, skatemod.Value> the last ones set, without shake
---@field shakes { property: string, offset: skatemod.Value }[]
---@field queued? boolean
---@field probed? table
local Target = {}
Target.__index = Target

local target = {}

---Targets with a command to send, oldest first.
---@type skatemod.Target[]
target.queue = {}

---@return skatemod.Target
function target.new(fields)
  fields.values, fields.shakes = fields.values or {}, {}
  return setmetatable(fields, Target)
end

local adapters = setmetatable({}, { __mode = "k" })

---Makes a target of a setter function or a table. A target is returned as it is.
---@return skatemod.Target
function target.of(thing)
  if getmetatable(thing) == Target then
    return thing
  end
  if not adapters[thing] then
    local is_table = type(thing) == "table"
    adapters[thing] = target.new({
      kind = is_table and "table" or "setter",
      read = is_table and function(property)
        return thing[property]
      end or nil,
      write = function(property, value)
        if is_table then
          thing[property] = value
        else
          thing(value)
        end
      end,
    })
  end
  return adapters[thing]
end

---@param self skatemod.Target
local function is_shaking(self, property)
  for _, shake in ipairs(self.shakes) do
    if shake.property == property then
      return true
    end
  end
  return false
end

---The value without shake, or nil if it is unknown.
---@param self skatemod.Target
function target.get(self, property)
  -- The game's value is out of date while ours is queued, and includes any shake.
  local ours = not self.read or self.queued or is_shaking(self, property)
  return ours and self.values[property] or self.read and values.copy(self.read(property))
end

---The value with shake, kept within what the game accepts: overshoot must not stop the mod.
---@param self skatemod.Target
function target.shown(self, property)
  local value = target.get(self, property)
  for _, shake in ipairs(self.shakes) do
    if shake.property == property then
      value = values.algebra(values.size(value)).plus(value, shake.offset)
    end
  end
  local range = self.properties and self.properties[property]
  return value and range and values.clamp(value, range.low, range.high) or value
end

---@param self skatemod.Target
function target.set(self, property, value)
  self.values[property] = value
  if self.write then
    self.write(property, is_shaking(self, property) and target.shown(self, property) or value)
  elseif not self.queued then
    self.queued = true
    table.insert(target.queue, self)
  end
end

---Marks the values as sent. From now on the game may change them.
---@param self skatemod.Target
function target.sent(self)
  self.queued = false
  if self.read then
    for property in pairs(self.values) do
      if not is_shaking(self, property) then
        self.values[property] = nil
      end
    end
  end
end

return target
