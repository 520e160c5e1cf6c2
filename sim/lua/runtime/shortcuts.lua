-- The Lua side of sim/mods/shortcuts.py: it notices a function that is called often, and has the
-- host compile a quicker way to send calls with the same shape of arguments.
local runtime = ...
local host, meter, receive, current_line =
  runtime.host, runtime.meter, runtime.receive, runtime.current_line
local metatable_of, math_type, pack = debug.getmetatable, math.type, string.pack
local load, next, rawlen, type = load, next, rawlen, type

local CALLS_BEFORE_COMPILING, MAX_ATTEMPTS = 24, 4
local DECLINED = true

local function is_list(value, length)
  return type(value) == "table" and rawlen(value) == length and not metatable_of(value)
end

local function is_record(value, size)
  if type(value) ~= "table" or metatable_of(value) then return false end
  for _ in next, value do size = size - 1 end
  return size == 0
end

-- Returns a function that sends a call's arguments to the host and gives the host's answer.
function runtime.sender(id, arity, encode, send, send_quickly)
  local calls, attempts = 0, 0
  local current

  local function in_front_of(otherwise, shortcut, saved)
    return function(a, b, c, d, e, f)
      local answer, cap_lifted = shortcut(a, b, c, d, e, f)
      if answer == DECLINED then return otherwise(a, b, c, d, e, f) end
      if saved > 0 then meter.refunded = meter.refunded + saved end
      return answer, cap_lifted
    end
  end

  function current(a, b, c, d, e, f)
    local data = encode(arity, a, b, c, d, e, f)
    local answer, cap_lifted = send(id, current_line(), data)
    calls = calls + 1
    if calls >= CALLS_BEFORE_COMPILING and attempts < MAX_ATTEMPTS and answer ~= false
      and not cap_lifted then
      calls, attempts = 0, attempts + 1
      local source = receive(host.shortcut(id, data))
      local make = source and load(source)
      if make then
        local tools = { send_quickly, current_line, pack, math_type, is_list, is_record, type }
        current = in_front_of(current, make(table.unpack(tools)))
      end
    end
    return answer, cap_lifted
  end

  return function(a, b, c, d, e, f) return current(a, b, c, d, e, f) end
end
