-- The mod that a trial runs: one car of skatemod.vehicle, whose controls arrive as actions.

local report = require("report")
local car = require("skatemod.vehicle").new("car", require("car.json"))

car:spawn(report.start())
car.refused:connect(error)

local function on_load()
  sdk.player.suspend(true) -- or the car would hit the skater
end

local function on_fixed_update(event)
  car:update(event.dt, report.controls())
  report.wheels(car.wheels)
end

return { on_load = on_load, on_fixed_update = on_fixed_update }
