-- The boat's body, its motor and its helm.

local maths = require("skatemod.math")

local vec, quat = maths.vec, maths.quat
local MASS = 260 -- kg
local HULL = { 0.7, 0.25, 1.6 } -- half its width, height and length
local PROPELLER = { 0, -0.2, -1.6 }
local THRUST, REVERSE_SHARE, HELM_ANGLE = 1300, 0.5, 0.35 -- newtons, of that, radians
local SEAT = { 0, 0.1, -0.5 }
local DROP = 0.8 -- metres above the water

local boat = { key = "boat" }

---@param water skatemod.Water
---@return skatemod.Floater
function boat.launch(water, spot, heading)
  sdk.physics.spawn(boat.key, {
    shape = { type = "box", half_extents = HULL },
    body_type = "dynamic",
    mass = MASS,
    center_of_mass = { 0, -0.15, 0 },
    position = vec.add(spot, { 0, DROP, 0 }),
    heading = heading,
    friction = 0.3,
    linear_damping = 0, -- the water does the damping
  })
  sdk.graphics.mesh(boat.key, { path = "boat.glb", body = boat.key })
  -- Little drag along the hull and much across it: that is the keel.
  return water:float(boat.key, {
    half_extents = HULL,
    linear_drag = { 4, 5, 0.6 },
    angular_drag = { 5, 2.5, 5 },
  })
end

---An outboard motor: steering turns the propeller, which pushes only while the boat is in water.
---@param floater skatemod.Floater
function boat.drive(floater, body, controls)
  local throttle = controls.throttle * (controls.throttle < 0 and REVERSE_SHARE or 1)
  if floater.submerged > 0 and throttle ~= 0 then
    local direction = quat.rotate(body.rotation, vec.from_heading(-controls.steering * HELM_ANGLE))
    local propeller = vec.add(body.position, quat.rotate(body.rotation, PROPELLER))
    floater:push(vec.scale(direction, throttle * THRUST * sdk.settings.power / 100), propeller)
  end
end

function boat.is_boarded()
  local attach = sdk.snapshot.attach
  return attach ~= nil and attach.owner == sdk.mod_id
end

---Another mod may hold the player or the camera, and a request that fails does not stop this one.
function boat.board()
  sdk.commands.request("board", { kind = "player_attach", body = boat.key, offset = SEAT })
end

function boat.follow_with_camera()
  local rig = { kind = "camera_rig", body = boat.key, options = { distance = 7 } }
  sdk.commands.request("camera", rig)
end

return boat
