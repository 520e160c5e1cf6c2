-- Driving another player's car. A player can be attached only to a body of their own game, so a
-- ghost that touches nothing follows the car, and carries the player and the camera.

local maths = require("skatemod.math")
local seat = require("skatemod.vehicle.seat")
local sharing = require("skatemod.vehicle.sharing")

local TIMEOUT_TICKS = 180 -- to wait for the owner's answer
local COASTING = 0.25 -- seconds for which the ghost keeps moving without an update
local CATCH_UP = 0.35 -- share of its lag that the ghost makes up in a tick
local JUMP = 5 -- metres; a larger step means that the car was teleported

local ride = {}

function ride.new(key, owner)
  return { owner = owner, ghost = key .. ".ghost", ticks = 0, age = 0 }
end

local function follow(self, remote, dt)
  local vec, ghost = maths.vec, sdk.physics.read(self.ghost)
  local is_news = not self.car or vec.distance(remote.position, self.car.position) > 0
  self.car, self.age = remote, is_news and 0 or math.min(self.age + dt, COASTING)
  if ghost then
    local position = vec.add_scaled(remote.position, remote.linvel, self.age)
    local coasted = vec.add_scaled(ghost.position, remote.linvel, self.age < COASTING and dt or 0)
    local share = vec.distance(coasted, position) > JUMP and 1 or CATCH_UP
    local rotation = maths.quat.slerp(ghost.rotation, remote.rotation, share)
    sdk.physics.set_pose(self.ghost, vec.lerp(coasted, position, share), rotation)
  end
end

local function board(self, place, car)
  sdk.physics.spawn(self.ghost, {
    shape = { type = "sphere", radius = 0.01 },
    body_type = "kinematic",
    sensor = true,
    membership = 0,
    filter = 0,
    position = self.car.position,
    heading = maths.quat.heading(self.car.rotation),
  })
  seat.enter(place, self.ghost, car)
  self.boarded = true
end

---Returns whether the ride goes on, and if it was cut short, why.
---@return boolean
---@return string?
function ride.update(self, link, place, car, controls, dt)
  local remote
  for _, candidate in ipairs(sharing.cars(link)) do
    remote = candidate.owner == self.owner and candidate or remote
  end
  self.ticks = self.ticks + 1
  local granted = remote and remote.driver == sharing.me()
  local refused = not remote or remote.driver or self.ticks > TIMEOUT_TICKS
  if self.boarded and place.state == "out" then
    return false
  elseif granted then
    follow(self, remote, dt)
    if not self.boarded then
      board(self, place, car)
    end
  elseif self.boarded and not self.evicted then
    self.evicted = true
    seat.exit(place, car)
  elseif self.boarded then
    -- With no room to get out, removing the ghost puts the player back where they got in.
    return place.state == "exiting"
  elseif refused then
    return false, "The seat is not free"
  end
  sharing.publish_claim(link, self.owner, controls)
  return true
end

function ride.finish(self, link)
  sharing.publish_claim(link, nil)
  sdk.physics.remove(self.ghost)
end

return ride
