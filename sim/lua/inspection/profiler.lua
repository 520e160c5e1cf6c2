-- Samples where a mod's instructions go, and counts its calls.
--
-- The hook is a C function whose body runs on another coroutine, so it costs the mod nothing.
local runtime, python = ...
local config, meter, covered, advance = runtime.config, runtime.meter, runtime.covered,
  runtime.advance
local getinfo, sethook, yield, concat = debug.getinfo, debug.sethook, coroutine.yield, table.concat

local MASK, MASK_WITHOUT_CALLS = config.coverage and "cl" or "c", config.coverage and "l" or ""
local MAX_DEPTH = 100
-- The mean distance between samples grows with the cost of recent callbacks, within these limits.
local MIN_PERIOD, MAX_PERIOD = 12, 400
local SAMPLES_BEFORE_SLOWING = 1000
-- The call hook costs several times a small call. So once a mod has made very many, a callback's
-- calls past its first ones are estimated from a recent run of it, in proportion to instructions.
local EXACT_CALLS, EXACT_CALLS_PER_CALLBACK, REUSES = 200000, 1000, 15
local MARGIN_INSTRUCTIONS = 4 * MAX_PERIOD

local thread, running
-- A tree of this callback's stacks, from the innermost function outwards, under each line.
local lines, calls, total, samples = {}, {}, 0, 0
local all_calls, call_count, callback, counted = 0, 0, nil, nil
local later_calls = {} -- by callback: a recent run's `counts` and `instructions`, and its `reuses`
local later_from, unhooked_until = 0, math.mininteger
local recent_cost, mean_period = 0, MIN_PERIOD

-- The line on which each function begins, or false if it is not the mod's.
local first_lines = setmetatable({}, {
  __mode = "k",
  __index = function(known, closure)
    local about = getinfo(closure, "S")
    known[closure] = about.source == config.chunk_name and about.linedefined
    return known[closure]
  end,
})

local function child(node, key)
  local found = node[key]
  if not found then
    found = {}
    node[key] = found
  end
  return found
end

local function charge(instructions)
  local node
  for level = 1, MAX_DEPTH do
    local frame = getinfo(thread, level, node and "f" or "fl")
    if not frame then break end
    local first = first_lines[frame.func]
    if first then node = child(node or child(lines, frame.currentline), first) end
  end
  if node then node.cost, total = (node.cost or 0) + instructions, total + instructions end
end

-- Random, so that the samples do not lock onto one place in a loop.
local seed = 1
local function random_period()
  seed, samples = (seed * 1103515245 + 12345) & 0x7fffffff, samples + 1
  local mean = samples > SAMPLES_BEFORE_SLOWING and MAX_PERIOD or mean_period
  return 1 + (seed >> 8) % (2 * mean - 1)
end

local function begin_later_calls()
  local recent = later_calls[callback or false]
  later_from = total
  if recent and recent.reuses < REUSES and all_calls > EXACT_CALLS then
    -- The call hook can only be set again at a count event, which has to come before the end.
    counted, unhooked_until = nil, total + recent.instructions - MARGIN_INSTRUCTIONS
  else
    counted = {}
    later_calls[callback or false] = { counts = counted, reuses = 0 }
  end
end

local function add_later_calls()
  local recent, instructions = later_calls[callback or false], total - later_from
  if counted then recent.instructions = instructions else recent.reuses = recent.reuses + 1 end
  local alike = math.abs(instructions - recent.instructions) < MARGIN_INSTRUCTIONS
  local scale = alike and 1 or instructions / math.max(recent.instructions, 1)
  for first, count in next, recent.counts do
    calls[first] = (calls[first] or 0) + math.floor(count * scale + 0.5)
  end
end

local watcher = {}

function watcher.attach(new_thread, to_advance)
  thread = new_thread
  local sampled = random_period()
  local to_sample, hook, period = sampled, nil, math.min(to_advance, sampled)
  hook = coroutine.wrap(function(event, line)
    while true do
      if event == "count" then
        to_advance, to_sample = to_advance - period, to_sample - period
        if to_sample == 0 then
          charge(sampled)
          sampled = random_period()
          to_sample = sampled
        end
        if to_advance == 0 then
          running = false -- what it adds to the meter has been sampled already
          to_advance = advance()
          running = true
        end
        period = to_advance < to_sample and to_advance or to_sample
        sethook(thread, hook, total < unhooked_until and MASK_WITHOUT_CALLS or MASK, period)
      elseif event ~= "line" then
        if call_count == EXACT_CALLS_PER_CALLBACK then begin_later_calls() end
        call_count = call_count + 1
        local first = counted and first_lines[getinfo(thread, 1, "f").func]
        if first then counted[first] = (counted[first] or 0) + 1 end
        if first and counted == calls then callback = callback or first end
      elseif line then
        covered[line] = covered[line] + 1
      end
      event, line = yield()
    end
  end)
  sethook(thread, hook, MASK, period)
end

function watcher.begin()
  lines, calls, total, samples, running = {}, {}, 0, 0, true
  call_count, callback, counted, unhooked_until = 0, nil, calls, math.mininteger
end

local function list_stacks(rows, node, path)
  for key, value in next, node do
    if key == "cost" then
      rows[#rows + 1] = value .. path
    else
      list_stacks(rows, value, path .. " " .. key)
    end
  end
  return rows
end

-- Sends "COST LINE FUNCTION CALLER..." rows, "FUNCTION CALLS" pairs, and if those are estimates.
function watcher.finish()
  running, all_calls = false, all_calls + call_count
  if call_count > EXACT_CALLS_PER_CALLBACK then add_later_calls() end
  recent_cost = 0.98 * recent_cost + 0.02 * total
  local wanted = math.floor(1.5 * math.sqrt(math.max(recent_cost, 0)))
  mean_period = math.max(MIN_PERIOD, math.min(MAX_PERIOD, wanted))
  local counts = {}
  for first, count in next, calls do counts[#counts + 1] = first .. " " .. count end
  python.profiled(concat(list_stacks({}, lines, ""), "\n"), concat(counts, " "), not counted)
end

-- The runtime adds the cost of the game's own code to the meter, and refunds that of ours. Seeing
-- each change puts it on the line that caused it.
local amounts = { spent = meter.spent, refunded = meter.refunded }
meter.spent, meter.refunded = nil, nil
setmetatable(meter, {
  __index = amounts,
  __newindex = runtime.native4(function(_, field, value)
    if running then charge((value - amounts[field]) * (field == "spent" and 1 or -1)) end
    amounts[field] = value
  end),
})

runtime.watcher = watcher
