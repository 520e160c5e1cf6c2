local check = require("skatemod.internal.check")
local clamp = require("skatemod.math").clamp

local DEAD_ZONE = 0.15
local PAD_A, PAD_B = 0x1000, 0x2000

---@class skatemod.Controls
---@field throttle? number -1..1
---@field steering? number -1..1, positive to the left
---@field brake? number 0..1
---@field handbrake? boolean

local controls = {}

local function one_if(held)
  return held and 1 or 0
end

---W, S and the triggers drive; A, D and the left stick steer; Space and pad A brake; Left Shift
---and pad B are the handbrake.
---@return skatemod.Controls
function controls.read()
  local pad = sdk.input.pad()
  local stick = math.abs(pad.left[1]) > DEAD_ZONE and pad.left[1] or 0
  local pedal = one_if(sdk.input.down("KeyW")) - one_if(sdk.input.down("KeyS"))
  local wheel = one_if(sdk.input.down("KeyA")) - one_if(sdk.input.down("KeyD"))
  return {
    throttle = clamp(pedal + pad.triggers[2] - pad.triggers[1], -1, 1),
    steering = clamp(wheel - stick, -1, 1),
    brake = one_if(sdk.input.down("Space") or pad.buttons & PAD_A ~= 0),
    handbrake = sdk.input.down("ShiftLeft") or pad.buttons & PAD_B ~= 0,
  }
end

local function within(value, low)
  return check.is_number(value) and clamp(value, low, 1) or 0
end

---Fills in and clamps controls, which may be another player's. nil means the parking brake.
function controls.complete(given)
  given = given or { brake = 1 }
  return {
    throttle = within(given.throttle, -1),
    steering = within(given.steering, -1),
    brake = within(given.brake, 0),
    handbrake = given.handbrake == true,
  }
end

return controls
