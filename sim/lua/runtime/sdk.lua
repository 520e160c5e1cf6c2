-- Builds the `sdk` table from the description that the host sent.
local runtime = ...
local host, config, meter, native = runtime.host, runtime.config, runtime.meter, runtime.native
local encode, receive, field_of = runtime.encode, runtime.receive, runtime.field
local current_line, env = runtime.current_line, runtime.env
local sort, gmatch = table.sort, runtime.stock.gmatch
local next, rawget, tostring, type = next, rawget, tostring, type

-- The game's wrappers are Lua and spend the mod's budget. These are estimates of how much.
local COMMAND_COST, READER_COST = 12, 8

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

-- The game's wrapper copies some fields of a table and never sees the others.
local function picker(id, position, names)
  local known = {}
  for index = 1, #names do known[names[index]] = true end
  return function(options)
    if type(options) ~= "table" then return options end
    local picked, dropped = {}, nil
    for index = 1, #names do picked[names[index]] = options[names[index]] end
    for name in next, options do
      if not known[name] and type(name) == "string" and #name <= 64 then
        known[name], dropped = true, dropped or {}
        dropped[#dropped + 1] = name
      end
    end
    if dropped then
      sort(dropped)
      for index = 1, #dropped do host.note_dropped(id, position, dropped[index], current_line()) end
    end
    return picked
  end
end

local function as_it_is(value) return value end

local function argument_encoder(id, spec)
  assert(spec.arity <= 4, spec.name)
  if not next(spec.picks) then return encode end
  local pick = { as_it_is, as_it_is, as_it_is, as_it_is }
  for position, names in next, spec.picks do pick[position] = picker(id, position, names) end
  return function(count, a, b, c, d)
    return encode(count, pick[1](a), pick[2](b), pick[3](c), pick[4](d))
  end
end

local latest_tokens = {}
runtime.latest_tokens = latest_tokens
local builders = {}

function builders.command(id, spec)
  local arity, encode_arguments, queue = spec.arity, argument_encoder(id, spec), host.queue
  return function(a, b, c, d)
    local extra_cost, token = queue(id, current_line(), encode_arguments(arity, a, b, c, d))
    if not extra_cost then error(runtime.HOST_ERROR) end
    meter.spent = meter.spent + COMMAND_COST + extra_cost
    if token then
      latest_tokens[a] = token
      if spec.returns_token then return token end
    end
  end
end

function builders.query(id, spec)
  local arity, encode_arguments = spec.arity, argument_encoder(id, spec)
  local decode = spec.marked and runtime.decode_marked or runtime.decode_plain
  return function(a, b, c, d)
    meter.spent = meter.spent + READER_COST
    local data = receive(host.query(id, current_line(), encode_arguments(arity, a, b, c, d)))
    if data then return decode(data) end
    return nil
  end
end

local function copy(value)
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in next, value do result[key] = copy(item) end
  return result
end

-- A step of `path` is a field name, or a table that stands for one of the two arguments.
function builders.reader(id, spec)
  local path, fallback, fixed_only = spec.path, spec.fallback, spec.fixed_only
  local start, first = field_of, 1
  if path[1] == "physics" and path[2] then start, first = runtime.physics_part, 2 end
  local steps = {}
  for index = first + 1, #path do
    steps[#steps + 1] = type(path[index]) == "table" and path[index] or { name = path[index] }
  end
  local origin, length = path[first], #steps
  return function(a, b)
    meter.spent = meter.spent + READER_COST
    if fixed_only and not runtime.in_fixed_update then
      host.note_outside_fixed(id, current_line())
    end
    local value = start(sdk.snapshot, origin)
    for index = 1, length do
      if not value then break end
      local step = steps[index]
      local key = step.name
      if not key then
        if step.argument == 1 then key = a else key = b end
        if step.as_string then key = tostring(key) end
      end
      value = value[key]
    end
    if value == nil then return copy(fallback) end
    return value
  end
end

runtime.bodies = {}
for id, spec in ipairs(config.functions) do
  local body
  if spec.effect == "local" or runtime.handwritten[spec.name] then
    local handwritten = assert(runtime.handwritten[spec.name], "no sdk." .. spec.name)
    body = function(a, b, c)
      meter.spent = meter.spent + READER_COST
      return handwritten(a, b, c)
    end
  else
    body = builders[spec.effect](id, spec)
  end
  runtime.bodies[spec.name] = body
  define(spec.name, runtime.native4(body))
end
for name, value in next, config.constants do define(name, value) end
