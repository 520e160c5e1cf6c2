-- Impulses on a chassis, worked out in its own frame, where its inertia is diagonal.

local maths = require("skatemod.math")

local quat = maths.quat
local dot, cross, rotate = maths.vec.dot, maths.vec.cross, quat.rotate

local rigid = {}

---A body's velocities in its own frame, and how readily they change.
function rigid.chassis_of(car, body)
  local x, y, z = table.unpack(car.inertia_half_extents)
  local inverse, per_mass = quat.inverse(body.rotation), 1 / car.mass
  return {
    inverse = inverse,
    per_mass = per_mass,
    per_inertia = {
      3 * per_mass / (y * y + z * z),
      3 * per_mass / (x * x + z * z),
      3 * per_mass / (x * x + y * y),
    },
    linvel = rotate(inverse, body.linvel),
    angvel = rotate(inverse, body.angvel),
  }
end

---One direction at one point, along which a wheel can push the chassis.
function rigid.axis_of(chassis, arm, direction)
  local moment, yield = cross(arm, direction), chassis.per_inertia
  local turn = { moment[1] * yield[1], moment[2] * yield[2], moment[3] * yield[3] }
  return {
    direction = direction,
    moment = moment,
    turn = turn,
    per_mass = chassis.per_mass + dot(moment, turn),
    impulse = 0,
  }
end

---The speed of the axis's point, along its direction.
function rigid.speed_along(chassis, axis)
  local v, w, d, m = chassis.linvel, chassis.angvel, axis.direction, axis.moment
  return v[1] * d[1] + v[2] * d[2] + v[3] * d[3] + w[1] * m[1] + w[2] * m[2] + w[3] * m[3]
end

---Changes the velocities as if `impulse` had been applied along the axis, in place of the last.
function rigid.set_impulse(chassis, axis, impulse)
  local change = impulse - axis.impulse
  local v, w, d, turn, dv = chassis.linvel, chassis.angvel, axis.direction, axis.turn,
    change * chassis.per_mass
  v[1], v[2], v[3] = v[1] + d[1] * dv, v[2] + d[2] * dv, v[3] + d[3] * dv
  w[1], w[2], w[3] = w[1] + turn[1] * change, w[2] + turn[2] * change, w[3] + turn[3] * change
  axis.impulse = impulse
end

return rigid
