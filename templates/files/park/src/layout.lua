-- A player's pieces as one short text, which is what the players share.
-- A published value has 512 bytes, so places go in whole centimetres and headings in milliradians.

local shapes = require("shapes")

local layout = {}

function layout.encode(pieces)
  local entries = {}
  for index, piece in ipairs(pieces) do
    local at = piece.position
    local numbers = { piece.shape, at[1] * 100, at[2] * 100, at[3] * 100, piece.heading * 1000 }
    for place, number in ipairs(numbers) do
      numbers[place] = math.floor(number + 0.5)
    end
    entries[index] = table.concat(numbers, ",")
  end
  return table.concat(entries, ";")
end

function layout.decode(text)
  local pieces = {}
  for shape, x, y, z, heading in text:gmatch("(%d+),(%-?%d+),(%-?%d+),(%-?%d+),(%-?%d+)") do
    if shapes[tonumber(shape)] then
      pieces[#pieces + 1] = {
        shape = tonumber(shape),
        position = { tonumber(x) / 100, tonumber(y) / 100, tonumber(z) / 100 },
        heading = tonumber(heading) / 1000,
      }
    end
  end
  return pieces
end

return layout
