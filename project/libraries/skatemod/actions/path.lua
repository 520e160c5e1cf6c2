-- The geometry of a path. It knows nothing of time or easing.

local check = require("skatemod.internal.check")
local maths = require("skatemod.math")

local vec = maths.vec
local MAX_POINTS = 64
local STEPS = 16 -- chords per curved segment, for measuring it

---@class skatemod.Path
---@field length number metres
---@field package closed boolean
---@field package segments skatemod.Vec[][] each a cubic Bezier curve
---@field package steps integer
---@field package distances number[] from the start to the end of each chord
local Path = {}
Path.__index = Path

local function weighted(segment, a, b, c, d)
  local p, q, r, s = segment[1], segment[2], segment[3], segment[4]
  return {
    a * p[1] + b * q[1] + c * r[1] + d * s[1],
    a * p[2] + b * q[2] + c * r[2] + d * s[2],
    a * p[3] + b * q[3] + c * r[3] + d * s[3],
  }
end

local function point_on(segment, t)
  local s = 1 - t
  return weighted(segment, s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t)
end

local function direction_on(segment, t)
  t = maths.clamp(t, 1e-4, 1 - 1e-4) -- no direction at an end that has a control point on it
  local s = 1 - t
  return vec.normalize(weighted(segment, -s * s, s * (s - 2 * t), t * (2 * s - t), t * t))
end

local function segments_of(points, curve, closed)
  local count = #points
  local function at(index)
    return points[closed and (index - 1) % count + 1 or maths.clamp(index, 1, count)]
  end
  local segments = {}
  for index = 1, closed and count or count - 1, curve == "bezier" and 3 or 1 do
    local a, b = at(index), at(index + 1)
    local segment
    if curve == "bezier" then
      segment = { a, b, at(index + 2), at(index + 3) }
    elseif curve == "smooth" then -- Catmull-Rom
      local leaving, arriving = vec.sub(b, at(index - 1)), vec.sub(at(index + 2), a)
      segment = { a, vec.add_scaled(a, leaving, 1 / 6), vec.add_scaled(b, arriving, -1 / 6), b }
    else
      segment = { a, vec.lerp(a, b, 1 / 3), vec.lerp(a, b, 2 / 3), b }
    end
    table.insert(segments, segment)
  end
  return segments
end

---Finds the chord, among `first` to `last`, in which a distance along the path falls.
local function chord_at(distances, distance, first, last)
  while first < last do
    local middle = (first + last) // 2
    if distances[middle] < distance then
      first = middle + 1
    else
      last = middle
    end
  end
  return first
end

local function fraction(value, low, high)
  return high > low and (value - low) / (high - low) or 1
end

---The point and the direction at a fraction of the length. Overshoot stays on the path.
---@param progress number 0..1
---@param segment_ease? skatemod.Ease eases the share of each segment
---@return skatemod.Vec position
---@return skatemod.Vec direction
function Path:at(progress, segment_ease)
  local distances, steps = self.distances, self.steps
  if self.closed and (progress < 0 or progress > 1) then
    progress = progress % 1
  end
  local distance = maths.clamp(progress, 0, 1) * self.length
  local chord = chord_at(distances, distance, 1, #distances)
  local before = (chord - 1) // steps * steps
  if segment_ease then
    local low, high = distances[before], distances[before + steps]
    distance = maths.lerp(low, high, maths.clamp(segment_ease(fraction(distance, low, high)), 0, 1))
    chord = chord_at(distances, distance, before + 1, before + steps)
  end
  local along = fraction(distance, distances[chord - 1], distances[chord])
  local segment, t = self.segments[before // steps + 1], (chord - 1 - before + along) / steps
  return point_on(segment, t), direction_on(segment, t)
end

local RULES = {
  points = check.rule(("a list of 2 to %d points"):format(MAX_POINTS), function(points)
    return check.is_list(points, 2, MAX_POINTS, check.vec.accepts)
  end),
  curve = check.optional(check.rule('"straight", "smooth" or "bezier"', function(curve)
    return curve == "straight" or curve == "smooth" or curve == "bezier"
  end)),
  closed = check.optional(check.boolean),
}

local path = {}

path.rule = check.rule("made by actions.path", function(value)
  return getmetatable(value) == Path
end)

---@class skatemod.PathOptions
---@field points skatemod.Vec[] for `bezier`: point, control, control, point, control, ...
---@field curve? "straight"|"smooth"|"bezier" default `straight`
---@field closed? boolean

---@param options skatemod.PathOptions
---@return skatemod.Path
function path.new(options)
  check.fields("actions.path", options, RULES)
  local curve, closed = options.curve or "straight", options.closed == true
  local whole = curve ~= "bezier" or #options.points % 3 == (closed and 0 or 1)
  check.that("actions.path", whole, "a bezier path has two control points between its points")
  local points = {}
  for index, point in ipairs(options.points) do
    points[index] = { table.unpack(point) }
  end
  local segments, steps = segments_of(points, curve, closed), curve == "straight" and 1 or STEPS
  local distances, length, last = { [0] = 0 }, 0.0, points[1]
  for _, segment in ipairs(segments) do
    for step = 1, steps do
      local point = point_on(segment, step / steps)
      length, last = length + vec.distance(last, point), point
      distances[#distances + 1] = length
    end
  end
  return setmetatable(
    { length = length, closed = closed, segments = segments, steps = steps, distances = distances },
    Path
  )
end

return path
