-- A drivable @@template@@. Its shape and handling are in vehicle.json, and skatemod.vehicle makes it
-- drive. This file connects it to the player: the keys, the settings and the HUD.
--
-- on_load sends no command, because the game drops those on a reload.

local buttons = require("buttons")
local hud = require("hud")
local vehicle = require("skatemod.vehicle")

local NAME = "@@name@@"
local WARNING_SECONDS = 2

local car = vehicle.new("@@template@@", require("vehicle.json"), { sound = "engine.wav" })

-- Settings are percentages of the numbers in vehicle.json, so that the file stays the one place
-- where handling is set.
local function apply_settings()
  local settings = sdk.settings
  car:tune({
    engine_force = settings.power / 100,
    max_speed = settings.top_speed / 100,
    brake_impulse = settings.brakes / 100,
    steering_angle = settings.steering / 100,
    tire_grip = settings.grip / 100,
    engine_volume = settings.engine_volume / 100,
  })
end

local warning

car.refused:connect(function(reason)
  warning = reason
  sdk.time.after("warning", WARNING_SECONDS, function()
    warning = nil
  end)
end)

local function draw_hud()
  local driven = car:driven()
  if driven then
    hud.show("help", "W/S drive, A/D steer, Space brake, Shift handbrake, R reset, E get out")
  elseif car.phase == "absent" then
    hud.show("help", NAME .. ": F10 to spawn")
  else
    hud.show("help", NAME .. ": E to get in, F10 to bring it here")
  end
  hud.show("speed", driven and string.format("%.0f km/h", math.abs(driven.speed) * 3.6))
  hud.show("warning", warning)
end

local function on_fixed_update(event)
  local pressed, driven = buttons.pressed(), car:driven()
  local in_own_car = driven and driven.owner == sdk.net.info().local_id
  if pressed.summon and in_own_car then
    car:remove() -- sends the driver back to where they got in: the way out of a pit
  elseif pressed.summon and not driven then
    car:spawn()
  elseif pressed.reset and in_own_car then
    car:reset()
  elseif pressed.interact and driven then
    car:exit()
  elseif pressed.interact then
    car:enter()
  end
  car:update(event.dt, driven and vehicle.input())
  draw_hud()
end

local function on_event(event)
  if event.name == "world_changed" then
    hud.forget()
  end
end

return {
  on_load = apply_settings,
  on_settings = apply_settings,
  on_fixed_update = on_fixed_update,
  on_event = on_event,
}
