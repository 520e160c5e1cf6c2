-- The game reports what is held. This tells what has just gone down.

local PAD_Y, PAD_RIGHT_STICK = 0x8000, 0x80

local buttons = {}
local held = {}

---Call it once in every tick: a button that is skipped would count as a new press later.
function buttons.pressed()
  local pad = sdk.input.pad().buttons
  local before = held
  held = {
    summon = sdk.input.down("F10"),
    interact = sdk.input.down("KeyE") or pad & PAD_Y ~= 0,
    reset = sdk.input.down("KeyR") or pad & PAD_RIGHT_STICK ~= 0,
  }
  local fresh = {}
  for name, down in pairs(held) do
    fresh[name] = down and not before[name]
  end
  return fresh
end

return buttons
