-- The keys and the pad.

local clamp = require("skatemod.math").clamp

local PAD_Y, PAD_RIGHT_STICK, DEAD_ZONE = 0x8000, 0x80, 0.15

local held = {}

local function axis(more, less)
  return (sdk.input.down(more) and 1 or 0) - (sdk.input.down(less) and 1 or 0)
end

---Call it once in every tick. The game reports what is held; `launch`, `interact` and `drain` are
---true only in the tick in which their button goes down.
return function()
  local pad, before = sdk.input.pad(), held
  local stick = math.abs(pad.left[1]) > DEAD_ZONE and pad.left[1] or 0
  held = {
    launch = sdk.input.down("F10"),
    interact = sdk.input.down("KeyE") or pad.buttons & PAD_Y ~= 0,
    drain = sdk.input.down("KeyR") or pad.buttons & PAD_RIGHT_STICK ~= 0,
  }
  return {
    launch = held.launch and not before.launch,
    interact = held.interact and not before.interact,
    drain = held.drain and not before.drain,
    throttle = clamp(axis("KeyW", "KeyS") + pad.triggers[2] - pad.triggers[1], -1, 1),
    steering = clamp(axis("KeyA", "KeyD") - stick, -1, 1),
  }
end
