-- A raycast car or two-wheeler for API 2, from the numbers of a vehicle.json.
--
-- `spawn`, `enter` and the like only queue a request; `update` runs it. So they may be called
-- from any callback, and no command is ever sent to a body that is removed in that tick.

local chassis = require("skatemod.vehicle.chassis")
local check = require("skatemod.internal.check")
local controls = require("skatemod.vehicle.controls")
local definition = require("skatemod.vehicle.definition")
local effects = require("skatemod.vehicle.effects")
local handling = require("skatemod.vehicle.handling")
local maths = require("skatemod.math")
local ride = require("skatemod.vehicle.ride")
local rider = require("skatemod.vehicle.rider")
local seat = require("skatemod.vehicle.seat")
local sharing = require("skatemod.vehicle.sharing")
local signal = require("skatemod.internal.signal")

local vec, quat = maths.vec, maths.quat
local REACH = 3 -- metres from the player to the collider
local WALKING_PACE = 3 -- m/s; any faster and nobody gets in or out
local RESET_LIFT = 1
local NO_CONTROLS = controls.complete()

---@class skatemod.Car
---@field phase "absent"|"spawning"|"parked"|"entering"|"driving"|"exiting"
---@field driver? string the peer id of whoever has the seat
---@field position? skatemod.Vec
---@field heading number
---@field speed number m/s, negative in reverse
---@field wheels skatemod.Wheel[]
---@field refused skatemod.Signal emits a sentence when a spawn, an entry or an exit fails
---@field package key string
---@field package base table
---@field package tuned table
---@field package on_bodies boolean
---@field package sound? string
---@field package is_rolling_sound boolean
---@field package figure? table
---@field package wishes table
---@field package world? integer
---@field package chassis table
---@field package seat table
---@field package link table
---@field package voice table
---@field package ride? table
local Car = {}
Car.__index = Car

---@param self skatemod.Car
local function forget_world(self)
  self.chassis, self.seat = chassis.new(self.key, self.on_bodies, self.figure), seat.new()
  local is_mute = self.base.engine_audio.enabled and not self.sound
  local lacks = (self.on_bodies and "" or "on_bodies ") .. (is_mute and "sound" or "")
  self.link, self.ride = sharing.new(self.key, lacks:match(".*%S")), nil
  self.voice = { key = self.key, path = self.sound, is_rolling = self.is_rolling_sound }
  self.wheels = handling.wheels_at_rest(self.base)
end

---Puts the car there, upright and still. By default it is on the ground ahead of the player.
---@param position? skatemod.Vec of the chassis origin
---@param heading? number
function Car:spawn(position, heading)
  check.argument("car:spawn", "the position", position, check.optional(check.vec))
  check.argument("car:spawn", "the heading", heading, check.optional(check.number))
  self.wishes.body = { position = position, heading = heading }
end

---Lifts the car a metre and sets it upright.
function Car:reset()
  self.wishes.body = self.wishes.body or "reset"
end

---Removes the car. A player who is in it goes back to where they got in.
function Car:remove()
  self.wishes.body = "remove"
end

---Gets into the nearest free car in reach: this one, or another player's with the same key.
function Car:enter()
  self.wishes.seat = "enter"
end

function Car:exit()
  self.wishes.seat = "exit"
end

local FACTOR = check.optional(check.between(0, 100))
local TUNING = {
  engine_force = FACTOR,
  max_speed = FACTOR,
  brake_impulse = FACTOR,
  steering_angle = FACTOR,
  tire_grip = FACTOR,
  engine_volume = FACTOR,
}

---Multiplies the definition's numbers from now on. A factor that is left out is 1.
---@param factors table<string, number> engine_force, max_speed, brake_impulse, steering_angle,
---tire_grip, engine_volume
function Car:tune(factors)
  check.fields("car:tune", factors, TUNING)
  local tuned = definition.read(self.base)
  for name, factor in pairs(factors) do
    tuned[name] = (tuned[name] or 1) * factor
  end
  tuned.max_speed = math.max(tuned.max_speed, 0.1)
  self.tuned = tuned
