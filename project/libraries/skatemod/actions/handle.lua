-- A handle: the state of one action while it plays.

local signal = require("skatemod.internal.signal")
local tree = require("skatemod.actions.tree")

local SLACK = 1e-9 -- thirty frames of 1/30 s add up to a little less than a second

---@alias skatemod.HandleState "playing"|"paused"|"finished"|"cancelled"

---@class skatemod.Handle
---@field state skatemod.HandleState
---@field time number seconds into the current loop
---@field marked skatemod.Signal emits the name of each marker that is reached
---@field ended skatemod.Signal emits "finished" or "cancelled", once
---@field owner any
---@field targets table<skatemod.Target, boolean>
---@field bodies string[]
---@field has_begun? boolean
---@field waited number seconds for which it could not begin
---@field package seconds number
---@field package loops number
---@field package moments table[]
---@field package next integer
---@field package running table[]
local Handle = {}
Handle.__index = Handle

---Whether it is playing or paused.
---@return boolean
function Handle:is_active()
  return self.state == "playing" or self.state == "paused"
end

function Handle:pause()
  if self.state == "playing" then
    self.state = "paused"
  end
end

function Handle:resume()
  if self.state == "paused" then
    self.state = "playing"
  end
end

---@param self skatemod.Handle
local function close(self, state)
  local running = self.running
  self.state, self.running, self.moments = state, {}, {}
  for _, motion in ipairs(running) do
    if motion.tidy then
      motion.tidy()
    end
  end
  self.ended:emit(state)
end

---Stops it where it is. Callbacks and markers that were still to come are dropped.
function Handle:cancel()
  if self:is_active() then
    close(self, "cancelled")
  end
end

---Brings the running motions to the handle's time: all, or those of one target.
---@param self skatemod.Handle
local function sample(self, only)
  local time = self.time
  for _, motion in ipairs(self.running) do
    local start = motion.start
    if motion.time ~= time and (not only or only == start.action.target) and self:is_active() then
      motion.time = time
      local seconds = start.action.seconds
      motion.sample(seconds > 0 and math.min((time - start.time) / seconds, 1) or 1)
    end
  end
end

---@param self skatemod.Handle
local function reach(self, moment)
  local action = moment.action
  self.time = moment.time
  if not moment.ends then
    sample(self, action.target)
  end
  if not self:is_active() then
    return
  elseif action.fire then
    action.fire(self)
  elseif not moment.ends then
    local sampler, tidy = action.begin()
    table.insert(self.running, { start = moment, sample = sampler, tidy = tidy })
  else
    for index, motion in ipairs(self.running) do
      if motion.start == moment.ends then
        table.remove(self.running, index)
        motion.sample(1)
        if motion.tidy then
          motion.tidy()
        end
        break
      end
    end
  end
end

local handle = {}

---@return skatemod.Handle
function handle.new(action, owner, loops)
  local self = setmetatable({
    state = "playing",
    time = 0,
    marked = signal.new(),
    ended = signal.new(),
    owner = owner,
    targets = {},
    bodies = {},
    waited = 0,
    seconds = action.seconds,
    loops = loops,
    moments = tree.moments(action),
    next = 1,
    running = {},
  }, Handle)
  for _, moment in ipairs(self.moments) do
    local aim = moment.action.target
    if aim and not self.targets[aim] then
      self.targets[aim] = true
      self.bodies[#self.bodies + 1] = aim.body
    end
  end
  return self
end

---Advances the handle. Any callback or setter that runs meanwhile may pause or cancel it.
---@param self skatemod.Handle
function handle.advance(self, dt)
  local goal = self.time + dt
  while self.state == "playing" do
    local moment = self.moments[self.next]
    if moment and moment.time <= goal + SLACK then
      self.next = self.next + 1
      reach(self, moment)
    elseif moment or goal + SLACK < self.seconds then
      self.time = math.max(goal, self.time)
      return sample(self)
    elseif self.loops > 1 then
      self.loops, self.next, self.time = self.loops - 1, 1, 0
      goal = goal - self.seconds
    else
      self.time = self.seconds
      close(self, "finished")
    end
  end
end

return handle
