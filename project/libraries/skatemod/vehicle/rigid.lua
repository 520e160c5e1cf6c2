-- Impulses on a chassis, worked out in its own frame, where its inertia is diagonal.

local maths = require("skatemod.math")

local quat = maths.quat
local rotate, unpack = quat.rotate, table.unpack

local rigid = {}

---A body's velocities in its own frame, and how readily they change.
function rigid.chassis_of(car, body)
  local x, y, z = unpack(car.inertia_half_extents)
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
---
---A car makes twelve in each tick, so it is one flat list: the direction, its moment, the turn that
---a unit of impulse gives, three numbers each, and then the speed that this gives the point.
function rigid.axis_at(chassis, x, y, z, dx, dy, dz)
  local yield = chassis.per_inertia
  local mx, my, mz = y * dz - z * dy, z * dx - x * dz, x * dy - y * dx
  local tx, ty, tz = mx * yield[1], my * yield[2], mz * yield[3]
  return { dx, dy, dz, mx, my, mz, tx, ty, tz, chassis.per_mass + (mx * tx + my * ty + mz * tz) }
end

---As `axis_at`, from two vectors.
function rigid.axis_of(chassis, arm, direction)
  return rigid.axis_at(chassis, arm[1], arm[2], arm[3], unpack(direction))
end

---The change of angular velocity that a unit of impulse along the axis gives.
function rigid.turn(axis)
  return { unpack(axis, 7, 9) }
end

---The speed that a unit of impulse along the axis gives its point.
function rigid.per_mass(axis)
  return axis[10]
end

---The speed of the axis's point, along its direction.
function rigid.speed_along(chassis, axis)
  local v, w = chassis.linvel, chassis.angvel
  local dx, dy, dz, mx, my, mz = unpack(axis, 1, 6)
  return v[1] * dx + v[2] * dy + v[3] * dz + w[1] * mx + w[2] * my + w[3] * mz
end

---Changes the velocities by an impulse along the axis.
function rigid.push(chassis, axis, impulse)
  local v, w, dv = chassis.linvel, chassis.angvel, impulse * chassis.per_mass
  local dx, dy, dz, _, _, _, tx, ty, tz = unpack(axis)
  v[1], v[2], v[3] = v[1] + dx * dv, v[2] + dy * dv, v[3] + dz * dv
  w[1], w[2], w[3] = w[1] + tx * impulse, w[2] + ty * impulse, w[3] + tz * impulse
end

return rigid
