-- Numbers the lines that a callback runs, and calls the debugger at those that may be a stop.
--
-- The hook is a C function whose body runs on another coroutine, so it costs the mod nothing.
local runtime, python = ...
local advance, sethook, yield = runtime.advance, debug.sethook, coroutine.yield

local watched, hidden = {}, {} -- sets of lines
local step, depth, calls = 0, 0, 0
local previous = 0 -- the last step of the running function, or else of its caller
local depths, previous_steps = {}, {} -- for each open call, what to go back to
local stop_step, stop_depth = 0, -1

local function obey(new_step, new_depth)
  if not new_step then error(runtime.HOST_ERROR) end
  stop_step, stop_depth = new_step, new_depth
end

local watcher = {}

function watcher.attach(thread, period)
  local hook
  hook = coroutine.wrap(function(event, line)
    while true do
      if event == "line" then
        if line and not hidden[line] then
          step = step + 1
          if watched[line] or step == stop_step or depth <= stop_depth then
            obey(python.at_line(line, step, depth, previous))
          end
          previous = step
        end
      elseif event == "call" then
        calls = calls + 1
        depths[calls], previous_steps[calls], depth = depth, previous, depth + 1
      elseif event == "tail call" then
        depth = depth + 1
      elseif event == "count" then
        sethook(thread, hook, "crl", advance())
      elseif calls > 0 then
        if previous_steps[calls] > 0 then previous = previous_steps[calls] end
        depth, calls = depths[calls], calls - 1
      end
      event, line = yield()
    end
  end)
  sethook(thread, hook, "crl", period)
end

function watcher.begin()
  step, depth, calls, previous = 0, 0, 0, 0
  stop_step, stop_depth = python.begin_callback()
  stop_depth = stop_depth or -1
end

function watcher.finish() python.end_callback(previous) end

runtime.watcher = watcher

local function set_of(numbers)
  local set = {}
  for number in runtime.stock.gmatch(numbers, "%d+") do set[tonumber(number)] = true end
  return set
end

return function(watched_lines, hidden_lines)
  watched, hidden = set_of(watched_lines), set_of(hidden_lines)
end