end

local function speed_of(body)
  local v, x, y, z = body.linvel, quat.rotate_xyz(body.rotation, 0, 0, 1)
  return v[1] * x + v[2] * y + v[3] * z
end

---The car that the local player sits in, which may be another player's; nil if there is none.
---@return { owner: string, speed: number }?
function Car:driven()
  if self.seat.state == "out" then
    return nil
  elseif self.ride then
    return { owner = self.ride.owner, speed = speed_of(self.ride.car) }
  end
  return { owner = sharing.me(), speed = self.speed }
end

local function gap_to_player(car, body)
  local offset = vec.sub(sdk.player.read().position, body.position)
  local at = vec.sub(quat.rotate(quat.inverse(body.rotation), offset), car.collider_offset)
  for axis = 1, 3 do
    at[axis] = math.max(math.abs(at[axis]) - car.half_extents[axis], 0)
  end
  return vec.length(at)
end

---@param self skatemod.Car
---@return string? refusal
local function get_in(self, body)
  local candidates, nearest, least, refusal = sharing.cars(self.link), nil, REACH, nil
  if body then
    table.insert(candidates, 1, setmetatable({ driver = self.driver }, { __index = body }))
  end
  for _, candidate in ipairs(candidates) do
    local gap = gap_to_player(self.base, candidate)
    if gap < REACH and (candidate.driver or vec.length(candidate.linvel) > WALKING_PACE) then
      refusal = candidate.driver and "The seat is not free" or "The car is moving"
    elseif gap < least then
      nearest, least = candidate, gap
    end
  end
  if not nearest then
    return refusal or #candidates > 0 and "Too far from the car" or nil
  elseif not seat.is_player_free() then
    return "The player is busy"
  elseif nearest.owner then
    self.ride = ride.new(self.key, nearest.owner)
  else
    seat.enter(self.seat, self.key, self.base, rider.duration(self.figure, "enter"))
  end
end

---@param self skatemod.Car
---@return string? refusal
local function change_seat(self, wish, body)
  if wish == "enter" and self.seat.state == "out" and not self.ride then
    return get_in(self, body)
  elseif wish == "exit" and self.seat.state == "driving" then
    local car = self.ride and self.ride.car or body
    if car and vec.length(car.linvel) > WALKING_PACE then
      return "Slow down to get out"
    end
    seat.exit(self.seat, self.base, not self.ride and rider.duration(self.figure, "exit") or 0)
  end
end

---@param self skatemod.Car
local function place(self, wish, body)
  if wish == "reset" then
    if body then
      local lifted = vec.add(body.position, { 0, RESET_LIFT, 0 })
      chassis.put(self.chassis, self.base, lifted, quat.heading(body.rotation))
    end
  elseif wish.position then
    chassis.put(self.chassis, self.base, wish.position, wish.heading or 0)
  else
    local position, heading = chassis.place_ahead(self.base)
    chassis.put(self.chassis, self.base, position, wish.heading or heading)
  end
end

---Decides who drives, shows it in the public fields, and returns the controls that count.
---@param self skatemod.Car
local function settle_driver(self, body, given)
  local seated = self.seat.state ~= "out" and not self.ride
  local is_free = body and not seated and vec.length(body.linvel) <= WALKING_PACE
  local guest, theirs = sharing.guest(self.link, is_free)
  self.position, self.speed = body and body.position, body and speed_of(body) or 0
  self.heading = body and quat.heading(body.rotation) or 0
  if not body then
    self.phase, self.driver = self.chassis.state, nil
  elseif seated then
    self.phase, self.driver = self.seat.state, sharing.me()
  else
    self.phase, self.driver = guest and "driving" or "parked", guest
  end
  if guest then
    return controls.complete(theirs)
  end
  local is_climbing = self.figure and seated and self.seat.state ~= "driving"
  return controls.complete(not (self.ride or is_climbing) and given or nil)
