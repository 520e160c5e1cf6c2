-- The pieces. Each is an outline seen from the side, pulled out to a width.
-- An outline is a list of { along, height } in metres, from where the skater arrives.

---A curve of this radius that rises from the ground to `degrees`.
local function transition(radius, degrees, facets)
  local outline = {}
  for facet = 0, facets do
    local angle = math.rad(degrees) * facet / facets
    outline[#outline + 1] = { radius * math.sin(angle), radius * (1 - math.cos(angle)) }
  end
  return outline
end

local function with_deck(outline, length)
  local lip = outline[#outline]
  outline[#outline + 1] = { lip[1] + length, lip[2] }
  return outline
end

local shapes = {
  { id = "kicker", label = "Kicker", width = 2, outline = transition(5, 25, 5) },
  {
    id = "quarter_pipe",
    label = "Quarter pipe",
    width = 5,
    outline = with_deck(transition(2.2, 88, 14), 1.2),
  },
  { id = "box", label = "Box", width = 1.2, outline = { { 0, 0.35 }, { 4, 0.35 } } },
}

-- A collider must be made of convex parts, so each facet gets a slab of its own. A slab runs
-- from its facet to the back of the piece, or the steep ones would be too thin to be solid.
local FOOTING = -0.05 -- slabs reach a little into the ground, so that none is flat

local function slab(shape, low, high)
  local back, half = shape.outline[#shape.outline][1], shape.width / 2
  local floor = low[2] < high[2] and low[2] + FOOTING or FOOTING
  local points = {}
  for _, x in ipairs({ -half, half }) do
    local side = { low, high, { back, high[2] }, { back, floor }, { low[1], floor } }
    for _, corner in ipairs(side) do
      points[#points + 1] = { x, corner[2], corner[1] }
    end
  end
  return points
end

for _, shape in ipairs(shapes) do
  shape.hulls = {}
  for facet = 2, #shape.outline do
    shape.hulls[facet - 1] = slab(shape, shape.outline[facet - 1], shape.outline[facet])
  end
end

return shapes
