-- Builds the `sdk` table from the description that the host sent.
local runtime = ...
local host, config, meter, native = runtime.host, runtime.config, runtime.meter, runtime.native
local encode, receive, field_of = runtime.encode, runtime.receive, runtime.field
local current_line, env, standard = runtime.current_line, runtime.env, runtime.standard
local use_global, through_sdk = runtime.use_global, runtime.through_sdk
local metatable_of, sort, gmatch = debug.getmetatable, table.sort, runtime.stock.gmatch
local next, rawget, tostring, type = next, rawget, tostring, type

local function namespace(prefix)
  local noted = {}
  return setmetatable({}, {
    __index = native(function(_, name)
      if type(name) == "string" and not noted[name] and #name <= 64 then
        noted[name] = true
        host.note_missing(prefix .. name, current_line())
      end
    end),
  })
end

local sdk = namespace("")
env.sdk, runtime.sdk = sdk, sdk

local function define(dotted, value)
  local owner, last, prefix = sdk, nil, ""
  for name in gmatch(dotted, "[^.]+") do
    if last then
      prefix = prefix .. last .. "."
      owner[last] = rawget(owner, last) or namespace(prefix)
      owner = owner[last]
    end
    last = name
  end
  owner[last] = value
end

-- The game's wrapper copies some fields of a table and never sees the others. `savings` has, for
-- each of those fields, the instructions that the wrapper saves when the mod gives it.
local function picker(id, position, savings)
  local reported = {}
  return function(options)
    if type(options) ~= "table" then return options end
    local saved, dropped = 0, nil
    for name in next, options do
      local saving = savings[name]
      if saving then
        saved = saved + saving
      else
        dropped = dropped or {}
        if not reported[name] and type(name) == "string" and #name <= 64 then
          reported[name], dropped[#dropped + 1] = true, name
        end
      end
    end
    meter.refunded = meter.refunded + saved
    if dropped then
      sort(dropped)
      for index = 1, #dropped do host.note_dropped(id, position, dropped[index], current_line()) end
    elseif not metatable_of(options) then
      return options
    end
    local picked = {}
    for name in next, savings do picked[name] = options[name] end
    return picked
  end
end

local function argument_encoder(id, spec)
  local position = spec.picked
  if not position then return encode end
  local pick = picker(id, position, spec.savings)
  return function(count, a, b, c, d, e, f)
    if position == 2 then b = pick(b)
    elseif position == 3 then c = pick(c)
    elseif position == 1 then a = pick(a)
    elseif position == 4 then d = pick(d)
    elseif position == 5 then e = pick(e)
    else f = pick(f) end
    return encode(count, a, b, c, d, e, f)
  end
end

local function copy(value)
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in next, value do result[key] = copy(item) end
  return result
end

local latest_tokens = {}
runtime.latest_tokens = latest_tokens
local builders = {}

function builders.command(id, spec)
  local encode_arguments = argument_encoder(id, spec)
  local sender = runtime.sender(id, spec.arity, encode_arguments, host.queue, host.queue_quickly)
  return function(a, b, c, d, e, f)
    local token = sender.send(a, b, c, d, e, f)
    if token == false then error(runtime.HOST_ERROR) end
    if token then
      latest_tokens[a] = token
      if spec.returns_token then return token end
    end
  end
end

function builders.query(id, spec)
  local arity, encode_arguments = spec.arity, argument_encoder(id, spec)
  local sender = runtime.sender(id, arity, encode_arguments, host.query, host.query_quickly)
  local decode = spec.marked and runtime.decode_marked or runtime.decode_plain
  local default_cost = spec.default_cost
  return function(a, b, c)
    if default_cost and not (arity == 2 and b or c) then
      meter.refunded = meter.refunded - default_cost
    end
    local data, cap_lifted = sender.send(a, b, c)
    if cap_lifted or data == false then receive(data, cap_lifted) end
    if data then return decode(data) end
    return nil
  end
end

-- A step of `path` is a field name, or a table that stands for an argument or the mod's id.
function builders.reader(id, spec)
  local path, fallback, absent_cost = spec.path, spec.fallback, spec.extra.absent or 1
  local origin, first, start = path[1], 2, field_of
  local fixed_only = origin == "physics"
  if spec.calls then
    local call = through_sdk(spec.calls)
    start = function() return (call()) end
  elseif fixed_only then
    origin, first, start = path[2], 3, runtime.physics_part
  end
  local length = #path
  if length == 1 and start == field_of then
    return function()
      local value = field_of(env.sdk.snapshot, origin)
      if value == nil then return copy(fallback) end
      return value
    end
  end
  -- For each step, the number of the argument that gives its key; 0 is the mod's id.
  local key_from = {}
  for index = first, length do
    key_from[index] = type(path[index]) == "table" and (path[index].argument or 0)
  end
  return function(a, b)
    if fixed_only and not runtime.in_fixed_update then
      host.note_outside_fixed(id, current_line())
    end
    local value = start(env.sdk.snapshot, origin)
    for index = first, length do
      if not value then
        meter.refunded = meter.refunded - absent_cost * (length - index + 1)
        break
      end
      local key, from = path[index], key_from[index]
      if from then
        local step = key
        if from == 1 then key = a
        elseif from > 0 then key = b
        else key = env.sdk.mod_id end
        if step.as_string then key = tostring(key) end
      end
      value = value[key]
    end
    if value == nil then return copy(fallback) end
    return value
  end
end

-- A command whose wrapper calls another through `sdk` goes there only if the mod has replaced it.
local function forwarding(spec, body)
  local forward = runtime.forwards[spec.name]
  local call, is_replaced = through_sdk(spec.calls or forward.to)
  return function(a, b, c)
    if not is_replaced() or forward and forward.applies and not forward.applies(a) then
      meter.refunded = meter.refunded - spec.called_cost
      return body(a, b, c)
    end
    if forward then a, b, c = forward.arguments(a, b, c) end
    call(a, b, c)
  end
end

local function build(id, spec)
  local make, body = runtime.handwritten[spec.name], nil
  if spec.effect ~= "local" then body = builders[spec.effect](id, spec) end
  if make then body = make(spec.extra, body) end
  assert(body, "handwritten.lua lacks sdk." .. spec.name)
  if spec.effect == "command" and (spec.calls or runtime.forwards[spec.name]) then
    return forwarding(spec, body)
  end
  return body
end

-- Charges what the game's wrapper costs, and fails where it would on a global of the mod's.
local function wrapped(spec, body)
  local cost, uses, name = spec.cost, spec.uses, "sdk." .. spec.name
  assert(#uses <= 3)
  local first, second, third = uses[1], uses[2], uses[3]
  if not first then
    return function(...)
      meter.refunded = meter.refunded - cost
      return body(...)
    end
  end
  local first_value, second_value, third_value = standard[first], standard[second], standard[third]
  return function(...)
    meter.refunded = meter.refunded - cost
    if env[first] ~= first_value or second and env[second] ~= second_value
      or third and env[third] ~= third_value then
      for index = 1, #uses do
        if not use_global(name, uses[index]) and spec.returns then return copy(spec.fallback) end
      end
    end
    return body(...)
  end
end

-- A mod uses few of the functions, so each is built at its first call.
local bodies, ids = runtime.bodies, {}
setmetatable(bodies, {
  __index = function(_, name)
    local spec = runtime.decode_plain(receive(host.describe_function(ids[name])))
    bodies[name] = wrapped(spec, build(ids[name], spec))
    return bodies[name]
  end,
})

for id, name in ipairs(config.functions) do
  ids[name] = id
  runtime.natives[name] = runtime.sdk_native(bodies, name)
  define(name, runtime.natives[name])
end
for name, value in next, config.constants do define(name, value) end
