-- A game mode for any number of players: land the most tricks before time runs out.
--
-- Every player runs this file. They share only what they publish, and only its latest value, so it
-- is state and not messages: the host publishes "match", and each player their own "score".

local COUNTDOWN_SECONDS = 3
local JUDGING_SECONDS = 1 -- lets the last scores reach the host
local SPACING = 1.5 -- metres between players on the starting line

-- The host ------------------------------------------------------------------------------------

local hosted -- the match, while we are its host
local rounds = 0
local deadline = 0

local function enter_phase(phase, seconds)
  hosted.phase = phase
  deadline = sdk.time.elapsed + seconds
end

local function start_match()
  local player = sdk.player.read()
  rounds = rounds + 1
  hosted = {
    round = sdk.net.info().local_id .. "-" .. rounds, -- differs from any other host's rounds
    position = player.position,
    heading = player.heading,
    clean_only = sdk.settings.clean_only,
  }
  enter_phase("countdown", COUNTDOWN_SECONDS)
end

local function points_of(peer, match)
  local score = sdk.net.read(peer, "score")
  return score and score.round == match.round and score.points or 0
end

-- A player can be in the session before their skater has arrived.
local function name_of(peer)
  local skater = sdk.player.skater(peer)
  return skater and skater.name or "Player"
end

local function verdict(match)
  local best, winner = 0, nil
  for _, peer in ipairs(sdk.net.players()) do
    local points = points_of(peer, match)
    if points > best then
      best, winner = points, peer
    elseif points == best then
      winner = nil
    end
  end
  return winner and name_of(winner) .. " wins" or "No winner"
end

local function referee()
  if sdk.time.elapsed >= deadline then
    if hosted.phase == "countdown" then
      enter_phase("playing", sdk.settings.round_seconds)
    elseif hosted.phase == "playing" then
      enter_phase("judging", JUDGING_SECONDS)
    elseif hosted.phase == "judging" then
      hosted.phase, hosted.verdict = "over", verdict(hosted)
    end
  end
  -- Players' clocks differ, so they are told the time that is left and not the deadline.
  hosted.seconds = math.max(0, math.ceil(deadline - sdk.time.elapsed))
end

-- Every player --------------------------------------------------------------------------------

local score -- our own, in the round that we have joined
local last_landing = 0

local function current_match()
  local net = sdk.net.info()
  if net.is_host then
    return hosted
  end
  return sdk.net.read(net.host_id, "match")
end

local function go_to_start(match)
  local left = 0
  for index, peer in ipairs(sdk.net.players()) do
    if peer == sdk.net.info().local_id then
      left = (index - 1) * SPACING
    end
  end
  local at, heading = match.position, match.heading
  sdk.player.teleport({
    position = { at[1] + left * math.cos(heading), at[2], at[3] - left * math.sin(heading) },
    heading = heading,
    velocity = { 0, 0, 0 },
  })
end

local function compete(match)
  local player = sdk.player.read()
  if not match then
    score = nil
  elseif not score or score.round ~= match.round then
    score = { round = match.round, points = 0 }
    if match.phase == "countdown" then -- those who come later play from where they are
      go_to_start(match)
    end
  elseif match.phase == "playing" and player.landing_seq > last_landing then
    if player.landed_clean or not match.clean_only then
      score.points = score.points + 1
    end
  end
  last_landing = player.landing_seq
end

-- The screen ----------------------------------------------------------------------------------

local STATUS = {
  countdown = "Get ready: %d",
  playing = "Land tricks! %d s left",
  judging = "Time is up",
}
local menu_state -- what the menu that the game has was made for

local function draw(match)
  local status, board = "Pause > Gamemodes > Trick race", {}
  if match then
    status = match.verdict or STATUS[match.phase]:format(match.seconds)
    for index, peer in ipairs(sdk.net.players()) do
      board[index] = name_of(peer) .. ": " .. points_of(peer, match)
    end
  end
  sdk.ui.text("headline", status)
  sdk.ui.text("scores", table.concat(board, "   ")) -- empty text removes the row
end

local function update_menu(match)
  local is_host = sdk.net.info().is_host
  local running = match ~= nil and match.phase ~= "over"
  local state = tostring(is_host) .. tostring(running)
  if state ~= menu_state then
    menu_state = state
    local hint = is_host and "" or "Only the host can do this."
    sdk.ui.menu("race", {
      title = "Trick race",
      section = "Gamemodes",
      items = {
        { id = "start", label = "Start", description = hint, enabled = is_host and not running },
        { id = "stop", label = "Stop", description = hint, enabled = is_host and running },
      },
    })
  end
end

-- Callbacks -----------------------------------------------------------------------------------

local function on_fixed_update()
  if hosted then
    referee()
  end
  compete(current_match())
end

-- This also runs in a pause, which is when the menu is open. Unlike on_load, its commands still
-- count after a reload.
local function on_ui_update()
  if not sdk.net.info().is_host then
    hosted = nil -- a match ends with its host
  end
  sdk.net.publish("match", hosted) -- nil takes it back
  sdk.net.publish("score", score)
  local match = current_match()
  draw(match)
  update_menu(match)
end

local function on_event(event)
  if event.name == "world_changed" then
    hosted, score, menu_state = nil, nil, nil -- the new map has wiped the menu too
  elseif event.name == "menu_action" and event.item == "start" then
    start_match()
    referee()
  elseif event.name == "menu_action" and event.item == "stop" then
    hosted = nil
  end
end

return { on_fixed_update = on_fixed_update, on_ui_update = on_ui_update, on_event = on_event }
