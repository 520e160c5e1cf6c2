-- API 1's vehicle host, over bodies of API 2. Commands wait in `orders` for the next fixed tick.

local definition = require("skatemod.vehicle.definition")
local driver = require("skatemod.api1.driver")
local effects = require("skatemod.vehicle.effects")
local json = require("skatemod.internal.json_file")
local maths = require("skatemod.math")
local motion = require("skatemod.api1.motion")
local rider = require("skatemod.vehicle.rider")
local sharing = require("skatemod.vehicle.sharing")

local vec, quat = maths.vec, maths.quat

local MAX_VEHICLES = 8
local CONTROL_TIMEOUT = 0.25 -- seconds
local RESTING_SPEED, RESTING_SECONDS = 0.05, 0.5
local TYRES_GRIP = 1.3 -- the default of `tire_grip` from `api1-tyres` on
local MAX_PUBLISHED_KEY = 56
local SOUND = "api1-engine.wav"

local function pedals(brake)
  return { throttle = 0, steering = 0, brake = brake, handbrake = false, pitch = 0 }
end

local RELEASED, PARKING_BRAKE, FULL_BRAKE = pedals(0), pedals(0.2), pedals(1)

local vehicles = { events = {}, records = {} }
local cars, orders, leaving, clock = {}, {}, {}, 0
local features, drive

function vehicles.start(build_features, handling)
  features, drive = build_features, handling
end

