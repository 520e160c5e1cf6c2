-- The water. A mod can neither read a map's water nor float on it, so the boat brings a lake.
-- One function says where its surface is, both for buoyancy and for drawing.

local vec = require("skatemod.math").vec

local MESH = "lake"
local HALF_SIZE = 100 -- metres
local LEAST_DEPTH = 0.8 -- on level ground, this is how deep the flood is
local BELOW_THE_BANK = 0.5 -- in a basin, the surface is this far below the player's feet
local NEAR, FAR, LAUNCH_STEP = 3, 12, 1.5 -- where ahead of the player to look for a basin
local CELLS, CELL_SIZE = 14, 2 -- waves are drawn this far around the boat, and calm water beyond
local REDRAW_SECONDS = 0.1

local lake = {}
local here -- { centre, flow }, or nil while there is no lake
local time, drawn_at = 0, 0

---@type skatemod.WaterFunction
function lake.surface(x, z)
  local centre = here and here.centre
  if not centre or math.abs(x - centre[1]) > HALF_SIZE or math.abs(z - centre[3]) > HALF_SIZE then
    return nil
  end
  local swell = 0.6 * math.sin(0.7 * x + 1.3 * time) + 0.4 * math.sin(0.6 * z + 1.7 * time)
  local current = sdk.settings.current
  return centre[2] + sdk.settings.waves * swell, here.flow[1] * current, here.flow[3] * current
end

local function ground_at(spot)
  local above = vec.add(spot, { 0, 2, 0 }) -- any higher, and the ray finds roofs
  local hit = sdk.physics.raycast(above, { 0, -1, 0 }, { filter = "ground", max_distance = 50 })
  return hit and hit.point[2] or -math.huge
end

---Fills the basin in front of the player, or else floods the ground. Returns where to launch.
function lake.fill(position, heading)
  local forward, bank = vec.from_heading(heading), position[2] - BELOW_THE_BANK
  local spot = vec.add_scaled(position, forward, NEAR)
  local level = math.max(ground_at(spot), position[2]) + LEAST_DEPTH
  for distance = NEAR, FAR, LAUNCH_STEP do
    local candidate = vec.add_scaled(position, forward, distance)
    if ground_at(candidate) <= bank - LEAST_DEPTH then
      spot, level = candidate, bank
      break
    end
  end
  here = { centre = { spot[1], level, spot[3] }, flow = forward }
  drawn_at = -math.huge
  sdk.graphics.mesh_buffer(MESH, { tint = { 0.1, 0.45, 0.75 } })
  return here.centre
end

---A new map has removed the mesh.
function lake.forget()
  here = nil
end

function lake.drain()
  lake.forget()
  sdk.graphics.remove(MESH)
end

---The lines of the grid along one axis: close together around the boat, then the two shores.
local function grid_lines(middle, around)
  local low, high = middle - HALF_SIZE + 0.01, middle + HALF_SIZE - 0.01
  local lines, first = { low }, (around // CELL_SIZE - CELLS // 2) * CELL_SIZE
  for cell = 0, CELLS do
    table.insert(lines, math.max(low, math.min(high, first + cell * CELL_SIZE)))
  end
  table.insert(lines, high)
  return lines
end

local function draw(around)
  local xs, zs = grid_lines(here.centre[1], around[1]), grid_lines(here.centre[3], around[3])
  local positions, colors, indices = {}, {}, {}
  for row, z in ipairs(zs) do
    for column, x in ipairs(xs) do
      local height = lake.surface(x, z) or here.centre[2]
      local shade = 0.7 + (height - here.centre[2]) * 0.95 -- crests are lighter
      table.insert(positions, { x, height, z })
      table.insert(colors, { shade, shade, shade, 0.7 })
      if row > 1 and column > 1 then
        local last = #positions - 1 -- indices count from 0
        local back = last - #xs
        table.move({ back - 1, last - 1, last, back - 1, last, back }, 1, 6, #indices + 1, indices)
      end
    end
  end
  local mesh = { positions = positions, colors = colors, indices = indices }
  sdk.graphics.mesh_buffer_write(MESH, mesh)
end

---Moves the waves on, and draws them around a point.
function lake.update(dt, around)
  time = time + dt
  if here and around and time - drawn_at >= REDRAW_SECONDS then
    drawn_at = time
    draw(around)
  end
end

return lake
