-- Answers the host's questions about a live mod: expressions, stack frames and variables.
-- Every answer is JSON.
local runtime, python, values, heap, entry_point = ...
local getinfo, getupvalue, sethook = debug.getinfo, debug.getupvalue, debug.sethook
local env, host, config = runtime.env, runtime.host, runtime.config

local MAX_INSTRUCTIONS = 10000000
local MAX_CHILDREN = 1000
local MAX_COMPILED = 256
local HIDDEN = { _ENV = true, require = true, skatemod_modules = true }
local STANDARD_GLOBALS = { sdk = true, _G = true }
for _, name in ipairs(config.globals) do STANDARD_GLOBALS[name] = true end
for _, name in ipairs({ "math", "table", "utf8", "string" }) do STANDARD_GLOBALS[name] = true end

local frames, references = {}, {}

local function upvalues_of(closure)
  local list = {}
  for index = 1, getinfo(closure, "u").nups do
    local name, value = getupvalue(closure, index)
    if not HIDDEN[name] then list[#list + 1] = { name = name, value = value, index = index } end
  end
  return list
end

-- A top-level local outlives its file only as an upvalue of the functions that use it.
local scopes = {}

local function find_top_level_locals(scope)
  for _, object in ipairs(heap.objects({ entry_point, frames })) do
    local about = type(object) == "function" and getinfo(object, "S")
    local shadowed = about and about.source == config.chunk_name
      and scope.functions[about.linedefined]
    for _, upvalue in ipairs(shadowed and upvalues_of(object) or {}) do
      local name = upvalue.name
      if scope.names[name] and not shadowed[name] and not scope.holders[name] then
        -- A function of our own shares the upvalue, so that the mod's closure can still be freed.
        local value
        local function holder() return value end
        debug.upvaluejoin(holder, 1, object, upvalue.index)
        scope.holders[name] = holder
      end
    end
  end
end

local require_live = runtime.native(function(name)
  local value = runtime.loaded_module(name)
  if value == nil then
    error("the mod has not loaded or not kept a module " .. values.text(name), 0)
  end
  return value
end)

local file, frame -- where the expression that is running looks for names

local function look_up(_, name)
  for _, list in ipairs(frame and { frame.locals, upvalues_of(frame.closure) } or {}) do
    for index = #list, 1, -1 do
      if list[index].name == name and name ~= "require" then return list[index].value end
    end
  end
  local scope = scopes[file]
  if scope.names[name] then
    if not scope.holders[name] then find_top_level_locals(scope) end
    if scope.holders[name] then return scope.holders[name]() end
    if rawget(env, name) == nil then
      error("no function of " .. file .. " uses the local `" .. name .. "`, so it is gone", 0)
    end
  end
  if name == "require" then return require_live end
  return rawget(env, name)
end

-- These change nothing, so an expression that calls no others needs no checkpoint.
local PURE = { [require_live] = true, [type] = true, [tonumber] = true }
for _, each in next, math do PURE[each] = true end
-- The generator's state is out of a checkpoint's reach.
local RANDOM = { [math.random] = true, [runtime.standard.math.randomseed] = true }
local NEEDS_CHECKPOINT = {}

local index_names = runtime.native(look_up)
local NAMES = setmetatable({}, { __index = index_names })
PURE[index_names] = true

local function run(chunk, may_change)
  local thread = coroutine.create(chunk)
  -- A native hook, as Lua would lose a count event that fell inside one written in Lua.
  sethook(thread, coroutine.wrap(function(event)
    while event ~= "count" do
      local called = getinfo(thread, 1, "f").func
      if RANDOM[called] then error({ "an expression cannot use the mod's random numbers" }) end
      if not (may_change or PURE[called] or called == chunk) then error(NEEDS_CHECKPOINT) end
      event = coroutine.yield()
    end
    error({ "the expression does not end" })
  end), "c", MAX_INSTRUCTIONS)
  return runtime.run_aside(thread)
end

local function reference_to(value)
  if type(value) ~= "table" or next(value) == nil then return 0 end
  references[#references + 1] = value
  return #references
end

local function outcome(ok, value, form)
  if not ok then
    local own = type(value) == "table" and rawget(value, 1)
    local kind, text = runtime.describe_error(value)
    return values.json({ error = own or text or "", from_host = kind == "host" })
  end
  if form == "truth" then return value and "true" or "false" end
  local reference = form == "variable" and reference_to(value) or 0
  local data = form == "data" and values.json(value) or "null"
  return "[" .. data .. "," .. values.json({ values.text(value), type(value), reference }) .. "]"
end

local compiled, compiled_count = {}, 0

local function compile(expression)
  if not compiled[expression] then
    if compiled_count == MAX_COMPILED then compiled, compiled_count = {}, 0 end
    local chunk, problem = load("return " .. expression, "=expression", "t", NAMES)
    if not chunk then return nil, problem end
    compiled[expression], compiled_count = chunk, compiled_count + 1
  end
  return compiled[expression]
end

local function ignore() end

local requests = {}

-- `form` is "data", "variable" or "truth". `level` is a frame's number, or 0 for none.
function requests.evaluate(expression, in_file, level, form, serial)
  local chunk, problem = compile(expression)
  if not chunk then return outcome(false, problem) end
  file, frame = in_file, frames[level]
  if not scopes[file] then scopes[file] = load(python.scope(file), "", "t", {})() end
  if not runtime.stock.find(expression, "sdk", 1, true) then
    local ok, value = run(chunk, false)
    if not rawequal(value, NEEDS_CHECKPOINT) then return outcome(ok, value, form) end
  end
  local restore = heap.checkpoint({ runtime, entry_point, frames })
  for name in next, host do
    if name:sub(1, 5) == "note_" then host[name] = ignore end
  end
  if level == 0 then rawset(runtime.sdk, "snapshot", runtime.new_snapshot(serial)) end
  local ok, value = run(chunk, true)
  local described, answer = pcall(outcome, ok, value, form)
  restore()
  return described and answer or outcome(false, answer)
end

-- Reads the stack of the paused mod, or that at which it failed.
function requests.open_stack(failed)
  frames, references = failed and (runtime.failed_frames or {}) or runtime.frames(), {}
  local rows = {}
  for level, each in ipairs(frames) do
    rows[level] = { getinfo(each.closure, "S").linedefined, each.line }
  end
  return values.json(rows)
end

function requests.close_stack()
  frames, references, frame = {}, {}, nil
  return "null"
end

local function fields_of(owner, left_out)
  local list = {}
  for _, key in ipairs(values.keys(owner)) do
    if not left_out[key] then
      list[#list + 1] = { name = values.key_text(key), value = rawget(owner, key) }
    end
  end
  return list
end

local LISTS = {
  locals = function(level) return frames[level] and frames[level].locals or {} end,
  upvalues = function(level) return frames[level] and upvalues_of(frames[level].closure) or {} end,
  globals = function() return fields_of(env, STANDARD_GLOBALS) end,
  fields = function(reference) return fields_of(references[reference] or {}, {}) end,
}

function requests.variables(kind, number)
  local rows, list = {}, LISTS[kind](number)
  for _, each in ipairs(list) do
    if #rows == MAX_CHILDREN then
      rows[#rows + 1] = { "...", #list - MAX_CHILDREN .. " more", "", 0 }
      break
    elseif kind ~= "locals" or not HIDDEN[each.name] then
      local value = each.value
      rows[#rows + 1] = { each.name, values.text(value), type(value), reference_to(value) }
    end
  end
  return values.json(rows)
end

return function(name, ...) return requests[name](...) end
