-- The thread that runs a mod's code, its instruction budget, and "native" functions.
--
-- Only that thread has the count hook. A native function runs on a coroutine of its own, so to
-- the mod it looks like a C function and costs nothing, as the game's Rust does.
local runtime = ...
local host, config = runtime.host, runtime.config
local create, resume, wrap, yield =
  coroutine.create, coroutine.resume, coroutine.wrap, coroutine.yield
local getinfo, sethook, pcall, error = debug.getinfo, debug.sethook, pcall, error
local unpack = table.unpack

local UNIT = config.unit
local ALLOWED = (config.units + 1) * UNIT
local LINE_NOTE_PERIOD = 4 * UNIT

-- Refunds have their own field, because the hook can fire in the middle of adding one.
local meter = { spent = 0, refunded = 0 }
local covered = {}
local thread, failure
runtime.meter, runtime.covered = meter, covered

-- The innermost line of the mod. The runtime is loaded without line numbers, so it is skipped.
local function current_line()
  for level = 1, 16 do
    local frame = getinfo(thread, level, "l")
    if not frame then break end
    if frame.currentline > 0 then return frame.currentline end
  end
end
runtime.current_line = current_line

local function stack_lines()
  local lines = {}
  for level = 0, 32 do
    local frame = getinfo(thread, level, "l")
    if not frame then break end
    if frame.currentline > 0 then lines[#lines + 1] = frame.currentline end
  end
  return lines
end

local function note_failure(value)
  host.lift_memory_cap()
  failure = failure or { value = value, lines = stack_lines() }
end

local function throw() error(failure.value, 0) end

-- An error cannot cross from another coroutine without killing it, so the mod's thread is told
-- to raise it at its next instruction. A mod has no pcall, so it cannot tell the difference.
local function raise(value)
  note_failure(value)
  sethook(thread, throw, "", 1)
end

local function start(serve)
  return wrap(function(...)
    local _, problem = pcall(serve, ...)
    while true do
      raise(problem)
      _, problem = pcall(serve, yield())
    end
  end)
end

function runtime.native(body)
  local function serve(...) return serve(yield(body(...))) end
  return start(serve)
end

-- Quicker, for a body that takes at most four arguments and need not count them.
function runtime.native4(body)
  return start(function(a, b, c, d)
    while true do a, b, c, d = yield(body(a, b, c, d)) end
  end)
end

local BUDGET, HOST_ERROR = {}, {}
runtime.HOST_ERROR = HOST_ERROR -- the host has turned a call down, and knows why
local next_note = 0

local function count()
  meter.spent = meter.spent + UNIT
  local spent = meter.spent - meter.refunded
  if spent >= ALLOWED then error(BUDGET) end
  if spent >= next_note then
    next_note = spent + LINE_NOTE_PERIOD
    host.note_line(current_line())
  end
end

-- The hook's own instructions run the count down too, so it starts the count afresh.
local function count_exactly()
  count()
  return sethook(count_exactly, "", UNIT)
end

-- Firings that land inside this hook are lost, so the count is a sample. A changing prime period
-- keeps it from locking onto a loop, and the lines run are a floor under it.
local PRIMES = { 997, 1009, 991, 1013, 983, 1019, 977 }
local lines_run, firings = 0, 0

local function count_and_cover(event, line)
  if line then
    covered[line], lines_run = (covered[line] or 0) + 1, lines_run + 1
    if lines_run >= ALLOWED then error(BUDGET) end
  elseif event == "count" then
    count()
    firings = firings + 1
    return sethook(count_and_cover, "l", PRIMES[firings % #PRIMES + 1])
  end
end

local function work(job, first, second)
  while true do job, first, second = yield((job(first, second))) end
end

local function describe(value)
  if value == BUDGET then return "budget" end
  if value == HOST_ERROR then return "host" end
  local kind = type(value)
  if kind == "string" or kind == "number" then return "lua", tostring(value) end
  return "lua", "error() was given a " .. kind .. " value"
end
runtime.describe_error = describe

-- Runs job(first, second) on a fresh budget. Returns true and its result, or false once the host
-- has been told of the failure.
function runtime.run(job, first, second)
  if not thread then
    thread = create(work)
    if config.coverage then
      sethook(thread, count_and_cover, "l", PRIMES[1])
    else
      sethook(thread, count_exactly, "", UNIT)
    end
  end
  meter.spent, meter.refunded, lines_run, next_note = 0, 0, 0, LINE_NOTE_PERIOD
  local ok, result = resume(thread, job, first, second)
  meter.spent = meter.spent - meter.refunded
  if ok and not failure then
    if meter.spent < ALLOWED then return true, result end
    result = BUDGET
  end
  -- A dead coroutine keeps its stack, which gives a line even for a memory error.
  note_failure(result)
  local kind, text = describe(failure.value)
  host.fail(kind, text, unpack(failure.lines))
  thread, failure = nil, nil
  runtime.reset_encoder()
  return false
end
