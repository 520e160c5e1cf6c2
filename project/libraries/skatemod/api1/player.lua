-- API 1's view of the player: its record, its events, its input and its teleport.

local clamp = require("skatemod.math").clamp
local controls = require("skatemod.vehicle.controls")

local MARKER = "skatemod.marker"
local GRIND_KINDS =
  { ["50-50"] = 0, boardslide = 1, tipslide = 2, ["5-0"] = 3, backslash = 4, darkslide = 5 }
local DEAD_ZONE = 0.15
local PAD = { LB = 0x100, RB = 0x200, A = 0x1000, Y = 0x8000 }

local player = {}

function player.record()
  local now = sdk.player.read()
  return {
    position = now.position,
    heading = now.heading,
    velocity = now.velocity,
    state = now.state,
    category = now.category,
    on_board = now.on_board,
    bailing = now.bailing,
    grind = {
      active = now.grind ~= nil,
      name = now.grind or "",
      kind = GRIND_KINDS[now.grind or ""] or 0,
      distance = 0.0,
    },
  }
end

local announced = { bailing = false, state = 0, grinding = false }

---The events that API 1 sends before a tick, as API 2 sends none of them.
function player.changes()
  local now, before, events = sdk.player.read(), announced, {}
  announced = { bailing = now.bailing, state = now.state, grinding = now.grind ~= nil }
  if now.bailing ~= before.bailing then
    table.insert(events, { name = "bail_changed", bailing = now.bailing })
  end
  if now.state ~= before.state then
    local change = { name = "player_state_changed", previous = before.state, state = now.state }
    table.insert(events, change)
  end
  if announced.grinding ~= before.grinding then
    table.insert(events, { name = "grind_changed", grind = player.record().grind })
  end
  return events
end

local function axis(positive, negative, stick)
  local keys = (sdk.input.down(positive) and 1 or 0) - (sdk.input.down(negative) and 1 or 0)
  return clamp(keys + (math.abs(stick) > DEAD_ZONE and stick or 0.0), -1.0, 1.0)
end

---What `sdk.vehicle.input` gives on a build with these features.
function player.driving_input(features)
  local input, pad = controls.read(), sdk.input.pad()
  local function held(key, button)
    return sdk.input.down(key) or pad.buttons & button ~= 0
  end
  for _, name in ipairs({ "throttle", "steering", "brake" }) do
    input[name] = input[name] + 0.0 -- a float, which `tostring` and `//` can tell
  end
  input.interact, input.pad_buttons = held("KeyE", PAD.Y), pad.buttons
  if features.tyres then
    input.pitch = axis("ArrowUp", "ArrowDown", pad.left[2])
  end
  if features.bikes then
    input.weight, input.whip = -input.pitch, input.steering
    input.lean = axis("KeyJ", "KeyL", -pad.right[1])
    input.rider_y = axis("KeyI", "KeyK", pad.right[2])
    input.trigger_l, input.trigger_r = pad.triggers[1], pad.triggers[2]
    input.trick_a, input.trick_b = held("KeyZ", PAD.LB), held("KeyX", PAD.RB)
    input.clutch = held("KeyC", PAD.A)
  end
  return input
end

-- API 2's teleport ends on the board, and its detach ends on foot. So to put the player on foot
-- somewhere, or to take them off a vehicle, they are attached to a marker there and then let go.
local move

function player.is_moving()
  return move ~= nil
end

---Starts to put the player on foot at `position`. `player.update` does the rest.
function player.put_on_foot(position, heading)
  move = { position = position, heading = heading, step = "attach", on_foot = true }
end

---Starts to take the player off a vehicle, and to send them flying on the board.
function player.throw(position, heading, velocity)
  move = { position = position, heading = heading, step = "attach", velocity = velocity }
end

function player.teleport(position, heading, on_board)
  if not on_board then
    player.put_on_foot(position, heading)
  elseif move or sdk.player.detaching() then
    player.throw(position, heading, nil)
  else
    sdk.player.teleport({ position = position, heading = heading })
  end
end

function player.forget_world()
  move = nil
end

---Call it at the end of every fixed tick.
function player.update()
  if not move or sdk.player.detaching() then
    return
  elseif move.step == "attach" then
    sdk.physics.spawn(MARKER, {
      shape = { type = "sphere", radius = 0.01 },
      body_type = "kinematic",
      sensor = true,
      membership = 0,
      filter = 0,
      position = move.position,
      heading = move.heading,
    })
    sdk.commands.request(MARKER, { kind = "player_attach", body = MARKER })
    move.step = move.on_foot and "detach" or "finish"
  elseif move.step == "detach" then
    sdk.player.detach({ candidates = { { 0, 0, 0 } }, ground_snap = 0.5 })
    move.step = "finish"
  elseif move.step == "teleport" then
    local at = move.position
    sdk.player.teleport({ position = at, heading = move.heading, velocity = move.velocity })
    move = nil
  else
    sdk.physics.remove(MARKER)
    if sdk.player.attached() == MARKER then -- thrown, or with no ground to stand on
      move.step = "teleport"
    else
      move = nil
    end
  end
end

return player
