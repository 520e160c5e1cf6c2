-- The local player getting onto a body and off it, with the camera. Another mod may hold the
-- player or the camera, so both are asked for with requests.

local maths = require("skatemod.math")

local TIMEOUT_TICKS = 30 -- to wait for the game to attach the player

local seat = {}

---A seat. Its `state` is "out", "entering", "driving" or "exiting".
function seat.new()
  return { state = "out" }
end

function seat.is_player_free()
  local player = sdk.player.read()
  return not (sdk.player.attached() or sdk.player.detaching() or player.bailing or player.suspended)
end

---@param seconds? number how long getting in takes
function seat.enter(self, body, car, seconds)
  self.state, self.body, self.ticks, self.wait = "entering", body, 0, seconds or 0
  self.has_camera = false
  sdk.commands.request("skatemod.seat", { kind = "player_attach", body = body, offset = car.seat })
end

local function detach(car)
  local x, y, z = table.unpack(car.exit)
  local beyond, middle = car.half_extents[3] + 1, car.collider_offset[3]
  local behind, ahead = { 0, y, middle - beyond }, { 0, y, middle + beyond }
  sdk.player.detach({ candidates = { { x, y, z }, { -x, y, z }, behind, ahead } })
end

---@param seconds? number how long getting out takes
function seat.exit(self, car, seconds)
  self.state, self.wait = "exiting", seconds or 0
  if self.wait == 0 then
    detach(car)
  end
end

local function follow_with_camera(body, car)
  sdk.commands.request("skatemod.camera", {
    kind = "camera_rig",
    body = body,
    options = {
      distance = maths.clamp(car.camera_distance, 1, 20),
      height = maths.clamp(car.camera_height, 0.2, 8),
      speed_reference = maths.clamp(car.max_speed, 10, 100),
    },
  })
end

---Reads what became of the last `enter` or `exit`. Returns why it failed, if it did.
---@return string?
function seat.update(self, car, dt)
  local attach = sdk.snapshot.attach
  local held = attach and attach.owner == sdk.mod_id and attach.body == self.body
  if self.state == "entering" then
    self.ticks = self.ticks + 1
    local receipt = sdk.commands.result("skatemod.seat")
    if held then
      if not self.has_camera then
        follow_with_camera(self.body, car)
      end
      self.has_camera, self.wait = true, self.wait - dt
      self.state = self.wait > 0 and "entering" or "driving"
    elseif receipt and not receipt.ok or self.ticks > TIMEOUT_TICKS then
      self.state = "out"
      return "The player is busy"
    end
  elseif not held then
    self.state = "out"
  elseif self.state == "exiting" and self.wait > 0 then
    self.wait = self.wait - dt
    if self.wait <= 0 then
      detach(car)
    end
  elseif self.state == "exiting" and not sdk.player.detaching() then
    self.state = "driving"
    return "No room to get out"
  end
end

return seat
