-- What the host calls. Only numbers and booleans go in and out, which needs no Lua memory.
local runtime = ...
local host, config, meter, run = runtime.host, runtime.config, runtime.meter, runtime.run
local env, receive, timers = runtime.env, runtime.receive, runtime.timers
local collectgarbage, pcall, rawget, rawset, type = collectgarbage, pcall, rawget, rawset, type
local metatable_of, timers_affected = debug.getmetatable, runtime.timers_affected

local clock = runtime.sdk.time
runtime.clock = clock
clock.elapsed = 0
-- A mod may set the clock, so the host's time, which counts frames left out, is only added to it.
local host_time = 0

-- Most of a mod's tables are garbage within a tick, and so are its snapshots, which the host has to
-- keep until they are collected. Collecting all at once is fastest. At the memory cap Lua collects
-- before it gives up.
collectgarbage("incremental", 180, 400, 20)

local NAMES = config.callbacks
local callbacks = {}

local function payload() return runtime.decode_marked(receive(host.payload())) end

local function refresh(serial, changed)
  local sdk = rawget(env, "sdk")
  if type(sdk) ~= "table" then error("the global `sdk` is no longer a table", 0) end
  rawset(sdk, "snapshot", runtime.new_snapshot(serial, changed))
  return sdk
end

local function check_callbacks(result)
  if type(result) ~= "table" then
    error("the entry file must return a table of callbacks, but returned " .. type(result), 0)
  end
  local known, wrong = {}, {}
  for index = 1, #NAMES do known[NAMES[index]] = true end
  for key, value in next, result do
    if not known[key] or type(value) ~= "function" then
      wrong[#wrong + 1] = type(key) == "string" and key or "a " .. type(key) .. " key"
    end
  end
  table.sort(wrong)
  if wrong[1] then error("Unknown callback or non-function: " .. wrong[1], 0) end
  callbacks = result
end

local function call(name, argument)
  local callback = callbacks[name]
  if callback == nil then return end
  if type(callback) ~= "function" then error(name .. " is no longer a function", 0) end
  callback(argument)
end

local function update(argument, dt)
  local has_callback = callbacks.on_update ~= nil
  call("on_update", argument)
  clock.elapsed, host_time = clock.elapsed + dt, host_time + dt
  if runtime.timers_work(has_callback) then runtime.fire_timers(clock.elapsed) end
end

local function compile_entry()
  local bytecode = receive(host.bytecode())
  if bytecode then return load(bytecode, config.chunk_name, "b", env) end
  local source = receive(host.source())
  -- The game tries the text as an expression first.
  local chunk = load("return " .. source, config.chunk_name, "t", env)
  if chunk then return chunk end
  return load(source, config.chunk_name, "t", env)
end

local function load_entry(serial)
  local sdk = refresh(serial)
  sdk.settings = payload()
  if config.api == 2 then
    sdk.snapshot = runtime.decode_plain(receive(host.whole_snapshot(serial)))
  end
  local chunk, problem = compile_entry()
  if not chunk then error(problem, 0) end
  runtime.at_top_level = true
  local ok, result = run(chunk)
  runtime.at_top_level = false
  runtime.complete_metatables()
  if ok then check_callbacks(result) end
  return ok
end

local function invoke(index, serial, changed, before, dt, extra)
  local name, sdk = NAMES[index], refresh(serial, changed)
  if before ~= host_time then
    clock.elapsed, host_time = clock.elapsed + (before - host_time), before
  end
  runtime.in_fixed_update = name == "on_fixed_update"
  if runtime.in_fixed_update then return run(call, name, { dt = dt }) end
  if name == "on_update" then return run(update, { dt = dt }, dt) end
  if name == "on_ui_update" then return run(call, name, { dt = dt, paused = extra }) end
  if name == "on_event" then return run(call, name, payload()) end
  if name ~= "on_settings" then return run(call, name, runtime.NULL) end
  local change = payload()
  rawset(sdk, "settings", change.settings)
  return run(call, name, { key = change.key, value = change.value })
end

-- Besides success and cost, tells the host which per-frame callbacks it can leave out for now.
local function guarded(action)
  return function(a, b, c, d, e, f)
    local reached, ok = pcall(action, a, b, c, d, e, f)
    if not reached then
      host.lift_memory_cap()
      host.fail(runtime.describe_error(ok))
    end
    runtime.forget_orders()
    local hidden = metatable_of(callbacks) ~= nil
    return reached and ok, meter.spent,
      hidden or callbacks.on_fixed_update ~= nil,
      hidden or callbacks.on_update ~= nil or timers.count > 0 or timers_affected(),
      hidden or callbacks.on_ui_update ~= nil
  end
end

local function collect() collectgarbage() end

local function defined_at(index)
  local callback = rawget(callbacks, NAMES[index])
  local about = type(callback) == "function" and debug.getinfo(callback, "S")
  if about and about.source == config.chunk_name then return about.linedefined end
end

return guarded(load_entry), guarded(invoke), collect, defined_at, runtime.covered,
  runtime.lines_met, runtime.held_snapshots
