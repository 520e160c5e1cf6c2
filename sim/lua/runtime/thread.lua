-- The thread that runs a mod's code, its instruction budget, and "native" functions.
--
-- Only that thread has the count hook. A native function runs on a coroutine of its own, so to
-- the mod it looks like a C function and costs nothing, as the game's Rust does.
local runtime = ...
local host, config = runtime.host, runtime.config
local create, resume, wrap, yield =
  coroutine.create, coroutine.resume, coroutine.wrap, coroutine.yield
local getinfo, sethook, pcall, error = debug.getinfo, debug.sethook, pcall, error
local byte, getlocal, unpack = string.byte, debug.getlocal, table.unpack

local UNIT = config.unit
local ALLOWED = (config.units + 1) * UNIT
local LINE_NOTE_PERIOD = 4 * UNIT
-- Samples matter only in a callback that nears its budget, so one stands for the first 2%.
local FIRST_LINE_NOTE = math.max(LINE_NOTE_PERIOD, ALLOWED // 50)
local MAX_FRAMES, MAX_STACK_LINES = 100, 32

-- Refunds have their own field, because the hook can fire in the middle of adding one.
local meter = { spent = 0, refunded = 0 }
-- How often each line has run, and a list of those lines.
local lines_met = {}
local covered = setmetatable({}, {
  __index = function(_, line)
    lines_met[#lines_met + 1] = line
    return 0
  end,
})
local thread, failure
runtime.meter, runtime.covered, runtime.lines_met = meter, covered, lines_met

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
  for level = 0, MAX_FRAMES do
    local frame = getinfo(thread, level, "l")
    if not frame or #lines == MAX_STACK_LINES then break end
    if frame.currentline > 0 then lines[#lines + 1] = frame.currentline end
  end
  return lines
end

-- A copy of the mod's stack, innermost first, with each function's named locals.
function runtime.frames()
  local frames = {}
  for level = 0, MAX_FRAMES do
    local frame = getinfo(thread, level, "fl")
    if not frame then break end
    if frame.currentline > 0 then
      local locals = {}
      for index = 1, 255 do
        local name, value = getlocal(thread, level, index)
        if not name then break end
        if byte(name) ~= byte("(") then locals[#locals + 1] = { name = name, value = value } end
      end
      frames[#frames + 1] = { closure = frame.func, line = frame.currentline, locals = locals }
    end
  end
  return frames
end

local function note_failure(value)
  host.lift_memory_cap()
  failure = failure or { value = value, lines = stack_lines(), frames = runtime.frames() }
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

-- As `native`, for the body `bodies[name]`, which is looked up at each call.
function runtime.sdk_native(bodies, name)
  local function serve(...) return serve(yield(bodies[name](...))) end
  return start(serve)
end

local BUDGET, HOST_ERROR = {}, {}
runtime.HOST_ERROR = HOST_ERROR -- the host has turned a call down, and knows why
local next_note, periods_unsampled = 0, 1

local function note_stack()
  local lines = stack_lines()
  for _ = 1, periods_unsampled do host.note_stack(unpack(lines)) end
  periods_unsampled = 1
end

local function count()
  meter.spent = meter.spent + UNIT
  local spent = meter.spent - meter.refunded
  if spent >= ALLOWED then error(BUDGET) end
  if spent >= next_note then
    next_note = spent + LINE_NOTE_PERIOD
    host.note_line(current_line())
    return true
  end
end

-- The bundler's table of loaded modules is a local that nothing may refer to once the entry file has
-- run. So a built file's first instructions run one by one, until its `require` exists.
local STEPS_TO_LOADER = 200
local steps_to_loader, loaded_modules = 0, nil

local function look_for_loader()
  steps_to_loader = steps_to_loader - 1
  for level = 1, 4 do
    if not getinfo(thread, level, "l") then return end
    local name, value = getlocal(thread, level, 2)
    if name == "require" and type(value) == "function" then
      steps_to_loader, loaded_modules = 0, select(2, debug.getupvalue(value, 1))
    end
  end
end

function runtime.expect_loader() steps_to_loader = STEPS_TO_LOADER end

-- Weak, as the game frees a module that the mod has dropped.
local modules = setmetatable({}, { __mode = "v" })

local function keep_modules()
  for name, value in next, loaded_modules do modules[name] = value end
  modules[modules], loaded_modules = loaded_modules, nil
end

function runtime.loaded_module(name) return (loaded_modules or modules[modules] or modules)[name] end

-- Called when the hook's period has run out. Returns the next one: the rest of the unit, or a part.
local period, rest_of_unit, offset = 0, 0, 0

local function advance()
  rest_of_unit = rest_of_unit - period
  if rest_of_unit == 0 then
    rest_of_unit, period = UNIT, UNIT
    -- A sample of the stack follows at a changing offset, so that it does not lock onto a loop.
    if count() then
      offset = (offset + 617) % (UNIT - 3)
      period = offset + 1
    end
  elseif steps_to_loader > 0 then
    look_for_loader()
    period = steps_to_loader > 0 and 1 or rest_of_unit
  else
    period = rest_of_unit
    note_stack()
  end
  return period
end
runtime.advance = advance

-- The hook's body runs on another coroutine, or its own instructions would run the count down.
local function count_exactly(counted)
  local hook
  hook = wrap(function()
    while true do
      local before = period
      if advance() ~= before then sethook(counted, hook, "", period) end
      yield()
    end
  end)
  sethook(counted, hook, "", period)
end

-- Firings that land inside this hook are lost, so the count is a sample. A changing prime period
-- keeps it from locking onto a loop, and the lines run are a floor under it.
local PRIMES = { 997, 1009, 991, 1013, 983, 1019, 977 }
local lines_left, firings = 0, 0

local function count_and_cover(event, line)
  if line then
    covered[line] = covered[line] + 1
    local left = lines_left - 1
    lines_left = left
    if left > 0 then return end
    -- `lines_left` is also 0 during the search for the loader, which has to see every line.
    if steps_to_loader == 0 then error(BUDGET) end
    look_for_loader()
    if steps_to_loader == 0 then lines_left = ALLOWED end
  elseif event == "count" then
    if count() then note_stack() end
    firings = firings + 1
    return sethook(count_and_cover, "l", PRIMES[firings % #PRIMES + 1])
  end
end

local function work(job, first, second)
  while true do job, first, second = yield((job(first, second))) end
end

local function work_for_native(...) return work_for_native(yield((...)(select(2, ...)))) end
local spare_threads = {}

local function back_from_mod(outer, ok, ...)
  if ok then spare_threads[#spare_threads + 1] = thread else note_failure((...)) end
  thread = outer
  if not ok then error((...), 0) end
  return ...
end

local function count_alone()
  count()
  return sethook(count_alone, "", UNIT)
end

-- Lets a native function call one of the mod's, on a further thread. That has a countdown of its
-- own, which the profiler and the debugger leave alone.
function runtime.call_mod(...)
  local outer, spare = thread, table.remove(spare_threads)
  thread = spare or create(work_for_native)
  if not spare and config.coverage then
    sethook(thread, count_and_cover, "l", PRIMES[1])
  elseif not spare then
    sethook(thread, count_alone, "", UNIT)
  end
  return back_from_mod(outer, resume(thread, ...))
end

local function describe(value)
  if value == BUDGET then return "budget" end
  if value == HOST_ERROR then return "host" end
  local kind = type(value)
  if kind == "string" or kind == "number" then return "lua", tostring(value) end
  return "lua", "error() was given a " .. kind .. " value"
end
runtime.describe_error = describe

-- `runtime.watcher` is the profiler or the debugger. Its hook calls `advance` as ours would.
local function set_hook()
  rest_of_unit, period = UNIT, steps_to_loader > 0 and 1 or UNIT
  if runtime.watcher then
    runtime.watcher.attach(thread, period)
  elseif config.coverage then
    sethook(thread, count_and_cover, "l", PRIMES[1])
  else
    count_exactly(thread)
  end
end

-- Resumes another thread as if it were the mod's, so that a native function fails that one.
function runtime.run_aside(other)
  local own_thread, own_failure, own_spares = thread, failure, spare_threads
  thread, failure, spare_threads = other, nil, {}
  local ok, value = resume(other)
  if failure then ok, value = false, failure.value end
  thread, failure, spare_threads = own_thread, own_failure, own_spares
  return ok, value
end

-- As when the game's call unwinds, to-be-closed variables are closed, and may replace the error.
local function close_failed_thread()
  local first = failure
  failure = nil
  set_hook()
  local closed, value = coroutine.close(thread)
  if failure then first.value = failure.value elseif not closed then first.value = value end
  failure = first
end

-- Runs job(first, second) on a fresh budget. Returns true and its result, or false once the host
-- has been told of the failure.
function runtime.run(job, first, second)
  if not thread then
    thread = create(work)
    set_hook()
  end
  meter.spent, meter.refunded, next_note = 0, 0, FIRST_LINE_NOTE
  lines_left = steps_to_loader > 0 and 0 or ALLOWED
  periods_unsampled = FIRST_LINE_NOTE // LINE_NOTE_PERIOD
  local watcher = runtime.watcher
  if watcher then watcher.begin() end
  local ok, result = resume(thread, job, first, second)
  if watcher then watcher.finish() end
  if loaded_modules then keep_modules() end
  meter.spent = meter.spent - meter.refunded
  if ok and not failure then
    if meter.spent < ALLOWED then return true, result end
    result = BUDGET
  end
  -- A dead coroutine keeps its stack, which gives a line even for a memory error.
  note_failure(result)
  runtime.failed_frames = failure.frames
  close_failed_thread()
  local kind, text = describe(failure.value)
  host.fail(kind, text, unpack(failure.lines))
  thread, failure = nil, nil
  runtime.reset_encoder()
  return false
end
