-- Targets for game objects, with the ranges that its commands accept.

local check = require("skatemod.internal.check")
local scheduler = require("skatemod.actions.scheduler")
local target = require("skatemod.actions.target")
local values = require("skatemod.actions.values")

local function range(size, low, high)
  return { size = size, low = low, high = high }
end

local POINT, OFFSET, ROTATION = range(3, -1e5, 1e5), range(3, -100, 100), range(4, -1, 1)
local BODY = { position = POINT, rotation = ROTATION }
local MESH = { position = POINT, rotation = ROTATION, scale = range(3, 1e-4, 100) }
local CAMERA = { position = POINT, look_at = POINT }
local VOICE = { volume = range(1, 0, 1), pitch = range(1, 0.25, 4), position = POINT }
local LIGHT = {
  position = POINT,
  offset = OFFSET,
  color = range(3, 0, 1),
  intensity = range(1, 0, 1e6),
  range = range(1, 0.1001, 200),
}

local function rules_for(properties, rules)
  for name, property in pairs(properties) do
    local what = property.size == 1 and "a number" or ("a list of %d numbers"):format(property.size)
    rules[name] = check.optional(check.rule(what, function(value)
      return values.rule.accepts(value) and values.size(value) == property.size
    end))
  end
  return rules
end

local function thing(kind, properties, start, fields, remove)
  fields.kind, fields.properties, fields.values = kind, properties, {}
  for name in pairs(properties) do
    fields.values[name] = values.copy(start[name])
  end
  function fields.remove(self)
    scheduler.release(self)
    remove()
  end
  return target.new(fields)
end

local things = {}

---A body's `position` and `rotation`. Make it kinematic: a dynamic body keeps its velocity.
---@param key string
---@return skatemod.Target
function things.body(key)
  check.argument("actions.body", "the key", key, check.key)
  local fields = { body = key }
  function fields.read(property)
    local body = sdk.physics.read(key)
    return body and body[property]
  end
  function fields.command(shown)
    shown.kind, shown.key = "physics_set_pose", key
    return shown
  end
  return thing("body", BODY, {}, fields, function()
    sdk.physics.remove(key)
  end)
end

---A mesh's `position`, `rotation` and `scale`.
---@param key string
---@param start? { position?: skatemod.Vec, rotation?: skatemod.Quat, scale?: skatemod.Vec }
---@return skatemod.Target
function things.mesh(key, start)
  check.argument("actions.mesh", "the key", key, check.key)
  check.fields("actions.mesh", start or {}, rules_for(MESH, {}))
  local fields = {}
  function fields.command(shown)
    return { kind = "graphics_transform", key = key, options = shown }
  end
  return thing("mesh", MESH, start or {}, fields, function()
    sdk.graphics.remove(key)
  end)
end

---A light's `position`, `offset`, `color`, `intensity` and `range`.
---@param key string
---@param options table all that `sdk.graphics.light` was given, as each change replaces the light
---@return skatemod.Target
function things.light(key, options)
  local rules = {}
  for _, name in ipairs({ "kind", "body", "direction", "inner_angle", "outer_angle" }) do
    rules[name] = check.anything
  end
  check.argument("actions.light", "the key", key, check.key)
  check.fields("actions.light", options, rules_for(LIGHT, rules))
  local fields = {}
  function fields.command(shown)
    for name, value in pairs(options) do
      shown[name] = shown[name] or value
    end
    return { kind = "graphics_light", key = key, options = shown }
  end
  return thing("light", LIGHT, options, fields, function()
    sdk.graphics.remove(key)
  end)
end

---A fixed camera's `position` and `look_at`. `remove` gives the camera back to the game.
---@param start { position: skatemod.Vec, look_at?: skatemod.Vec }
---@return skatemod.Target
function things.camera(start)
  local rules = { position = check.vec, look_at = check.optional(check.vec) }
  check.fields("actions.camera", start, rules)
  local fields = {}
  function fields.command(shown)
    shown.kind = "camera_set"
    return shown
  end
  return thing("camera", CAMERA, start, fields, function()
    sdk.camera.clear()
  end)
end

---A playing sound's `volume`, `pitch` and `position`.
---@param key string
---@param start? { volume?: number, pitch?: number, position?: skatemod.Vec }
---@return skatemod.Target
function things.voice(key, start)
  check.argument("actions.voice", "the key", key, check.key)
  check.fields("actions.voice", start or {}, rules_for(VOICE, {}))
  local fields = {}
  function fields.command(shown)
    return { kind = "audio_update", key = key, options = shown }
  end
  return thing("voice", VOICE, start or {}, fields, function()
    sdk.audio.stop(key)
  end)
end

return things
