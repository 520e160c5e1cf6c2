-- Players take turns: the first sets a trick and the others copy it. A turn begins only when every
-- player's copy of the mod has confirmed it, and those who wait are frozen and watch.
local state, confirmed, baseline, give_up_at

local function begin_turn(index)
  state.turn, state.live = index, false
  baseline, give_up_at = nil, sdk.time.elapsed + 5
end

local function referee()
  local players = sdk.net.players()
  local active = players[state.turn]
  if not state.live then
    state.live = true
    for _, peer in ipairs(players) do
      state.live = state.live and sdk.net.read(peer, "ready") == state.turn
    end
    if not state.live and sdk.time.elapsed > give_up_at then
      state.turn, state.result = 0, "no answer"
    end
    return
  end
  local skater = sdk.player.skater(active)
  baseline = baseline or { landings = skater.landing_seq, bails = skater.bail_seq }
  local bailed = skater.bail_seq > baseline.bails
  if bailed or skater.landing_seq > baseline.landings then
    state.trick = state.trick or skater.landed_trick
    local missed = bailed or skater.landed_trick ~= state.trick
    state.result = state.result .. (missed and "S" or "-")
    begin_turn(state.turn < #players and state.turn + 1 or 0)
  end
end

local function follow(shared)
  local net = sdk.net.info()
  local active = net.players[shared.turn]
  if confirmed ~= shared.turn then
    confirmed = shared.turn
    local waiting = active ~= nil and active ~= net.local_id
    sdk.player.suspend(waiting)
    sdk.camera.watch(waiting and active or nil)
    sdk.net.publish("ready", confirmed)
  end
  sdk.ui.text("turn", shared.live and active or "")
  sdk.ui.text("result", shared.result)
end

return {
  on_load = function()
    sdk.ui.menu("game", { title = "Copycat", items = { { id = "start", label = "Start" } } })
  end,
  on_event = function()
    state = { result = "" }
    begin_turn(1)
  end,
  on_fixed_update = function()
    if state and state.turn > 0 then
      referee()
    end
    sdk.net.publish("state", state)
    local shared = sdk.net.read(sdk.net.info().host_id, "state")
    if shared then
      follow(shared)
    end
  end,
}
