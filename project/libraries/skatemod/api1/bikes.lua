-- The handling of the build `api1-bikes`. A vehicle with `bike.enabled` gets the two-wheeler of
-- skatemod.vehicle in place of the game's, whose numbers it ignores.

local handling = require("skatemod.vehicle.handling")
local maths = require("skatemod.math")
local tyres = require("skatemod.api1.tyres")

local function cast(origin, direction, reach)
  return sdk.physics.raycast(origin, direction, { max_distance = reach, filter = "ground" })
end

return function(car, dt)
  if not (car.data.bike and car.data.bike.enabled) then
    return tyres(car, dt)
  end
  local body = car.body
  local force, torque = handling.step(car.numbers, car.wheels, body, car.controls, cast, dt)
  sdk.physics.force(car.key, force)
  sdk.physics.torque(car.key, torque)
  car.speed = maths.vec.dot(body.linvel, maths.quat.rotate(body.rotation, { 0, 0, 1 }))
end
