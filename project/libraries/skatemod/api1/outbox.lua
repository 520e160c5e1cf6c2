-- API 1's texts, cubes, logs and published values, on their way to API 2's commands.
--
-- They wait here because API 2 drops what `on_load` sends after a reload, and because the vehicles
-- need a part of each callback's 128 commands.

local MAX_OBJECTS = 64

local outbox = {}
local queue, first, last = {}, 1, 0
local objects, count = {}, 0 -- a text's string, or true for a cube
local waiting = {} -- for each object, its place in the queue

---Queues `send`. One with the `slot` of another that still waits takes its place.
function outbox.add(send, slot)
  local place = slot and waiting[slot]
  if not place or place < first then
    last = last + 1
    place = last
  end
  queue[place] = send
  if slot then
    waiting[slot] = place
  end
end

function outbox.flush(most)
  for _ = 1, math.min(most, last - first + 1) do
    local send = queue[first]
    queue[first], first = nil, first + 1
    send()
  end
  if first > last and next(waiting) then
    waiting = {}
  end
end

function outbox.forget_world()
  queue, first, last, objects, count, waiting = {}, 1, 0, {}, 0, {}
end

local function set_text(key, text)
  outbox.add(function()
    sdk.ui.text(key, text)
  end, "text " .. key)
end

function outbox.remove(key)
  local old = objects[key]
  if old == true then
    outbox.add(function()
      sdk.graphics.remove(key)
    end, "cube " .. key)
  elseif old then
    set_text(key, "")
  end
  objects[key], count = nil, count - (old and 1 or 0)
end

---Texts and cubes share their keys and one limit, so each replaces the other.
local function put(key, object)
  if type(objects[key]) ~= type(object) then
    outbox.remove(key)
    if count == MAX_OBJECTS then
      error(("%q would be text or cube number %d"):format(key, MAX_OBJECTS + 1), 0)
    end
    count = count + 1
  end
  objects[key] = object
end

function outbox.text(key, text)
  if objects[key] ~= text then
    put(key, text)
    set_text(key, text)
  end
end

function outbox.cube(key, position, size, color)
  put(key, true)
  outbox.add(function()
    sdk.graphics.mesh(key, { position = position, scale = size, color = color })
  end, "cube " .. key)
end

return outbox
