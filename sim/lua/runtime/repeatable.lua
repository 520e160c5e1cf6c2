-- `next`, `table.sort` and `tostring` follow addresses or the clock in stock Lua.
-- These give the same result in every process.
local runtime = ...
local config, meter, native = runtime.config, runtime.meter, runtime.native
local byte, format = string.byte, string.format
local concat, move, rawequal, sort = table.concat, table.move, rawequal, table.sort
local rawnext, rawget, setmetatable, tostring, type = next, rawget, setmetatable, tostring, type
local getinfo, metatable_of = debug.getinfo, debug.getmetatable
local stock = { next = next, pairs = pairs, sort = sort, tostring = tostring }

local WEAK_KEYS = { __mode = "k" }
local serials, last_serial = setmetatable({}, WEAK_KEYS), 0

local function serial(object)
  if not serials[object] then
    last_serial = last_serial + 1
    serials[object] = last_serial
  end
  return serials[object]
end

-- Objects met for the first time are told apart by what they hold.
local function signature(value, depth)
  local kind = type(value)
  if kind == "function" then return "f" .. getinfo(value, "S").linedefined end
  if kind ~= "table" then return kind == "userdata" and kind or tostring(value) end
  if depth == 0 then return "{}" end
  local entries = {}
  for key, item in rawnext, value do
    entries[#entries + 1] = signature(key, 0) .. "=" .. signature(item, depth - 1)
  end
  sort(entries)
  return "{" .. concat(entries, ",") .. "}"
end

local function sort_objects(objects, owner)
  local fresh, signatures = {}, {}
  for index = 1, #objects do
    local object = objects[index]
    if not serials[object] then
      fresh[#fresh + 1] = object
      signatures[object] = signature(object, 2) .. signature(rawget(owner, object), 2)
    end
  end
  sort(fresh, function(a, b) return signatures[a] < signatures[b] end)
  for index = 1, #fresh do serial(fresh[index]) end
  sort(objects, function(a, b) return serials[a] < serials[b] end)
end

local function shuffled(a, b)
  local first, second = config.pairs_order, config.pairs_order
  for index = 1, #a do first = (first ~ byte(a, index)) * 0x5851f42d4c957f2d + 1 end
  for index = 1, #b do second = (second ~ byte(b, index)) * 0x5851f42d4c957f2d + 1 end
  if first == second then return a < b end
  return first < second
end

-- Maps START to the first key and each key to the one after it: numbers, strings, then the rest.
local START, SIZE = {}, {}

local function chain_of(owner, extra)
  local numbers, strings, objects = {}, {}, {}
  local function add(key)
    local kind = type(key)
    local group = kind == "string" and strings or kind == "number" and numbers or objects
    group[#group + 1] = key
  end
  for key, value in rawnext, owner do
    if key ~= "__le" or value ~= runtime.le_from_lt then add(key) end
  end
  if extra ~= nil and rawget(owner, extra) == nil then add(extra) end
  sort(numbers)
  sort(strings, config.pairs_order ~= 0 and shuffled or nil)
  if objects[1] ~= nil then sort_objects(objects, owner) end
  local chain, previous = {}, START
  for index = 1, #numbers do chain[previous], previous = numbers[index], numbers[index] end
  for index = 1, #strings do chain[previous], previous = strings[index], strings[index] end
  for index = 1, #objects do chain[previous], previous = objects[index], objects[index] end
  chain[previous], chain[SIZE] = START, #numbers + #strings + #objects
  return chain
end

-- A mod goes through tables with the same few names in every tick, so the chain that was last made
-- for such a table is kept under one of them, until the next collection.
local recent_chains = setmetatable({}, { __mode = "v" })

local function chain_for_start(owner, size)
  local first = rawnext(owner)
  if type(first) ~= "string" or rawget(owner, "__le") ~= nil then return chain_of(owner) end
  local chain = recent_chains[first]
  if chain and chain[SIZE] == size then
    for key in rawnext, owner do size = chain[key] ~= nil and size end
    if size then return chain end
  end
  chain = chain_of(owner)
  recent_chains[first] = chain
  return chain
end

local chains, peeks, successor

-- Chains live on the mod's heap, so none is held after its callback.
function runtime.forget_orders() chains, peeks = nil, nil end

-- Starting a traversal looks at every key. A mod that only peeks at a large table, again and again,
-- to drain it or to see if it is empty, gets its keys from a list instead.
local LARGE, FEW_PEEKS = 32, 8

local function keys_of(owner)
  local keys = {}
  for key in successor, owner do keys[#keys + 1] = key end
  return keys
end

local function first_remaining(owner, peek)
  local keys, at = peek.keys, peek.at
  while keys[at] ~= nil and rawget(owner, keys[at]) == nil do at = at + 1 end
  if keys[at] == nil then
    peeks[owner] = nil
    keys, at = keys_of(owner), 1
    peeks[owner] = peek
  end
  peek.keys, peek.at = keys, at
  if keys[at] == nil then return nil end
  return keys[at], rawget(owner, keys[at])
end

-- A peek turns out to begin a traversal, which must also reach keys that the list lacked.
local function put_first(owner, first)
  local keys = keys_of(owner)
  if rawequal(keys[1], first) then return end
  local chain, previous = { [START] = first }, first
  for index = 1, #keys do
    local key = keys[index]
    if not rawequal(key, first) then chain[previous], previous = key, key end
  end
  chain[previous] = START
  chains = chains or setmetatable({}, WEAK_KEYS)
  chains[owner] = chain
end

function successor(owner, key)
  if type(owner) ~= "table" then return stock.next(owner) end
  local peek = peeks and peeks[owner]
  if peek and key == nil then
    peek.count = peek.count + 1
    if peek.count > FEW_PEEKS then return first_remaining(owner, peek) end
  elseif peek then
    peeks[owner] = nil
    if rawequal(key, peek.keys[peek.at]) then put_first(owner, key) end
  end
  local chain = chains and chains[owner]
  local stale, size = false, 0
  if key == nil then
    if config.api == 1 then runtime.whole(owner) end
    for present in rawnext, owner do
      size = size + 1
      -- Tables with only numbers as keys already have a fixed order, which is the game's.
      stale = stale or chain and chain[present] == nil or not chain and type(present) ~= "number"
    end
    if size > LARGE and not peek then
      peeks = peeks or setmetatable({}, WEAK_KEYS)
      peeks[owner] = { count = 1, keys = {}, at = 1 }
    end
  elseif chain and chain[key] == nil or not chain and type(key) ~= "number" then
    stock.next(owner, key)
    stale = true
  end
  if stale then
    chain = key == nil and chain_for_start(owner, size) or chain_of(owner, key)
    chains = chains or setmetatable({}, WEAK_KEYS)
    chains[owner] = chain
  end
  if not chain then return stock.next(owner, key) end
  if key == nil then key = START end
  while true do
    key = chain[key]
    if rawequal(key, START) then return nil end
    local value = rawget(owner, key)
    if value ~= nil then return key, value end
  end
end

local ordered_next = runtime.native4(successor)

-- The next three may call the mod's code, so they run on its thread and refund their own cost.
local function ordered_pairs(owner)
  meter.refunded = meter.refunded + 13
  local step, state, key = stock.pairs(owner)
  if step == rawnext then step = ordered_next end
  return step, state, key
end

local without_address = native(function(...)
  meter.refunded = meter.refunded + 5
  local value = ...
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" and kind ~= "userdata" then return ... end
  local metatable = metatable_of(value)
  if metatable and rawget(metatable, "__tostring") ~= nil then return value end
  local name = metatable and rawget(metatable, "__name")
  return format("%s: 0x%012x", type(name) == "string" and name or kind, serial(value))
end)

local function stable_tostring(...) return stock.tostring(without_address(...)) end

-- Stock Lua picks pivots by the clock only in lists longer than this.
local REPEATABLE_SORT_LENGTH = 128
local INSTRUCTIONS_PER_MERGED_ITEM = 15

local function merge_sort(list, length, before)
  local from, to, width = list, {}, 1
  while width < length do
    for low = 1, length, 2 * width do
      local middle, high = low + width, low + 2 * width
      if middle > length then middle = length + 1 end
      if high > length then high = length + 1 end
      local left, right = low, middle
      for at = low, high - 1 do
        meter.refunded = meter.refunded + INSTRUCTIONS_PER_MERGED_ITEM
        if left < middle and (right >= high or not before(from[right], from[left])) then
          to[at], left = from[left], left + 1
        else
          to[at], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, width * 2
  end
  if from ~= list then move(from, 1, length, 1, list) end
end

-- Without a comparison function, items that tie are alike, so their order cannot show.
local sorts_repeatably = native(function(list, before)
  meter.refunded = meter.refunded + 9
  return type(before) ~= "function" or type(list) ~= "table"
    or rawlen(list) <= REPEATABLE_SORT_LENGTH
end)

local function stable_sort(list, before)
  if sorts_repeatably(list, before) then return stock.sort(list, before) end
  -- Stock Lua rejects `<=` whenever its scan runs off the end, which depends on the pivots.
  if before(list[1], list[1]) then error("invalid order function for sorting", 0) end
  merge_sort(list, #list, before)
end

runtime.repeatable = {
  next = ordered_next,
  pairs = ordered_pairs,
  sort = stable_sort,
  tostring = stable_tostring,
}
