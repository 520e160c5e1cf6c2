-- The driver's seat in a multiplayer session. Only its owner simulates a car, so the owner
-- publishes who has the seat, and a guest publishes a claim that carries their controls.
--
--   vehicle.<key>        { phase, driver, lacks, position, rotation, velocity }  (motion: online)
--   vehicle.<key>.claim  { owner, beat, throttle, steering, brake, handbrake }

local check = require("skatemod.internal.check")
local maths = require("skatemod.math")

local SILENCE = 30 -- ticks without an update after which a guest's controls are dropped

local sharing = {}

---@param lacks? string the options that the car was made without, for `skatemod sim` to judge
function sharing.new(key, lacks)
  local car_key = "vehicle." .. key
  return { car_key = car_key, claim_key = car_key .. ".claim", beat = 0, lacks = lacks }
end

function sharing.me()
  return sdk.net.info().local_id
end

local function rounded(list)
  local short = {}
  for index, number in ipairs(list) do
    short[index] = math.floor(number * 1e4 + 0.5) / 1e4
  end
  return short
end

---@param body? table nil while there is no car
function sharing.publish_car(self, phase, driver, body)
  local online = body and sdk.net.info().active
  local summary = body and not online and phase .. (driver or "") or nil
  if online or self.was_online or summary ~= self.summary then
    sdk.net.publish(self.car_key, body and {
      phase = phase,
      driver = driver,
      lacks = self.lacks,
      position = online and rounded(body.position) or nil,
      rotation = online and rounded(body.rotation) or nil,
      velocity = online and rounded(body.linvel) or nil,
    })
  end
  self.summary, self.was_online = summary, online
end

---@param owner? string nil withdraws the claim
function sharing.publish_claim(self, owner, controls)
  self.beat = self.beat + 1
  sdk.net.publish(self.claim_key, owner and {
    owner = owner,
    beat = self.beat,
    throttle = controls.throttle,
    steering = controls.steering,
    brake = controls.brake,
    handbrake = controls.handbrake,
  })
end

---The other players, and what each has published under `key`, if `accepts` lets it through.
local function records(key, accepts)
  local found, me = {}, sharing.me()
  for _, peer in ipairs(sdk.net.players()) do
    local record = peer ~= me and sdk.net.read(peer, key)
    if type(record) == "table" and accepts(record) then
      found[#found + 1] = { peer = peer, record = record }
    end
  end
  return found
end

local function is_car(record)
  return check.vec.accepts(record.position)
    and check.vec.accepts(record.velocity)
    and check.is_list(record.rotation, 4, 4, check.is_number)
end

---The cars of the other players: `{ owner, driver, position, rotation, linvel }`.
function sharing.cars(self)
  local cars = {}
  for index, found in ipairs(records(self.car_key, is_car)) do
    cars[index] = {
      owner = found.peer,
      driver = found.record.driver,
      position = found.record.position,
      rotation = maths.quat.normalize(found.record.rotation),
      linvel = found.record.velocity,
    }
  end
  return cars
end

---The guest who has the seat of our car, and their controls while those are fresh. A guest keeps
---it for as long as they claim it; if it `is_free`, the first in the list of players gets it.
---@return string? guest
---@return table? controls
function sharing.guest(self, is_free)
  if not sdk.net.info().active then
    self.guest = nil
    return nil
  end
  local me, chosen = sharing.me(), nil
  local claims = records(self.claim_key, function(claim)
    return claim.owner == me
  end)
  for _, claim in ipairs(claims) do
    if claim.peer == self.guest or is_free and not chosen then
      chosen = claim
    end
  end
  self.guest = chosen and chosen.peer
  if chosen then
    self.silence = chosen.record.beat == self.guest_beat and self.silence + 1 or 0
    self.guest_beat = chosen.record.beat
    return chosen.peer, self.silence < SILENCE and chosen.record or nil
  end
end

return sharing
