-- A motor boat. lake.lua says where the water is, skatemod.buoyancy floats the boat on it, and
-- this file connects both to the player.
--
-- Nothing is set up in on_load, because the game drops that callback's commands on a reload.

local actions = require("skatemod.actions")
local boat = require("boat")
local buoyancy = require("skatemod.buoyancy")
local hud = require("hud")
local lake = require("lake")
local read_controls = require("controls")
local vec = require("skatemod.math").vec

local NAME = "@@name@@"
local REACH = 14 -- metres: far enough to get in from the bank

local water = buoyancy.water(lake.surface)
local floater ---@type skatemod.Floater?
local was_boarded = false

water.splash:connect(require("ripple"))

local function launch()
  local player = sdk.player.read()
  floater = boat.launch(water, lake.fill(player.position, player.heading), player.heading)
end

-- Removing the boat under its driver sends them back to where they got in.
local function put_away()
  if floater then
    floater:remove()
    floater = nil
  end
  lake.drain()
end

local function can_board(body)
  local distance = vec.distance(sdk.player.read().position, body.position)
  return distance < REACH and not sdk.player.detaching()
end

local function draw_hud(body, boarded)
  if boarded then
    hud.show("help", "W/S motor, A/D steer, E get out, R put it away")
  elseif body then
    hud.show("help", NAME .. ": E to get in, F10 to bring it here, R to put it away")
  else
    hud.show("help", NAME .. ": F10 to launch")
  end
  hud.show("speed", boarded and string.format("%.0f km/h", body.speed * 3.6) or nil)
  hud.show("warning", boarded and sdk.player.detach_error() and "Too deep to get out here" or nil)
end

local function on_fixed_update(event)
  local controls, body = read_controls(), floater and sdk.physics.read(boat.key)
  local boarded = body ~= nil and boat.is_boarded()
  if controls.drain or controls.launch and boarded then
    put_away()
  elseif controls.launch then
    launch()
  elseif floater and boarded then
    boat.drive(floater, body, controls)
    if controls.interact then
      sdk.player.detach()
    elseif not was_boarded then
      boat.follow_with_camera()
    end
  elseif controls.interact and body and can_board(body) then
    boat.board()
  end
  was_boarded = boarded
  lake.update(event.dt, body and body.position)
  water:update(event.dt)
  draw_hud(body, boarded)
end

local function on_update(event)
  actions.update(event.dt)
end

local function on_event(event)
  actions.on_event(event)
  if event.name == "world_changed" then
    floater = nil
    lake.forget()
    hud.forget()
  end
end

return { on_fixed_update = on_fixed_update, on_update = on_update, on_event = on_event }
