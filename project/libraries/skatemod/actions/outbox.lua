-- Sends the queued targets to the game. Each is sent as a request: a plain command for a mesh or
-- a body that was just removed would stop the mod. Receipts tell which targets were removed.

local target = require("skatemod.actions.target")

local MAX_COMMANDS = 96 -- of a callback's 128; the rest of the queue goes first next time
local PROBES = 8 -- a mod has only 64 receipt keys, so targets share this many in turn
local KEY = "skatemod.actions."

local outbox = {}
local probes = {}
local rounds = { frame = {}, tick = {} } -- identities; a round asks one receipt of each target

---The targets whose last command the game refused.
---@return skatemod.Target[]
function outbox.refused()
  local refused = {}
  for slot = 0, #probes do
    local probed = probes[slot]
    local receipt = probed and sdk.commands.result(KEY .. slot)
    if receipt and not receipt.ok then
      refused[#refused + 1] = probed
    end
  end
  probes = {}
  return refused
end

local function send(queued, round)
  local shown = {}
  for property in pairs(queued.properties) do
    shown[property] = target.shown(queued, property)
  end
  local slot = 0 -- the receipt key of all targets that are not being probed
  if #probes < PROBES and queued.probed ~= round then
    queued.probed, slot = round, #probes + 1
  end
  probes[slot] = queued
  sdk.commands.request(KEY .. slot, queued.command(shown))
  target.sent(queued)
end

---@param clock "frame"|"tick"
---@param bodies? table<string, table> only on the tick clock can they be read
function outbox.flush(clock, bodies)
  local queue, room = target.queue, MAX_COMMANDS
  target.queue = {}
  for _, queued in ipairs(queue) do
    if queued.queued then
      if room == 0 or queued.body and not bodies then
        table.insert(target.queue, queued)
      elseif bodies and queued.body and not bodies[queued.body] then
        target.sent(queued)
      else
        room = room - 1
        send(queued, rounds[clock])
      end
    end
  end
  if #probes < PROBES then
    rounds[clock] = {}
  end
end

function outbox.clear()
  for _, queued in ipairs(target.queue) do
    target.sent(queued)
  end
  target.queue, probes = {}, {}
end

return outbox
