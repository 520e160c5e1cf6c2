-- A car's model, wheels and engine sound.

local maths = require("skatemod.math")

local quat, clamp = maths.quat, maths.clamp
local cos, sin = math.cos, math.sin

local effects = {}

---Draws the car. Without a model, the collider is drawn as a box.
---@param body? string by default the body with the mesh's key
function effects.show(key, car, body)
  local scale = car.model_scale
  sdk.graphics.mesh(key, car.model == "" and {
    body = body or key,
    position = car.collider_offset,
    scale = maths.vec.scale(car.half_extents, 2),
  } or {
    body = body or key,
    path = car.model,
    position = car.model_offset,
    rotation = quat.from_heading(car.model_yaw),
    scale = { scale, scale, scale },
  })
end

---Poses the wheels, relative to their nodes, which are modelled at full suspension length.
---@param wheels skatemod.Wheel[]
function effects.pose_wheels(key, car, wheels)
  if car.model == "" then
    return
  end
  local x, z = cos(car.model_yaw), sin(car.model_yaw) -- the axle
  for index = 1, #wheels do
    local wheel, node = wheels[index], car.wheels[index].node
    if node then
      local half_sine = sin(wheel.spin / 2)
      local spin = { x * half_sine, 0, z * half_sine, cos(wheel.spin / 2) }
      sdk.graphics.node_transform(key, node, {
        position = { 0, (car.suspension_length - wheel.length) / car.model_scale, 0 },
        rotation = quat.multiply(quat.from_heading(wheel.steering), spin),
      })
    end
  end
end

---Keeps the engine's voice on `body`, or silent if that is nil. `voice` holds its state.
function effects.sound(voice, car, body, speed, throttle, dt)
  local audio = car.engine_audio
  body = voice.path and audio.enabled and body or nil
  local idle, top = audio.idle_pitch or 0.7, audio.max_pitch or 2.8
  if body ~= voice.body then
    voice.body, voice.pitch, voice.volume = body, idle, 0
    if body then
      sdk.audio.play(voice.key, { path = voice.path, body = body, loop = true, volume = 0 })
    else
      sdk.audio.stop(voice.key, 0.3)
    end
  end
  if body then
    local effort, pace = math.abs(throttle), math.min(math.abs(speed) / car.max_speed, 1)
    local loudest = (audio.volume or 0.45) * (car.engine_volume or 1)
    local volume = loudest * (0.25 + 0.6 * effort + 0.15 * pace)
    if voice.is_rolling then
      effort, volume = pace, loudest * math.sqrt(pace)
    end
    local follow = 1 - math.exp(-8 * dt)
    voice.pitch = maths.lerp(voice.pitch, maths.lerp(idle, top, 0.7 * pace + 0.3 * effort), follow)
    voice.volume = maths.lerp(voice.volume, volume, follow)
    sdk.audio.update(voice.key, {
      pitch = clamp(voice.pitch, 0.25, 4),
      volume = clamp(voice.volume, 0, 1),
    })
  end
end

return effects
