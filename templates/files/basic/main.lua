-- Shows your speed and counts the tricks that you land. A mod is this one file: it returns the
-- callbacks that the game should call, and acts through the global `sdk`.

local TITLE = "Trick counter"
local PER_METRE_PER_SECOND = { ["km/h"] = 3.6, mph = 2.23694 }

local landed = 0
local last_landing -- the game's own count of landings when we last looked
local has_menu = false
local was_down = false

local function start_over()
  landed = 0
  sdk.log("Starting over")
end

local function count_landings(player)
  -- The game sends no event for a landing, and its count does not start with this mod.
  if last_landing and player.landing_seq > last_landing then
    landed = landed + 1
    sdk.log("Landed " .. player.landed_trick)
  end
  last_landing = player.landing_seq
end

local function draw(player)
  local units = sdk.settings.units
  -- A number setting can be a fraction, which "%d" would refuse.
  local goal = math.ceil(sdk.settings.goal)
  local verdict = landed >= goal and ". Goal reached!" or ""
  sdk.ui.text("speed", string.format("%.0f %s", player.speed * PER_METRE_PER_SECOND[units], units))
  sdk.ui.text("tricks", string.format("%d of %d tricks%s", landed, goal, verdict))
end

-- Called 60 times a second, except in a pause or a replay.
local function on_fixed_update()
  local player = sdk.player.read()
  local down = sdk.input.down("F9") -- true for as long as the key is held
  if down and not was_down then
    start_over()
  end
  was_down = down
  count_landings(player)
  draw(player)
end

-- Called on every frame, in a pause too. The menu is made here and not in on_load, because the game
-- drops on_load's commands when a mod is reloaded or switched on.
local function on_ui_update()
  if not has_menu then
    has_menu = true
    sdk.ui.menu("main", { title = TITLE, items = { { id = "reset", label = "Start over" } } })
  end
end

local function on_event(event)
  if event.name == "world_changed" then
    has_menu = false -- a new map wipes all that a mod made, but keeps its variables
  elseif event.name == "menu_action" and event.item == "reset" then
    start_over()
  end
end

return { on_fixed_update = on_fixed_update, on_ui_update = on_ui_update, on_event = on_event }