end

local DT, CONTROLS = check.between(1e-6, 1), check.optional(check.table)

---Runs the car for one tick. Call it in every `on_fixed_update`.
---@param dt number
---@param given? skatemod.Controls for the car that the player sits in, or else for this one while
---its seat is empty. Without any, the brakes are on.
function Car:update(dt, given)
  check.argument("car:update", "dt", dt, DT)
  check.argument("car:update", "the controls", given, CONTROLS)
  local world, wishes, refusals = sdk.snapshot.map.generation, self.wishes, {}
  if world ~= self.world then
    forget_world(self)
  end
  self.world, self.wishes = world, {}

  if wishes.body == "remove" then
    chassis.remove(self.chassis)
    self.seat, wishes.body = self.ride and self.seat or seat.new(), nil
  end
  local body, problem = chassis.read(self.chassis, self.base)
  if not body then -- a body can be read only in the right callback
    check.in_fixed_update("car:update")
  end
  refusals[#refusals + 1] = problem
  refusals[#refusals + 1] = seat.update(self.seat, self.base, dt)
  if wishes.body then
    place(self, wishes.body, body)
  end
  refusals[#refusals + 1] = change_seat(self, wishes.seat, body)

  local ours = NO_CONTROLS
  if self.ride then
    ours = controls.complete(given)
    local goes_on, refusal = ride.update(self.ride, self.link, self.seat, self.base, ours, dt)
    refusals[#refusals + 1] = refusal
    if not goes_on then
      ride.finish(self.ride, self.link)
      self.ride, self.seat = nil, seat.new()
    end
  end

  local applied = settle_driver(self, body, given)
  if body and not wishes.body then
    chassis.push(self.chassis, self.tuned, self.wheels, body, applied, dt)
  end
  if body and self.figure then
    rider.update(self.figure, self.phase, applied, self.speed, dt)
  end
  sharing.publish_car(self.link, self.phase, self.driver, body)
  local source, speed, throttle = self.driver and self.key, self.speed, applied.throttle
  if self.ride and self.seat.state == "driving" then
    source, speed, throttle = self.ride.ghost, speed_of(self.ride.car), ours.throttle
  end
  effects.sound(self.voice, self.tuned, source, speed, throttle, dt)
  for _, refusal in ipairs(refusals) do
    self.refused:emit(refusal)
  end
end

local OPTIONS = {
  sound = check.optional(check.string),
  rolling_sound = check.optional(check.string),
  on_bodies = check.optional(check.boolean),
}

local vehicle = { input = controls.read }

---@class skatemod.CarOptions
---@field sound? string a WAV of the idling engine that loops cleanly
---@field rolling_sound? string a WAV in its place that follows the speed alone, as of a bicycle
---@field on_bodies? boolean the wheels also ride on bodies, sensors included, not only on the map

---@param key string of its body, mesh, voice and receipt
---@param data table a vehicle.json, as `require("vehicle.json")` gives it
---@param options? skatemod.CarOptions
---@return skatemod.Car
function vehicle.new(key, data, options)
  options = options or {}
  check.argument("vehicle.new", "the key", key, check.key)
  check.that("vehicle.new", #key <= 48, "the key has 48 characters at most")
  check.argument("vehicle.new", "the definition", data, check.table)
  check.fields("vehicle.new", options, OPTIONS)
  local base, problem = definition.read(data)
  check.that("vehicle.new", not problem, problem)
  local car = setmetatable({
    phase = "absent",
    heading = 0,
    speed = 0,
    refused = signal.new(),
    key = key,
    base = base,
    tuned = base,
    sound = options.sound or options.rolling_sound,
    is_rolling_sound = not options.sound,
    figure = rider.new(base),
    on_bodies = options.on_bodies == true,
    wishes = {},
  }, Car)
  forget_world(car)
  return car
end

return vehicle
