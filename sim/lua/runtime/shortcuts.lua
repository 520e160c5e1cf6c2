-- The Lua side of sim/mods/shortcuts.py: it notices a function that is called often, and has the
-- host compile a quicker way to send calls with the same shape of arguments.
local runtime = ...
local host, meter, receive, current_line =
  runtime.host, runtime.meter, runtime.receive, runtime.current_line
local metatable_of, math_type, pack = debug.getmetatable, math.type, string.pack
local load, next, type = load, next, type

local CALLS_BEFORE_COMPILING, MAX_ATTEMPTS = 24, 4

local function has_size(record, size)
  for _ in next, record do size = size - 1 end
  return size == 0
end

-- Returns a table whose `send` sends a call's arguments to the host and gives the host's answer.
-- Each new shortcut takes that place, and passes what it declines to the one before.
function runtime.sender(id, arity, encode, send, send_quickly)
  local sender, calls, attempts = {}, 0, 0
  local tools = {
    send = send_quickly,
    current_line = current_line,
    has_size = has_size,
    is_number = math_type,
    metatable_of = metatable_of,
    meter = meter,
    pack = pack,
    type = type,
  }

  function sender.send(a, b, c, d, e, f)
    local data = encode(arity, a, b, c, d, e, f)
    local answer, cap_lifted = send(id, current_line(), data)
    calls = calls + 1
    if calls >= CALLS_BEFORE_COMPILING and attempts < MAX_ATTEMPTS and answer ~= false
      and not cap_lifted then
      calls, attempts = 0, attempts + 1
      local source = receive(host.shortcut(id, data))
      local make = source and load(source, "", "t", tools)
      if make then sender.send = make(sender.send) end
    end
    return answer, cap_lifted
  end

  return sender
end
