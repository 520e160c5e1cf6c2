-- The game's `sdk` is Lua that shares the mod's globals, so a mod can break it by assigning to
-- `type` or `next`, and can replace one `sdk` function that another calls. Ours are native, and
-- use this to fail, or to call the mod's replacement, where the game's would.
local runtime = ...
local env, host, call_mod = runtime.env, runtime.host, runtime.call_mod
local metatable_of, match = debug.getmetatable, runtime.stock.match
local error, rawget, type = error, rawget, type

local standard = {}
for name, value in next, env do standard[name] = value end
runtime.standard = standard

local function require_callable(caller, value, what)
  local metatable = metatable_of(value)
  if type(value) ~= "function" and not (metatable and rawget(metatable, "__call")) then
    error(caller .. ": attempt to call a " .. type(value) .. " value (" .. what .. ")", 0)
  end
  return value
end

local function iterates(replacement, caller, name)
  return require_callable(caller, call_mod(replacement, {}), "the iterator from '" .. name .. "'")
end

-- Each calls a replacement once, and tells whether it answers as the standard function does.
local PROBES = {
  assert = function(replacement) return call_mod(replacement, true) or true end,
  ipairs = iterates,
  next = function(replacement) return call_mod(replacement, { true }) ~= nil end,
  pairs = iterates,
  tostring = function(replacement) return call_mod(replacement, "1") == "1" end,
  type = function(replacement) return call_mod(replacement, {}) == "table" end,
}
local LIBRARY_FUNCTIONS = { math = "floor", table = "sort" }

-- Raises if the game's `caller` would fail on the global `name`. Returns false if the mod's
-- replacement gives other answers, so that the game's wrapper would find nothing.
function runtime.use_global(caller, name)
  local value, member = env[name], LIBRARY_FUNCTIONS[name]
  if member then
    if type(value) ~= "table" and type(value) ~= "string" then
      local what = type(value) .. " value (global '" .. name .. "')"
      error(caller .. ": attempt to index a " .. what, 0)
    end
    return require_callable(caller, value[member], "'" .. name .. "." .. member .. "'")
  end
  if value == standard[name] then return true end
  require_callable(caller, value, "global '" .. name .. "'")
  host.note_replaced(name)
  return PROBES[name](value, caller, name)
end

-- By name, each `sdk` function as the mod first got it, and the function behind that.
local natives, bodies = {}, {}
runtime.natives, runtime.bodies = natives, bodies

-- Returns two functions. The first calls what is now at `sdk.<name>`. The second tells whether
-- the mod has put something else there.
function runtime.through_sdk(name)
  local space, member = match(name, "^(.-)%.(.*)$")
  local function current() return env.sdk[space][member] end
  return function(...)
    local target = current()
    if target == natives[name] then return bodies[name](...) end
    return call_mod(require_callable("sdk", target, "'sdk." .. name .. "'"), ...)
  end, function() return current() ~= natives[name] end
end
