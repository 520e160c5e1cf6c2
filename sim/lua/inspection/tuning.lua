-- Changes one number of every car of skatemod.vehicle that has a given model.
local _, _, heap, entry_point = ...
local concat, ipairs, rawget, rawset, type = table.concat, ipairs, rawget, rawset, type

local function is_car(candidate, model)
  local base = type(candidate) == "table" and rawget(candidate, "base")
  return type(base) == "table" and rawget(base, "model") == model
    and type(rawget(candidate, "tuned")) == "table" and rawget(candidate, "chassis") ~= nil
end

-- `...` are the keys that lead to the number. Returns the cars' keys, with a NUL between them.
return function(model, value, ...)
  local path, keys = { ... }, {}
  local last = path[#path]
  for _, car in ipairs((heap.objects({ entry_point }))) do
    local owner = is_car(car, model) and car.base
    for depth = 1, #path - 1 do owner = type(owner) == "table" and rawget(owner, path[depth]) end
    local before = type(owner) == "table" and rawget(owner, last)
    if type(before) == "number" then
      -- `tuned` is `base` times the factors of car:tune, which stay. The two share their lists.
      if #path == 1 and car.tuned ~= car.base then
        car.tuned[last] = before ~= 0 and car.tuned[last] / before * value or value
      end
      rawset(owner, last, value)
      keys[#keys + 1] = car.key
    end
  end
  return concat(keys, "\0")
end
