-- A park builder. Each player spawns the bodies of their own pieces, and the game copies those to
-- the others. Each also publishes a layout, from which everyone draws everyone's pieces.
--
-- Nothing is set up in on_load, because the game drops that callback's commands on a reload.

local draw = require("drawing")
local layout = require("layout")
local shapes = require("shapes")

local MAX_PIECES = 8
local LOOK_FROM_ABOVE, LOOK_DOWN = 2, 12 -- metres; from any higher, the ray finds roofs

local pieces = {} -- this player's
local wanted = {} -- shapes chosen in the menu; rays find the ground only in on_fixed_update
local drawn = {} -- the layout on show, by player
local status ---@type string?
local problem ---@type string?

local function place(shape)
  local player = sdk.player.read()
  local at, heading, distance = player.position, player.heading, sdk.settings.distance
  local x, z = at[1] + distance * math.sin(heading), at[3] + distance * math.cos(heading)
  local options = { filter = "ground", max_distance = LOOK_DOWN }
  local hit = sdk.physics.raycast({ x, at[2] + LOOK_FROM_ABOVE, z }, { 0, -1, 0 }, options)
  problem = not hit and "There is no ground ahead." or nil
  if hit and #pieces < MAX_PIECES then
    pieces[#pieces + 1] = { shape = shape, position = hit.point, heading = heading }
    sdk.physics.spawn("piece" .. #pieces, {
      body_type = "static",
      shape = { type = "compound", hulls = shapes[shape].hulls },
      position = hit.point,
      heading = heading,
      friction = 1,
    })
  end
end

local function keep_only(count)
  for index = #pieces, math.max(count, 0) + 1, -1 do
    sdk.physics.remove("piece" .. index)
    pieces[index] = nil
  end
end

-- One player's pieces at a time, to stay well inside a callback's budget.
local function draw_a_change()
  local layouts = {}
  for _, player in ipairs(sdk.net.players()) do
    local text = sdk.net.read(player, "layout")
    layouts[player] = type(text) == "string" and text or ""
    if layouts[player] ~= (drawn[player] or "") then
      drawn[player] = layouts[player]
      return draw("park" .. player, layout.decode(layouts[player]))
    end
  end
  for player in pairs(drawn) do
    if not layouts[player] then -- they have left
      drawn[player] = nil
      draw("park" .. player, {})
    end
  end
end

local function show_menu()
  local items = {}
  for index, shape in ipairs(shapes) do
    items[index] = { id = shape.id, label = shape.label, enabled = #pieces < MAX_PIECES }
  end
  table.insert(items, { id = "undo", label = "Remove my last piece", enabled = #pieces > 0 })
  table.insert(items, { id = "clear", label = "Remove all my pieces", enabled = #pieces > 0 })
  sdk.ui.menu("builder", { title = "Park builder", items = items })
end

local function on_fixed_update()
  if wanted[1] then
    place(table.remove(wanted, 1))
  end
  draw_a_change()
end

-- This also runs in a pause, which is when the menu is open.
local function on_ui_update()
  local text = layout.encode(pieces)
  local now = problem or string.format("Park builder: %d of %d pieces", #pieces, MAX_PIECES)
  if status ~= now .. text then
    status = now .. text
    sdk.net.publish("layout", text)
    sdk.ui.text("status", now)
    show_menu()
  end
end

local function on_event(event)
  if event.name == "world_changed" then -- the new map has wiped the bodies, the meshes and the menu
    pieces, wanted, drawn, status, problem = {}, {}, {}, nil, nil
  elseif event.name == "menu_action" then
    problem = nil
    for index, shape in ipairs(shapes) do
      if event.item == shape.id then
        table.insert(wanted, index)
      end
    end
    if event.item == "undo" or event.item == "clear" then
      keep_only(event.item == "undo" and #pieces - 1 or 0)
    end
  end
end

return { on_fixed_update = on_fixed_update, on_ui_update = on_ui_update, on_event = on_event }
