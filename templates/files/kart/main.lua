-- A drivable vehicle. Its shape and handling are in vehicle.json; this file connects it to the
-- player: the keys, the settings in the mod menu and the HUD.

local NAME = "@@name@@"
local KART = "kart" -- the key by which the game knows our vehicle
local DEFINITION = "vehicle.json"
local SPAWN_AHEAD = 3 -- metres
local DROP_HEIGHT = 1 -- metres
local PAD_RESET = 0x80 -- a click of the right stick

-- Settings ------------------------------------------------------------------------------------

local definition = sdk.read_text(DEFINITION)
local needs_tuning = false

-- Settings are percentages of the numbers in vehicle.json, so that the file stays the one place
-- where handling is set. The game stops a mod that tunes a value out of its range.
local function scaled(field, percent, lowest, highest)
  local base = tonumber(definition:match('"' .. field .. '"%s*:%s*([%d.eE+-]+)') or "")
  return base and math.max(lowest, math.min(highest, base * percent / 100))
end

local function tune()
  local settings = sdk.settings
  sdk.vehicle.tune(KART, {
    engine_force = scaled("engine_force", settings.power, 0, 100000),
    max_speed = scaled("max_speed", settings.top_speed, 1, 100),
    brake_impulse = scaled("brake_impulse", settings.brakes, 0, 10000),
    steering_angle = scaled("steering_angle", settings.steering, 0.01, 1.2),
    tire_grip = scaled("tire_grip", settings.grip, 0.1, 20),
    engine_volume = scaled("volume", settings.engine_volume, 0, 1),
  })
  needs_tuning = false
end

-- Driving -------------------------------------------------------------------------------------

local was_down = {}

-- The game reports what is held. This is true only in the tick in which a button goes down.
local function pressed(name, down)
  local fresh = down and not was_down[name]
  was_down[name] = down
  return fresh
end

local last_position

-- The game puts a vehicle at rest to sleep. It then reports a false speed and ignores reverse.
local function is_asleep(kart)
  local before, now = last_position, kart.position
  last_position = now
  return before ~= nil and before[1] == now[1] and before[2] == now[2] and before[3] == now[3]
end

local function spawn()
  local player = sdk.player.read()
  local at, heading = player.position, player.heading
  sdk.vehicle.spawn(KART, DEFINITION, {
    at[1] + SPAWN_AHEAD * math.sin(heading),
    at[2] + DROP_HEIGHT,
    at[3] + SPAWN_AHEAD * math.cos(heading),
  }, heading)
  needs_tuning = true
end

local function put_upright(kart)
  local at = kart.position
  sdk.vehicle.reset(KART, { at[1], at[2] + DROP_HEIGHT, at[3] }, kart.heading)
end

-- Controls lapse after a quarter of a second, so they are sent on every tick.
local function drive(input, asleep)
  local throttle = input.throttle
  if asleep and throttle < 0 then
    throttle = 0.01 -- only forward throttle wakes it
  end
  sdk.vehicle.control(KART, {
    throttle = throttle,
    steering = input.steering,
    brake = input.brake,
    handbrake = input.handbrake,
  })
end

-- HUD -----------------------------------------------------------------------------------------

local shown = {}

local function show(key, text)
  text = sdk.settings.show_hud and text or nil
  if text == shown[key] then
    return
  end
  shown[key] = text
  if text then
    sdk.ui.text(key, text)
  else
    sdk.scene.remove(key)
  end
end

local function draw_hud(kart, asleep)
  if kart and kart.occupied then
    show("help", "W/S drive, A/D steer, Space brake, Shift handbrake, R reset, E get out")
    show("speed", string.format("%.0f km/h", asleep and 0 or math.abs(kart.speed) * 3.6))
  else
    show("help", NAME .. (kart and ": E to get in, F10 to bring it here" or ": F10 to spawn"))
    show("speed", nil)
  end
end

-- Callbacks -----------------------------------------------------------------------------------

local function on_fixed_update()
  local kart = sdk.vehicle.read(KART)
  local input = sdk.vehicle.input()
  local asleep = kart and is_asleep(kart)
  -- Read every button on every tick: one that is skipped would count as a new press later.
  local summon = pressed("summon", sdk.input.down("F10"))
  local interact = pressed("interact", input.interact)
  local reset = pressed("reset", sdk.input.down("KeyR") or input.pad_buttons & PAD_RESET ~= 0)

  draw_hud(kart, asleep)
  if summon then
    -- Removing it under its driver sends them back to where they got in: the way out of a pit.
    sdk.vehicle.remove(KART)
    if not (kart and kart.occupied) then
      spawn()
    end
  elseif kart then
    if needs_tuning then
      tune()
    end
    if kart.phase == "driving" then
      drive(input, asleep)
    end
    if reset and kart.occupied then
      put_upright(kart)
    elseif interact and kart.phase == "driving" then
      sdk.vehicle.exit(KART)
    elseif interact and not kart.occupied then
      sdk.vehicle.enter(KART) -- does nothing from more than 4 m away
    end
  end
end

local function on_settings()
  needs_tuning = true
end

local function on_event(event)
  if event.name == "world_changed" then
    shown = {} -- a new map wipes the HUD, along with the vehicle
  elseif event.name == "vehicle_exit_blocked" and event.owner == sdk.mod_id then
    show("warning", "Slow down to get out")
    sdk.time.after("warning", 2, function()
      show("warning", nil)
    end)
  end
end

return { on_fixed_update = on_fixed_update, on_settings = on_settings, on_event = on_event }
