-- The budget probe. The game prints what a callback has used only if that is over 720 of its 800
-- units, so two callbacks each fill up to about 760, once: one with plain Lua, one with sdk calls.

local done = {}

local function once(name, work)
  return function()
    if not done[name] then
      done[name] = true
      work()
    end
  end
end

local function spin(turns)
  local sum = 0
  for turn = 1, turns do sum = sum + turn end
  return sum
end

local function use_sdk()
  for _ = 1, 100 do sdk.ui.text("probe", "") end
  for _ = 1, 1000 do
    sdk.player.read()
    sdk.input.down("KeyW")
  end
  spin(365000)
end

return {
  on_fixed_update = once("lua", function() spin(380000) end),
  on_update = once("sdk", use_sdk),
}
