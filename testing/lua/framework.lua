-- `describe` and `it`, the game's handles, and a standard library without files or processes.
local host, assertions, shown = ...
local getinfo, sethook, stock_load = debug.getinfo, debug.sethook, load
local error, next, rawget, select, setmetatable, tostring, type, xpcall =
  error, next, rawget, select, setmetatable, tostring, type, xpcall
local concat, pack, sort, unpack = table.concat, table.pack, table.sort, table.unpack
local move = table.move

local INSTRUCTIONS_PER_CHECK = 100000
local KEY_RANKS = { number = 1, string = 2 }

io, package, dofile, loadfile, python = nil, nil, nil, nil, nil
os = { clock = os.clock, date = os.date, difftime = os.difftime, time = os.time }
debug = { getinfo = getinfo, traceback = debug.traceback }
assert = assertions
math.randomseed(0)

function load(chunk, name, _, ...) return stock_load(chunk, name, "t", ...) end

-- The metatable of the game's records, which notices a test that reads a field that they lack.
local RECORD, readings = {}, setmetatable({}, { __mode = "k" })

local function is_data(value)
  return type(value) == "table" and (getmetatable(value) or RECORD) == RECORD
end

function print(...)
  local parts = pack(...)
  for index = 1, parts.n do
    local value = parts[index]
    parts[index] = is_data(value) and shown(value) or tostring(value)
  end
  host.print(concat(parts, "\t"))
end

