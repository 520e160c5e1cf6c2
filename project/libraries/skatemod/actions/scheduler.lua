-- Keeps the playing actions, and advances them with the game's frames and ticks.

local check = require("skatemod.internal.check")
local handle = require("skatemod.actions.handle")
local outbox = require("skatemod.actions.outbox")
local signal = require("skatemod.internal.signal")
local target = require("skatemod.actions.target")
local tree = require("skatemod.actions.tree")

local MAX_PLAYING = 256
local SHORTEST_LOOP = 0.01 -- seconds; limits the repeats within one long frame
local SPAWN_WAIT = 0.1 -- seconds to wait for a body that was spawned along with its action
local DT = check.between(0, 3600)

---@type table<string, skatemod.Handle[]>
local playing = { frame = {}, tick = {} }
local generation
local neglected = { frame = 0, tick = 0 } -- seconds without an update; nil once there was one

local scheduler = {}

local function prune(clock)
  local kept = {}
  for _, played in ipairs(playing[clock]) do
    if played:is_active() then
      kept[#kept + 1] = played
    end
  end
  playing[clock] = kept
  return kept
end

---Cancels the matching handles, but none that an `ended` listener starts meanwhile.
local function cancel_where(is_affected)
  local affected = {}
  for _, clock in ipairs({ "frame", "tick" }) do
    for _, played in ipairs(playing[clock]) do
      affected[#affected + 1] = is_affected(played) and played or nil
    end
  end
  for _, played in ipairs(affected) do
    played:cancel()
  end
end

---@class skatemod.PlayOptions
---@field owner? any `actions.release(owner)` cancels it, and so does the end of a target
---@field loops? number default 1; `math.huge` for ever
---@field clock? "frame"|"tick" default: `tick` if it has a body as a target or as its owner

local PLAY = {
  owner = check.anything,
  loops = check.optional(check.rule("a whole number from 1, or math.huge", function(loops)
    return type(loops) == "number" and loops >= 1 and (loops == math.huge or loops % 1 == 0)
  end)),
  clock = check.optional(check.rule('"frame" or "tick"', function(clock)
    return playing[clock]
  end)),
}

---Starts an action at the next update.
---@param action skatemod.Action
---@param options? skatemod.PlayOptions
---@return skatemod.Handle
function scheduler.play(action, options)
  local caller = "actions.play"
  options = options or {}
  check.argument(caller, "the first argument", action, tree.rule)
  check.fields(caller, options, PLAY)
  local loops, owner = options.loops or 1, options.owner
  check.that(caller, loops == 1 or action.seconds >= SHORTEST_LOOP, "a loop takes at least 0.01 s")
  local played = handle.new(action, owner, loops)
  if type(owner) == "table" then
    played.bodies[#played.bodies + 1] = target.of(owner).body
  end
  local clock = options.clock or #played.bodies > 0 and "tick" or "frame"
  check.that(caller, clock == "tick" or #played.bodies == 0, 'bodies need clock = "tick"')
  local has_room = #playing[clock] < MAX_PLAYING or #prune(clock) < MAX_PLAYING
  check.that(caller, has_room, MAX_PLAYING .. " playing actions at most")
  table.insert(playing[clock], played)
  return played
end

---Cancels the actions and disconnects the listeners that have `owner` as owner or as target.
---@param owner any
function scheduler.release(owner)
  check.that("actions.release", owner ~= nil, "the owner is nil")
  local aim = (type(owner) == "table" or type(owner) == "function") and target.of(owner)
  signal.release(owner)
  cancel_where(function(played)
    return played.owner == owner or played.targets[aim]
  end)
  if aim then
    target.sent(aim)
  end
end

local function enter_world(new_generation)
  generation = new_generation
  cancel_where(function()
    return true
  end)
  outbox.clear()
end

---Cancels every action when the world changes. Call it first in `on_event`.
---@param event table
function scheduler.on_event(event)
  if event.name == "world_changed" then
    enter_world(event.map.generation)
  end
end

local function has_bodies(played, bodies)
  for _, key in ipairs(played.bodies) do
    if not bodies[key] then
      return false
    end
  end
  return true
end

local function advance(clock, dt, bodies)
  local world = sdk.snapshot.map.generation
  if generation and generation ~= world then -- the mod did not pass the event on
    enter_world(world)
  end
  generation, neglected[clock] = world, nil
  for _, gone in ipairs(outbox.refused()) do
    -- An action that has not begun is meant for a new object with the same key.
    cancel_where(function(played)
      return played.has_begun and (played.targets[gone] or played.owner == gone)
    end)
    target.sent(gone)
  end
  local handles = prune(clock)
  for index = 1, #handles do
    local played = handles[index]
    if has_bodies(played, bodies) then
      played.has_begun = true
      handle.advance(played, dt)
    elseif not played.has_begun and played.waited < SPAWN_WAIT then
      played.waited = played.waited + dt
    else
      played:cancel()
    end
  end
  outbox.flush(clock, bodies)
end

---Whether the clocks run. False once actions have waited a second for an update.
local function is_served(clock, dt)
  if neglected[clock] and #playing[clock] > 0 then
    neglected[clock] = neglected[clock] + dt
  end
  return (neglected[clock] or 0) < 1
end

---Advances the actions on the frame clock. Call it from `on_update`.
---@param dt number
function scheduler.update(dt)
  check.argument("actions.update", "dt", dt, DT)
  check.that("actions.update", is_served("tick", dt),
    "an action waits for ticks: also call actions.fixed_update(event.dt) in on_fixed_update")
  advance("frame", dt)
end

---Advances the actions that have a body or `clock = "tick"`. Call it from `on_fixed_update`.
---@param dt number
function scheduler.fixed_update(dt)
  check.argument("actions.fixed_update", "dt", dt, DT)
  check.in_fixed_update("actions.fixed_update")
  check.that("actions.fixed_update", is_served("frame", dt),
    "an action waits for frames: also call actions.update(event.dt) in on_update")
  advance("tick", dt, sdk.snapshot.physics.bodies)
end

return scheduler
