-- The mod that a trial runs: one car of skatemod.vehicle, whose controls arrive as actions.

local setup = require("setup.json")
local car = require("skatemod.vehicle").new("car", setup.definition)
local published, is_recorded

car:spawn(setup.position, setup.heading)
car.refused:connect(error)

local function on_load()
  sdk.player.suspend(true) -- or the car would hit the skater
end

local function on_fixed_update(event)
  local controls = {}
  for name, action in pairs(setup.actions) do
    controls[name] = sdk.input.action(action)
  end
  controls.handbrake = controls.handbrake > 0
  car:update(event.dt, controls)

  local wheels = ""
  for index, wheel in ipairs(car.wheels) do
    if is_recorded then
      sdk.net.publish("pose" .. index, { wheel.length, wheel.steering, wheel.spin })
    end
    wheels = wheels .. (wheel.slipping and "s" or wheel.on_ground and "g" or "-")
  end
  if wheels ~= published then
    published = wheels
    sdk.net.publish("wheels", wheels)
  end
end

local function on_event(event)
  is_recorded = is_recorded or event.name == "record"
end

return { on_load = on_load, on_fixed_update = on_fixed_update, on_event = on_event }