-- Tests made in a loop have to come in the same order in every process.
local stock_pairs = pairs
function pairs(subject)
  local step, state, first = stock_pairs(subject)
  if step ~= next or type(state) ~= "table" then return step, state, first end
  local keys, at = {}, 0
  for key in next, state do keys[#keys + 1] = key end
  sort(keys, function(a, b)
    local rank_a, rank_b = KEY_RANKS[type(a)] or 3, KEY_RANKS[type(b)] or 3
    if rank_a ~= rank_b or rank_a == 3 then return rank_a < rank_b end
    return a < b
  end)
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(state, keys[at]) ~= nil
    if keys[at] ~= nil then return keys[at], rawget(state, keys[at]) end
  end
end

-- The lines of test files that are running, innermost first, as "LINE FILE" rows.
local function stack()
  local rows = {}
  for level = 2, 40 do
    local frame = getinfo(level, "Sl")
    if not frame then break end
    if frame.currentline > 0 and frame.source:sub(1, 1) == "@" then
      rows[#rows + 1] = frame.currentline .. " " .. frame.source:sub(2)
    end
  end
  return concat(rows, "\n")
end

function RECORD.__index(record, name)
  if readings[record] and type(name) == "string" and getinfo(2, "S").source:sub(1, 1) == "@" then
    host.absent(readings[record], name, stack())
  end
end

local function mark_record(record, reading)
  readings[record] = reading
  setmetatable(record, RECORD)
end

-- Adds `more` to a list that the host keeps. Returns that list, and a copy for the test.
local function extend(kept, more)
  kept = kept or {}
  move(more, 1, #more, #kept + 1, kept)
  return kept, move(kept, 1, #kept, 1, {})
end

local function compile(file, text)
  local chunk, problem = stock_load(text, "@" .. file, "t")
  return chunk or error(problem, 0)
end

-- What a file written for busted requires is there already.
local modules = { luassert = assertions, busted = _G, ["busted.runner"] = function() end }
function require(name)
  if modules[name] == nil then
    local file, text = host.module(tostring(name))
    if not file then error(text, 0) end
    local value = compile(file, text)(name)
    modules[name] = value == nil or value
  end
  return modules[name]
end

local failed -- the first error that nothing caught: { value, stack }

local function note(value)
  failed = failed or { value, stack() }
end

local function handle(number)
  return setmetatable({}, {
    __name = "game",
    __index = function(self, name)
      if type(name) ~= "string" then return nil end
      return function(first, ...)
        if first ~= self then error(("write game:%s(...) with a colon"):format(name), 0) end
        local arguments, raised = pack(...), nil
        for index = 1, arguments.n do
          local callback = arguments[index]
          if type(callback) == "function" then
            -- An error must not unwind through the host, so it is raised again afterwards.
            arguments[index] = function()
              local ok, value = xpcall(callback, function(e) raised = { e, stack() } end)
              return ok, value
            end
          end
        end
        local status, value = host.call(number, name, stack(), unpack(arguments, 1, arguments.n))
        if raised then
          host.blame(raised[2])
          error(raised[1], 0)
        end
        if status == "failed" then error(value, 0) end
        if status == "handle" then return handle(value) end
        return value
      end
    end,
  })
end

local SKIP = {}
local tests, running, cleanups = {}, false, {}

local function new_group(name, parent)
  return { name = name, parent = parent, setup = {}, before = {}, after = {}, teardown = {} }
end
local group = new_group()

local function declare(what, name, body, body_optional)
  if running then error(what .. " cannot be used inside a test", 0) end
  if type(name) ~= "string" or type(body) ~= "function" and not (body_optional and body == nil) then
    error(("write %s(\"a name\", function(%s) ... end)"):format(what, what == "it" and "game" or ""), 0)
  end
  return group.name and group.name .. " " .. name or name
end

function describe(name, body)
  group = new_group(declare("describe", name, body), group)
  body()
  group = group.parent
end

function it(name, body)
  tests[#tests + 1] = { name = declare("it", name, body, true), body = body, group = group, at = stack() }
end

function pending(name)
  if running then error(SKIP) end
  it(name)
end

local function hook_adder(what, list)
  return function(body)
    if running or type(body) ~= "function" then
      error(("write %s(function(game) ... end), outside the tests"):format(what), 0)
    end
    group[list][#group[list] + 1] = body
  end
end
before_each, after_each = hook_adder("before_each", "before"), hook_adder("after_each", "after")
-- Every test has a Lua state of its own, so what busted runs once has to run for each.
setup, teardown = hook_adder("setup", "setup"), hook_adder("teardown", "teardown")
lazy_setup, strict_setup, lazy_teardown, strict_teardown = setup, setup, teardown, teardown
context, insulate, expose, test, spec = describe, describe, describe, it, it

function finally(body)
  if not running or type(body) ~= "function" then
    error("write finally(function() ... end), inside a test", 0)
  end
  cleanups[#cleanups + 1] = body
end

local function watch()
  local verdict = host.stuck()
  if not verdict then return end
  note(verdict)
  -- From now on every instruction of a test fails, so no pcall keeps it alive.
  sethook(function()
    if getinfo(2, "S").source:sub(1, 1) == "@" then error(verdict, 0) end
  end, "", 1)
end

local function guarded(action, ...)
  sethook(watch, "", INSTRUCTIONS_PER_CHECK)
  local ok = xpcall(action, note, ...)
  sethook()
  if not ok then failed = failed or { "the test ran out of memory", "" } end
end

local function verdict()
  if not failed then return "passed" end
  if failed[1] == SKIP then return "skipped" end
  local ok, text = xpcall(is_data(failed[1]) and shown or tostring, tostring, failed[1])
  return "failed", ok and text or "an error that cannot be shown", failed[2]
end

local function from_outside(level, list, game)
  if level.parent then from_outside(level.parent, list, game) end
  for index = 1, #level[list] do level[list][index](game) end
end

local function from_inside(level, list, game)
  for index = 1, #level[list] do guarded(level[list][index], game) end
  if level.parent then from_inside(level.parent, list, game) end
end

local function load_file(file, text)
  guarded(function()
    local script = compile(file, text)()
    if #tests == 0 and type(script) == "function" then
      tests[1] = { name = file, body = script, group = group, at = "1 " .. file }
    end
  end)
  for index = 1, #tests do host.found(tests[index].name, tests[index].at) end
  return verdict()
end

local function run_test(index)
  local chosen, game = tests[index], handle(0)
  if not chosen.body then return "skipped" end
  running = true
  guarded(function()
    from_outside(chosen.group, "setup", game)
    from_outside(chosen.group, "before", game)
    chosen.body(game)
  end)
  for number = #cleanups, 1, -1 do guarded(cleanups[number], game) end
  from_inside(chosen.group, "after", game)
  from_inside(chosen.group, "teardown", game)
  return verdict()
end

return load_file, run_test, mark_record, extend
