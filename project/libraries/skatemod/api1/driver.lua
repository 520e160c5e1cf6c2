-- The one driver's seat of API 1: its phases, its camera and the engine's sound.

local maths = require("skatemod.math")
local player = require("skatemod.api1.player")
local rider = require("skatemod.vehicle.rider")
local seat = require("skatemod.vehicle.seat")

local vec, quat, clamp = maths.vec, maths.quat, maths.clamp

local REACH, BOARDING_SPEED = 4, 3 -- metres and m/s
local CAMERA_TARGET_HEIGHT = 0.5
local VOICE = "skatemod.engine"
local PITCH_RATE, GAIN_RATE = 7, 12 -- a second
local SAFETY =
  { crash_delta_v = 6, inverted_up_y = -0.2, inverted_seconds = 0.2, eject_up_speed = 2 }
local MAX_EJECTION_SPEED = 60

local driver = {}
local car, entry, seconds, has_detached, inverted_for, voice

---The vehicle that the player is in, if any.
function driver.car()
  return car
end

local function begin(phase)
  car.phase, seconds, has_detached = phase, 0, false
end

local function follow_with_camera()
  sdk.commands.request("skatemod.camera", {
    kind = "camera_rig",
    body = car.key,
    options = {
      distance = clamp(car.numbers.camera_distance, 1, 20),
      height = clamp(car.numbers.camera_height + CAMERA_TARGET_HEIGHT, 0.2, 8),
      target_height = CAMERA_TARGET_HEIGHT,
      distance_gain = 0,
      height_gain = 0,
      fov_gain = 0,
    },
  })
end

function driver.enter(wanted)
  local skater = sdk.player.read()
  local is_near = vec.distance(skater.position, wanted.body.position) <= REACH
  local is_free = seat.is_player_free() and not player.is_moving()
  if wanted.ready and is_near and is_free and math.abs(wanted.speed) <= BOARDING_SPEED then
    car, entry, inverted_for = wanted, skater, 0
    begin("entering")
    local attach = { kind = "player_attach", body = car.key, offset = car.numbers.seat }
    sdk.commands.request("skatemod.seat", attach)
    follow_with_camera()
    car.announce("vehicle_entering")
  end
end

function driver.exit(asked)
  if car and (car ~= asked or car.phase ~= "driving") then
    return
  elseif asked and math.abs(asked.speed) > BOARDING_SPEED then
    asked.announce("vehicle_exit_blocked")
  elseif car then
    begin("exiting")
  end
end

local function vacate(event, fields)
  car.phase = "parked"
  car.announce(event, fields)
  car = nil
end

---Puts the player back where they got in.
function driver.force_out()
  player.put_on_foot(entry.position, entry.heading)
  vacate("vehicle_exited")
end

function driver.forget_world()
  car, voice = nil, nil
end

---Throws the player out after a crash or a roll, as `rider_safety` asks. They cannot be made to
---bail, so they leave on the board.
local function check_safety(features, dt)
  local limits = setmetatable(car.data.rider_safety or {}, { __index = SAFETY })
  if limits.enabled == false then
    return
  end
  local body, expected = car.body, car.expected or car.body
  local blow = vec.distance(body.linvel, expected.linvel)
  local is_inverted = quat.rotate(body.rotation, { 0, 1, 0 })[2] < limits.inverted_up_y
  -- With air control, a rider may fly upside down: only time on the ground counts.
  inverted_for = is_inverted and (blow > 0.05 or not features.tyres) and inverted_for + dt or 0
  local reason = blow >= limits.crash_delta_v and "crash"
    or inverted_for >= limits.inverted_seconds and "inverted"
  if reason then
    local at = vec.add(body.position, quat.rotate(body.rotation, car.numbers.seat))
    local velocity = vec.add(expected.linvel, { 0, limits.eject_up_speed, 0 })
    velocity = vec.scale(velocity, math.min(1, MAX_EJECTION_SPEED / vec.length(velocity)))
    player.throw(vec.add(at, { 0, 0.25, 0 }), quat.heading(body.rotation), velocity)
    local fields = { reason = reason, position = at, velocity = velocity }
    fields.angular_velocity, car.controlled_at = body.angvel, -math.huge
    vacate("vehicle_bailed", fields)
  end
end

---Reads what became of the last tick, before the mod's own callback runs.
function driver.observe(features, dt)
  local attach = sdk.snapshot.attach
  if not car then
    return
  elseif not (attach and attach.owner == sdk.mod_id and attach.body == car.key) then
    vacate("vehicle_exited")
  elseif has_detached then -- the detach found no room
    driver.force_out()
  elseif features.rider_safety then
    check_safety(features, dt)
  end
end

local function sound(dt)
  local audio = car and car.numbers.engine_audio
  if not (audio and audio.enabled) then
    if voice then
      sdk.audio.stop(VOICE, 0.4)
    end
    voice = nil
    return
  end
  local effort = math.abs(car.controls.throttle)
  local pace = math.min(math.abs(car.speed) / car.numbers.max_speed, 1)
  local revs = 0.65 * pace + 0.35 * effort
  local pitch = maths.lerp(audio.idle_pitch or 0.7, audio.max_pitch or 2.8, revs)
  local volume = car.numbers.engine_volume or audio.volume or 0.45
  local gain = volume * (0.22 + 0.65 * effort + 0.13 * pace)
  if not voice then
    voice = { pitch = pitch, gain = 0 }
    sdk.audio.play(VOICE, { path = car.sound, loop = true, spatial = false, volume = 0 })
  end
  voice.pitch = maths.lerp(pitch, voice.pitch, math.exp(-PITCH_RATE * dt))
  voice.gain = maths.lerp(gain, voice.gain, math.exp(-GAIN_RATE * dt))
  sdk.audio.update(VOICE, { pitch = clamp(voice.pitch, 0.25, 4), volume = clamp(voice.gain, 0, 1) })
end

---Ends a phase whose clip is over. Call it after the tick's physics.
function driver.advance(dt)
  if car then
    seconds = seconds + dt
    if car.phase == "entering" and seconds >= rider.duration(car.figure, "enter") then
      begin("driving")
      car.announce("vehicle_entered")
    elseif car.phase == "exiting" and seconds >= rider.duration(car.figure, "exit") then
      has_detached = true
      sdk.player.detach({ candidates = { car.numbers.exit }, ground_snap = 3 })
    end
  end
  sound(dt)
end

return driver
