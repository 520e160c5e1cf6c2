-- Draws a list of pieces into one mesh buffer.

local shapes = require("shapes")

local TOP, SIDE = { 0.78, 0.6, 0.38, 1 }, { 0.42, 0.3, 0.2, 1 }
local QUAD = { 0, 1, 2, 0, 2, 3 } -- indices count from 0

local function shaded(colour, share)
  return { colour[1] * share, colour[2] * share, colour[3] * share, 1 }
end

local function add_piece(mesh, piece)
  local shape, at = shapes[piece.shape], piece.position
  local sin, cos, half = math.sin(piece.heading), math.cos(piece.heading), shape.width / 2

  local function quad(colour, ...)
    for _, index in ipairs(QUAD) do
      table.insert(mesh.indices, #mesh.positions + index)
    end
    for _, corner in ipairs({ ... }) do
      local x, y, z = corner[1], corner[2], corner[3]
      table.insert(mesh.positions, { at[1] + x * cos + z * sin, at[2] + y, at[3] - x * sin + z * cos })
      table.insert(mesh.colors, colour)
    end
  end

  local outline = { { shape.outline[1][1], 0 }, table.unpack(shape.outline) }
  outline[#outline + 1] = { outline[#outline][1], 0 }
  for facet = 2, #outline do
    local z0, y0 = table.unpack(outline[facet - 1])
    local z1, y1 = table.unpack(outline[facet])
    local steepness = math.abs(math.atan(y1 - y0, z1 - z0)) -- the buffer is unlit: shade it here
    local top = shaded(TOP, 1 - 0.25 * steepness)
    quad(top, { -half, y0, z0 }, { -half, y1, z1 }, { half, y1, z1 }, { half, y0, z0 })
    quad(SIDE, { -half, 0, z0 }, { -half, 0, z1 }, { -half, y1, z1 }, { -half, y0, z0 })
    quad(SIDE, { half, y0, z0 }, { half, y1, z1 }, { half, 0, z1 }, { half, 0, z0 })
  end
end

return function(key, pieces)
  if #pieces == 0 then
    sdk.graphics.remove(key)
    return
  end
  local mesh = { positions = {}, colors = {}, indices = {} }
  for _, piece in ipairs(pieces) do
    add_piece(mesh, piece)
  end
  sdk.graphics.mesh_buffer(key, { blend = false })
  sdk.graphics.mesh_buffer_write(key, mesh)
end