---Queues one of the commands below.
function vehicles.order(kind, key, first, second, third)
  orders[#orders + 1] = { kind, key, first, second, third }
end

function vehicles.forget_world()
  cars, orders, leaving, vehicles.events, vehicles.records = {}, {}, {}, {}, {}
  driver.forget_world()
end

local function find(key)
  for slot = 1, MAX_VEHICLES do
    if cars[slot] and cars[slot].key == key then
      return cars[slot]
    end
  end
end

---The state of a vehicle's wheels, which API 1 does not show.
function vehicles.wheels(key)
  return (find(key) or {}).wheels or {}
end

local function require_car(key)
  return find(key) or error(("Unknown vehicle %q"):format(key), 0)
end

local function place(car, position, heading)
  local rotation, still = quat.from_heading(heading), { 0, 0, 0 }
  car.body = { position = position, rotation = rotation, linvel = still, angvel = still }
  car.heading, car.controls, car.expected = heading, RELEASED, nil
  car.speed, car.lock, car.resting_for, car.wheels = 0.0, 0, 0, {}
  for index = 1, #car.numbers.wheels do
    local length = car.numbers.suspension_length
    car.wheels[index] = { length = length, load = 0, steering = 0, spin = 0, spin_rate = 0 }
  end
end

local commands = {}

function commands.spawn(key, path, position, heading)
  local slot = 1
  while cars[slot] do
    slot = slot + 1
  end
  if find(key) then
    error("Vehicle key already spawned; remove it before respawning", 0)
  elseif slot > MAX_VEHICLES then
    error("Vehicle limit: 8 per mod, 32 total", 0)
  end
  local data = json.read(path)
  data.tire_grip = data.tire_grip or features.tyres and TYRES_GRIP or nil
  local numbers, problem = definition.read(data)
  if problem then
    error(path .. ": " .. problem, 0)
  end
  local car = { key = key, slot = slot, data = data, numbers = numbers, sound = SOUND }
  car.phase, car.ready, car.is_new, car.controlled_at = "parked", false, true, clock
  car.mesh, car.figure, car.link = "skatemod.vehicle" .. slot, rider.new(numbers), sharing.new(key)
  car.driven_count = 0
  for _, wheel in ipairs(numbers.wheels) do
    car.driven_count = car.driven_count + (wheel.driven and 1 or 0)
  end
  function car.announce(name, fields)
    local event = fields or {}
    event.name, event.owner, event.key = name, sdk.mod_id, key
    table.insert(vehicles.events, event)
  end
  place(car, position, heading)
  cars[slot], leaving[key] = car, nil
  car.announce("vehicle_spawned")
end

---Runs a function in its turn among the commands.
function commands.call(_, action)
  action()
end

function commands.control(key, controls)
  local car = require_car(key)
  car.controls, car.controlled_at = setmetatable(controls, { __index = RELEASED }), clock
end

function commands.tune(key, tuning)
  local car = require_car(key)
  for name, value in pairs(tuning) do
    car.numbers[name] = value
  end
end

function commands.reset(key, position, heading)
  local car = require_car(key)
  place(car, position, heading)
  car.was_moved = true
  car.announce("vehicle_reset")
end

function commands.enter(key)
  if not driver.car() and not sdk.snapshot.replay then
    driver.enter(require_car(key))
  end
end

function commands.exit(key)
  driver.exit(find(key))
end

local function publish(car, body)
  if #car.key <= MAX_PUBLISHED_KEY then
    sharing.publish_car(car.link, car.phase, car.phase ~= "parked" and sharing.me() or nil, body)
  end
end

function commands.remove(key)
  local car = find(key)
  if car then
    -- Removing it under the player would put them beside it, so it stays until they have gone.
    cars[car.slot], leaving[key] = nil, car == driver.car() and 2 or 1
    if car == driver.car() then
      driver.force_out()
    end
    if not car.is_new then
      sdk.graphics.remove(car.mesh)
      sdk.graphics.remove(car.mesh .. ".rider")
      publish(car, nil)
    end
    car.announce("vehicle_removed")
  end
end

local function record_of(car)
  local body = car.body
  local record = {
    position = vec.scale(body.position, 1.0),
    rotation = { table.unpack(body.rotation) },
    heading = quat.heading(body.rotation),
    speed = car.speed,
    phase = car.phase,
    occupied = car.phase ~= "parked",
    ready = car.ready,
  }
  if features.bikes then
    local contacts, rates = 0, 0
    for index, wheel in ipairs(car.wheels) do
      contacts = contacts + (wheel.on_ground and 1 or 0)
      rates = rates + (car.numbers.wheels[index].driven and wheel.spin_rate or 0)
    end
    record.velocity, record.angular_velocity = vec.scale(body.linvel, 1), vec.scale(body.angvel, 1)
    record.wheel_contacts, record.airborne = contacts, contacts == 0
    record.wheel_speed = rates / car.driven_count
  end
  return record
end

local function each_car()
  local slot = 0
  return function()
    repeat
      slot = slot + 1
    until cars[slot] or slot > MAX_VEHICLES
    return cars[slot]
  end
end

local function run_orders()
  local waiting = orders
  orders = {}
  for _, order in ipairs(waiting) do
    commands[order[1]](table.unpack(order, 2, 5))
  end
end

local function write_records()
  vehicles.records = {}
  for car in each_car() do
    vehicles.records[car.key] = record_of(car)
  end
end

---Reads the bodies, and runs the commands of other callbacks. Call it as a fixed tick begins.
function vehicles.begin_tick(dt)
  for car in each_car() do
    car.body, car.ready = sdk.physics.read(car.key) or car.body, true
  end
  driver.observe(features, dt)
  run_orders()
  write_records()
end

---Sends a new or moved vehicle to the game, once, however often this tick's commands changed it.
local function synchronise(car)
  if car.is_new then
    sdk.physics.spawn(car.key, definition.body(car.numbers, car.body.position, car.heading))
    effects.show(car.mesh, car.numbers, car.key)
    if car.figure then
      rider.show(car.figure, car.mesh .. ".rider", car.key)
    end
  elseif car.was_moved then
    sdk.physics.set_pose(car.key, car.body.position, car.body.rotation)
    sdk.physics.set_linvel(car.key, { 0, 0, 0 })
    sdk.physics.set_angvel(car.key, { 0, 0, 0 })
  end
  car.is_new, car.was_moved = false, false
end

local function is_asleep(car, dt)
  local body, is_grounded = car.body, false
  for _, wheel in ipairs(car.wheels) do
    is_grounded = is_grounded or wheel.on_ground
  end
  local reach = vec.length(car.numbers.half_extents)
  local stir = vec.length(body.linvel) + vec.length(body.angvel) * reach
  local rests = is_grounded and stir < RESTING_SPEED and car.controls.throttle == 0
  car.resting_for = rests and car.resting_for + dt or 0
  return car.resting_for > RESTING_SECONDS and car.controls.steering == 0
end

---Runs the tick's commands, and drives every vehicle. Call it as a fixed tick ends.
function vehicles.end_tick(dt)
  run_orders()
  clock = clock + dt
  for key, ticks in pairs(leaving) do
    leaving[key] = ticks > 1 and ticks - 1 or nil
    if ticks == 1 then
      sdk.physics.remove(key)
    end
  end
  for car in each_car() do
    if car.phase == "entering" or car.phase == "exiting" then
      car.controls = FULL_BRAKE
    elseif clock - car.controlled_at > CONTROL_TIMEOUT then
      car.controls = PARKING_BRAKE
    end
    synchronise(car)
    if is_asleep(car, dt) then
      motion.hold(car)
    else
      drive(car, dt)
      car.has_moved = true
    end
    car.unshown = (car.unshown or 0) + dt
  end
  driver.advance(dt)
  for car in each_car() do
    publish(car, car.body)
  end
  write_records()
end

---Poses the wheels and the rider, which a frame's callback does with commands of its own.
function vehicles.draw()
  for car in each_car() do
    if car.has_moved then
      effects.pose_wheels(car.mesh, car.numbers, car.wheels)
    end
    if car.figure and car.unshown then
      rider.update(car.figure, car.phase, car.controls, car.speed, car.unshown)
    end
    car.has_moved, car.unshown = false, nil
  end
end

return vehicles
