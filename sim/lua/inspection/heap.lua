-- Walks all that a mod can reach, to find its closures or to undo what an expression changed.
local runtime = ...
local getinfo, getupvalue, setupvalue = debug.getinfo, debug.getupvalue, debug.setupvalue
local metatable_of, set_metatable = debug.getmetatable, debug.setmetatable
local next, rawequal, rawset, type = next, rawequal, rawset, type

local CONTAINERS = { table = true, ["function"] = true, thread = true }
local NATIVE_FRAMES = 3

local heap = {}

-- Every table and function that can be reached from `roots`, nearest first.
function heap.objects(roots)
  local seen, found, count = { [_G] = true, [runtime.config] = true }, {}, 0
  local function add(value)
    if CONTAINERS[type(value)] and not seen[value] then
      count = count + 1
      seen[value], found[count] = true, value
    end
  end
  add(roots)
  local at = 1
  while at <= count do
    local object = found[at]
    local kind = type(object)
    if kind == "table" then
      for key, value in next, object do
        add(key)
        add(value)
      end
      add(metatable_of(object))
    elseif kind == "function" then
      for index = 1, 255 do
        local name, value = getupvalue(object, index)
        if not name then break end
        add(value)
      end
    else -- the coroutine of a native function, whose body is on its stack
      for level = 1, NATIVE_FRAMES do
        local frame = getinfo(object, level, "f")
        if not frame then break end
        add(frame.func)
      end
    end
    at = at + 1
  end
  return found
end

local function restore_table(owner, copy, metatable)
  for key in next, owner do
    if copy[key] == nil then rawset(owner, key, nil) end
  end
  for key, value in next, copy do
    rawset(owner, key, value)
  end
  if not rawequal(metatable_of(owner), metatable) then set_metatable(owner, metatable) end
end

-- Returns a function that puts every table and upvalue back as it is now.
function heap.checkpoint(roots)
  local objects, copies, metatables = heap.objects(roots), {}, {}
  for at = 1, #objects do
    local object, copy = objects[at], {}
    if type(object) == "table" then
      for key, value in next, object do copy[key] = value end
      copies[at], metatables[at] = copy, metatable_of(object)
    elseif type(object) == "function" then
      for index = 1, 256 do
        local name, value = getupvalue(object, index)
        -- A C function's upvalues have no name, and are its own business.
        if not name or name == "" then break end
        copy[index], copy.count = value, index
      end
      copies[at] = copy
    end
  end
  return function()
    for at, copy in next, copies do
      local object = objects[at]
      if type(object) == "table" then
        restore_table(object, copy, metatables[at])
      else
        for index = 1, copy.count or 0 do setupvalue(object, index, copy[index]) end
      end
    end
  end
end

return heap
