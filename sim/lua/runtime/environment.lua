-- The globals that a mod sees. Nothing else in this Lua state can be reached from them.
local runtime = ...
local host, config, meter, native = runtime.host, runtime.config, runtime.meter, runtime.native
local rawget, rawset, select, type = rawget, rawset, select, type
local metatable_of = debug.getmetatable
local stock = { setmetatable = setmetatable, rawget = rawget }
for name, value in pairs(string) do stock[name] = value end

local env = {}
for _, name in ipairs(config.globals) do env[name] = _G[name] end
for _, name in ipairs({ "math", "table", "utf8" }) do
  env[name] = {}
  for key, value in pairs(_G[name]) do env[name][key] = value end
end
env._G = env
env.warn = function() end
env.next, env.pairs = runtime.repeatable.next, runtime.repeatable.pairs
env.tostring, env.table.sort = runtime.repeatable.tostring, runtime.repeatable.sort
runtime.env, runtime.stock = env, stock

local randomseed = math.randomseed
randomseed(config.seed, config.stream)
env.math.randomseed = native(function(...)
  if select("#", ...) > 0 then return randomseed(...) end
  return randomseed(math.random(0))
end)

-- The game's Lua is built with 5.3 compatibility.
do
  local abs, exp, floor, huge, log = math.abs, math.exp, math.floor, math.huge, math.log
  local function ldexp(x, power)
    local half = power // 2
    return x * 2.0 ^ half * 2.0 ^ (power - half)
  end
  local function frexp(x)
    if x == 0 or x ~= x or abs(x) == huge then return x + 0.0, 0 end
    local power = floor(log(abs(x), 2)) + 1
    if abs(ldexp(x, -power)) < 0.5 then power = power - 1 end
    return ldexp(x, -power), power
  end
  env.math.atan2 = math.atan
  env.math.pow = native(function(x, y) return x ^ y end)
  env.math.log10 = native(function(x) return log(x, 10) end)
  env.math.cosh = native(function(x) return (exp(x) + exp(-x)) / 2 end)
  env.math.sinh = native(function(x) return (exp(x) - exp(-x)) / 2 end)
  env.math.tanh = native(function(x) return 1 - 2 / (exp(2 * x) + 1) end)
  env.math.frexp, env.math.ldexp = native(frexp), native(ldexp)
end

-- With that, `a <= b` falls back on `not (b < a)`. Our Lua lacks the fallback, so a metatable with
-- `__lt` gets this as its `__le`, which `pairs` and `next` do not show.
local function le_from_lt(a, b)
  meter.refunded = meter.refunded + 20
  local other = metatable_of(b)
  local le = other and rawget(other, "__le")
  if le and le ~= le_from_lt then return le(a, b) end
  return not (b < a)
end
runtime.le_from_lt = le_from_lt

local function complete(metatable)
  if rawget(metatable, "__lt") and rawget(metatable, "__le") == nil then
    rawset(metatable, "__le", le_from_lt)
  end
end

-- The entry file may make an object before it defines `__lt`.
local early_metatables = setmetatable({}, { __mode = "k" })

function runtime.complete_metatables()
  for metatable in next, early_metatables do complete(metatable) end
  early_metatables = nil
end

-- A finalizer runs at no repeatable time and outside any budget, so it is never registered.
env.setmetatable = native(function(...)
  local _, metatable = ...
  if type(metatable) ~= "table" then return stock.setmetatable(...) end
  complete(metatable)
  if early_metatables then early_metatables[metatable] = true end
  -- A false length can keep table.insert busy for ever, where no hook would see the line.
  if rawget(metatable, "__len") then host.note_line(runtime.current_line()) end
  local finalizer = rawget(metatable, "__gc")
  if not finalizer then return stock.setmetatable(...) end
  host.note_finalizer()
  rawset(metatable, "__gc", nil)
  local result = stock.setmetatable(...)
  rawset(metatable, "__gc", finalizer)
  return result
end)

if config.api == 1 then
  env.rawget = native(function(owner, ...) return stock.rawget(runtime.whole(owner), ...) end)
end

-- No hook fires inside a C function. Before one that might never return, the host is told the
-- line, so that it can name it after ending the process.
local SLOW_STEPS = 1e6

local function note_if_slow(subject, pattern)
  if type(subject) == "string" and type(pattern) == "string" then
    local _, quantifiers = stock.gsub(pattern, "[*+%-?]", "")
    if (#subject + 1) ^ (quantifiers + 1) > SLOW_STEPS then
      host.note_line(runtime.current_line())
    end
  end
end

string.find = native(function(...) note_if_slow(...) return stock.find(...) end)
string.match = native(function(...) note_if_slow(...) return stock.match(...) end)
string.gmatch = native(function(...) note_if_slow(...) return stock.gmatch(...) end)
string.rep = native(function(...)
  local _, times = ...
  if type(times) == "number" and times > SLOW_STEPS then host.note_line(runtime.current_line()) end
  return stock.rep(...)
end)

-- gsub may call the mod's code, so it stays on the mod's thread.
local noted = native(function(...)
  meter.refunded = meter.refunded + 5
  note_if_slow(...)
  return ...
end)
function string.gsub(...) return stock.gsub(noted(...)) end

-- So may table.move, through metamethods.
local move = table.move
local noted_move = native(function(...)
  meter.refunded = meter.refunded + 5
  local _, first, last = ...
  if type(first) == "number" and type(last) == "number" and last - first > SLOW_STEPS then
    host.note_line(runtime.current_line())
  end
  return ...
end)
function env.table.move(...) return move(noted_move(...)) end
