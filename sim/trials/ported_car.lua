-- The API 1 mod that a trial runs for a ported vehicle, whose controls arrive as actions.

local report = require("report")

local function on_load()
  _G.sdk.player.suspend(true) -- or the car would hit the skater
  sdk.vehicle.spawn("car", "car.json", report.start())
end

local function on_fixed_update()
  sdk.vehicle.control("car", report.controls())
  report.wheels(require("skatemod.api1").wheels("car"))
end

return { on_load = on_load, on_fixed_update = on_fixed_update }
