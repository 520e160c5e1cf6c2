-- Keeps a two-wheeler up, as its rider would: level when it stands or rides straight, and leaning
-- into a turn by the angle at which gravity and the turn's pull cancel.

local maths = require("skatemod.math")

local clamp, rotate = maths.clamp, maths.quat.rotate

local GRAVITY = 9.81
local MAX_TRACK = 0.1 -- metres between the wheels, sideways
local LEAN_RATE = 6 -- the share of the missing lean that it would make up in a second
local MAX_ROLL_RATE, MAX_ROLL_ACCELERATION = 2, 60 -- rad/s and rad/s²
local FALLEN = 0.35 -- the height of its up axis, below which it has crashed and stays down

local balance = { MAX_LEAN = math.rad(40) }

---Whether the wheels stand one behind the other.
function balance.is_single_track(wheels)
  local first, is_long = wheels[1].position, false
  for _, wheel in ipairs(wheels) do
    if math.abs(wheel.position[1] - first[1]) > MAX_TRACK then
      return false
    end
    is_long = is_long or math.abs(wheel.position[3] - first[3]) > MAX_TRACK
  end
  return is_long
end

---The rate of roll for the end of this tick, or nil if it has fallen over.
---@param speed number along its own forward axis
function balance.roll_rate(chassis, body, speed, dt)
  local up = rotate(chassis.inverse, { 0, 1, 0 })
  if up[2] < FALLEN then
    return nil
  end
  local pull = speed * body.angvel[2] / GRAVITY
  local wanted = clamp(math.atan(pull), -balance.MAX_LEAN, balance.MAX_LEAN)
  local lean = -math.asin(clamp(up[1], -1, 1)) -- positive to the left
  local leaning = clamp(LEAN_RATE * (wanted - lean), -MAX_ROLL_RATE, MAX_ROLL_RATE)
  -- On a slope, turning about its own up axis changes the lean too.
  local rate = (chassis.angvel[2] * up[3] - leaning * math.cos(lean)) / up[2]
  local most = MAX_ROLL_ACCELERATION * dt
  return clamp(rate, chassis.angvel[3] - most, chassis.angvel[3] + most)
end

return balance
