-- Vectors and quaternions as plain lists, the form that `sdk` takes and gives.
-- No function changes its arguments.

---@alias skatemod.Vec number[] x, y, z
---@alias skatemod.Quat number[] x, y, z, w

local sqrt, sin, cos = math.sqrt, math.sin, math.cos
local TINY = 1e-9

local vec, quat = {}, {}
local M = { vec = vec, quat = quat }

---@param value number
---@param low number
---@param high number
---@return number
function M.clamp(value, low, high)
  return value < low and low or value > high and high or value
end

---Linear interpolation: exactly `a` at 0 and `b` at 1. It extrapolates outside 0..1.
---@param a number
---@param b number
---@param t number
---@return number
function M.lerp(a, b, t)
  return a * (1 - t) + b * t
end

---@param a skatemod.Vec
---@param b skatemod.Vec
---@return skatemod.Vec
function vec.add(a, b)
  return { a[1] + b[1], a[2] + b[2], a[3] + b[3] }
end

---@param a skatemod.Vec
---@param b skatemod.Vec
---@return skatemod.Vec
function vec.sub(a, b)
  return { a[1] - b[1], a[2] - b[2], a[3] - b[3] }
end

---@param v skatemod.Vec
---@param factor number
---@return skatemod.Vec
function vec.scale(v, factor)
  return { v[1] * factor, v[2] * factor, v[3] * factor }
end

---`a + b * factor`.
---@param a skatemod.Vec
---@param b skatemod.Vec
---@param factor number
---@return skatemod.Vec
function vec.add_scaled(a, b, factor)
  return { a[1] + b[1] * factor, a[2] + b[2] * factor, a[3] + b[3] * factor }
end

---@param a skatemod.Vec
---@param b skatemod.Vec
---@return number
function vec.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

---@param a skatemod.Vec
---@param b skatemod.Vec
---@return skatemod.Vec
function vec.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

---@param v skatemod.Vec
---@return number
function vec.length(v)
  return sqrt(v[1] * v[1] + v[2] * v[2] + v[3] * v[3])
end

---@param a skatemod.Vec
---@param b skatemod.Vec
---@return number
function vec.distance(a, b)
  return vec.length(vec.sub(a, b))
end

---The vector with length 1. A zero vector stays zero: NaN in a command would stop the mod.
---@param v skatemod.Vec
---@return skatemod.Vec
function vec.normalize(v)
  local length = vec.length(v)
  return vec.scale(v, length > TINY and 1 / length or 0)
end

---@param a skatemod.Vec
---@param b skatemod.Vec
---@param t number
---@return skatemod.Vec
function vec.lerp(a, b, t)
  local s = 1 - t
  return { a[1] * s + b[1] * t, a[2] * s + b[2] * t, a[3] * s + b[3] * t }
end

---The horizontal direction that a heading faces. Heading 0 is +Z.
---@param heading number radians
---@return skatemod.Vec
function vec.from_heading(heading)
  return { sin(heading), 0, cos(heading) }
end

---@return skatemod.Quat
function quat.identity()
  return { 0, 0, 0, 1 }
end

---The quaternion with length 1. All zeros give the identity.
---@param q skatemod.Quat
---@return skatemod.Quat
function quat.normalize(q)
  local length = sqrt(q[1] * q[1] + q[2] * q[2] + q[3] * q[3] + q[4] * q[4])
  if length < TINY then
    return quat.identity()
  end
  return { q[1] / length, q[2] / length, q[3] / length, q[4] / length }
end

---@param axis skatemod.Vec of any length
---@param angle number radians, by the right-hand rule
---@return skatemod.Quat
function quat.from_axis_angle(axis, angle)
  local v = vec.scale(vec.normalize(axis), sin(angle / 2))
  return quat.normalize({ v[1], v[2], v[3], cos(angle / 2) })
end

---@param heading number radians about +Y
---@return skatemod.Quat
function quat.from_heading(heading)
  return { 0, sin(heading / 2), 0, cos(heading / 2) }
end

---The rotation that is `b` first and then `a`.
---@param a skatemod.Quat
---@param b skatemod.Quat
---@return skatemod.Quat
function quat.multiply(a, b)
  local ax, ay, az, aw = a[1], a[2], a[3], a[4]
  local bx, by, bz, bw = b[1], b[2], b[3], b[4]
  return {
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  }
end

---@param q skatemod.Quat of length 1
---@return skatemod.Quat
function quat.inverse(q)
  return { -q[1], -q[2], -q[3], q[4] }
end

---As `rotate`, with the vector as three numbers. It makes no table, which suits a hot loop.
---@param q skatemod.Quat of length 1
---@param vx number
---@param vy number
---@param vz number
---@return number x, number y, number z
local function rotate_xyz(q, vx, vy, vz)
  local x, y, z, w = q[1], q[2], q[3], q[4]
  local tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
  return vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx
end
quat.rotate_xyz = rotate_xyz

---@param q skatemod.Quat of length 1
---@param v skatemod.Vec
---@return skatemod.Vec
function quat.rotate(q, v)
  local x, y, z = rotate_xyz(q, v[1], v[2], v[3])
  return { x, y, z }
end

---The heading of the rotated +Z axis, in -pi..pi.
---@param q skatemod.Quat
---@return number
function quat.heading(q)
  local x, _, z = rotate_xyz(q, 0, 0, 1)
  return math.atan(x, z)
end

---The rotation that points +Z along `direction`, with no roll.
---@param direction skatemod.Vec
---@return skatemod.Quat
function quat.look(direction)
  local x, y, z = direction[1], direction[2], direction[3]
  local pitch = quat.from_axis_angle({ -1, 0, 0 }, math.atan(y, sqrt(x * x + z * z)))
  return quat.multiply(quat.from_heading(math.atan(x, z)), pitch)
end

---The shortest turn from `a` to `b`: its axis, in `a`'s frame, and its angle.
local function turn_between(a, b)
  local turn = quat.multiply(quat.inverse(a), b)
  local axis = vec.scale(turn, turn[4] < 0 and -1 or 1)
  return axis, 2 * math.atan(vec.length(axis), math.abs(turn[4]))
end

---The angle between two rotations, in 0..pi.
---@param a skatemod.Quat
---@param b skatemod.Quat
---@return number
function quat.angle(a, b)
  local _, angle = turn_between(a, b)
  return angle
end

---Turns from `a` to `b` by the shortest arc, at a steady rate. Outside 0..1 it overshoots.
---@param a skatemod.Quat
---@param b skatemod.Quat
---@param t number
---@return skatemod.Quat
function quat.slerp(a, b, t)
  local axis, angle = turn_between(a, b)
  return quat.normalize(quat.multiply(a, quat.from_axis_angle(axis, angle * t)))
end

return M
