local check = require("skatemod.internal.check")

local MAX_LISTENERS = 256

---@class skatemod.Connection
---@field connected boolean
---@field package signal skatemod.Signal
---@field package listener function
---@field package owner any
---@field package once boolean
local Connection = {}
Connection.__index = Connection

---@class skatemod.Signal
---@field package connections skatemod.Connection[]
local Signal = {}
Signal.__index = Signal

-- Weak, so that a forgotten signal does not live on because its listener has an owner.
---@type table<skatemod.Connection, boolean>
local owned = setmetatable({}, { __mode = "k" })

function Connection:disconnect()
  self.connected = false
  owned[self] = nil
  -- A new list, because `emit` may be going through the old one.
  local kept = {}
  for _, connection in ipairs(self.signal.connections) do
    if connection.connected then
      kept[#kept + 1] = connection
    end
  end
  self.signal.connections = kept
end

local function connector(caller, once)
  return function(signal, listener, owner)
    check.argument(caller, "the listener", listener, check.callback)
    check.that(caller, #signal.connections < MAX_LISTENERS, MAX_LISTENERS .. " listeners at most")
    local connection = setmetatable(
      { connected = true, signal = signal, listener = listener, owner = owner, once = once },
      Connection
    )
    table.insert(signal.connections, connection)
    owned[connection] = owner ~= nil or nil
    return connection
  end
end

---Calls the listener at every `emit`, until it is disconnected or its owner is released.
---@type fun(self: skatemod.Signal, listener: function, owner?: any): skatemod.Connection
Signal.connect = connector("signal:connect", false)

---Calls the listener at the next `emit` only.
---@type fun(self: skatemod.Signal, listener: function, owner?: any): skatemod.Connection
Signal.once = connector("signal:once", true)

---Calls each listener once, oldest first. One that connects meanwhile waits for the next `emit`.
function Signal:emit(...)
  local connections = self.connections
  for index = 1, #connections do
    local connection = connections[index]
    if connection.connected then
      if connection.once then
        connection:disconnect()
      end
      connection.listener(...)
    end
  end
end

local signal = {}

---@return skatemod.Signal
function signal.new()
  return setmetatable({ connections = {} }, Signal)
end

function signal.release(owner)
  for connection in pairs(owned) do
    if connection.owner == owner then
      connection:disconnect()
    end
  end
end

return signal
