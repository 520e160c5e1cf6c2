-- Calls a random trick on a canvas. It counts when landed cleanly and ridden away from for 2 s.
-- Like a real game mode, it reads its own state and skater back through the network's tables.
local TRICKS = { "Kickflip", "Heelflip", "Melon", "Ollie", "Method" }
local call, safe_at
local points = 0

local function judge(me)
  local skater, before = sdk.player.skater(me), sdk.net.read(me, "counters")
  if before and skater.bail_seq > before.bails then
    safe_at = nil
  elseif before and skater.landing_seq > before.landings then
    safe_at = skater.landed_clean and skater.landed_trick == call and sdk.time.elapsed + 2 or nil
  elseif safe_at and sdk.time.elapsed >= safe_at then
    points, call, safe_at = points + 1, nil, nil
  end
  sdk.net.publish("counters", { landings = skater.landing_seq, bails = skater.bail_seq })
end

return {
  on_fixed_update = function()
    judge(sdk.net.info().local_id)
    call = call or TRICKS[math.random(#TRICKS)]
    sdk.ui.canvas("card", { items = { { key = "call", text = call } } })
    sdk.ui.text("points", tostring(points))
  end,
}
