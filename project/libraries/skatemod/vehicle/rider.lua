-- The visible rider. The game hides an attached skater, so a figure of the mod's own takes the
-- seat, and its nodes are posed from the clips of a `.poses.json` file.
--
-- A pose has 7 numbers for each node: an offset and a rotation, both from the node's rest pose.

local json = require("skatemod.internal.json_file")

local PHASE_BLEND_SECONDS = 0.4
local STEERING_RATE = 12 -- a second
local BRAKING, MOVING = 0.2, 0.5 -- of the pedal, and in m/s
local UNIT = 10000 -- the file has whole numbers
local VISIBLE_CHANGE = 2e-4
local AT_REST = { 0, 0, 0, 0, 0, 0, 1 }

local rider = {}

---The rider that a definition's `animations` describe, or nil if they name no poses.
function rider.new(car)
  local slots = car.animations
  if type(slots.file) ~= "string" or not slots.file:find("%.poses%.json$") then
    return nil
  end
  return { slots = slots, file = json.read(slots.file), seat = car.seat }
end

---How long the clip of a slot plays, in seconds; 0 without one.
function rider.duration(self, slot)
  local clip = self and self.file.clips[self.slots[slot] or false]
  return clip and #clip.frames / clip.fps or 0
end

---Creates the figure on a body, hidden, so that its model has loaded before anyone gets in.
function rider.show(self, key, body)
  local scale = self.file.scale
  sdk.graphics.mesh(key, {
    path = self.file.model,
    body = body,
    position = self.seat,
    scale = { scale, scale, scale },
    visible = false,
  })
  self.key, self.phase, self.pose, self.sent, self.steering = key, "parked", nil, {}, 0
end

local function frame(clip, index)
  local pose = clip.frames[index]
  if type(pose) == "string" then
    local numbers = {}
    for number in pose:gmatch("%S+") do
      numbers[#numbers + 1] = tonumber(number) / UNIT
    end
    pose, clip.frames[index] = numbers, numbers
  end
  return pose
end

local function mix(a, b, share)
  if share <= 0 or share >= 1 or a == b then
    return share >= 1 and b or a
  end
  local pose, rest = {}, 1 - share
  for at = 0, #a - 1, 7 do
    for n = at + 1, at + 3 do
      pose[n] = a[n] * rest + b[n] * share
    end
    local x, y, z, w = at + 4, at + 5, at + 6, at + 7
    local toward = a[x] * b[x] + a[y] * b[y] + a[z] * b[z] + a[w] * b[w] < 0 and -share or share
    local squares = 0
    for n = x, w do
      local value = a[n] * rest + b[n] * toward
      pose[n], squares = value, squares + value * value
    end
    local length = math.sqrt(squares)
    for n = x, w do
      pose[n] = pose[n] / length
    end
  end
  return pose
end

local function sample(clip, seconds, looping)
  local count = #clip.frames
  if count == 1 then
    return frame(clip, 1)
  end
  local at = looping and seconds * clip.fps % count or math.min(seconds * clip.fps, count - 1)
  local index = math.floor(at)
  return mix(frame(clip, index + 1), frame(clip, (index + 1) % count + 1), at - index)
end

local function slot_for(phase, controls, speed)
  if phase ~= "driving" then
    return phase == "entering" and "enter" or "exit"
  elseif controls.brake > BRAKING then
    return "brake"
  end
  return speed < -MOVING and "reverse" or speed > MOVING and "drive" or "idle"
end

---Sends the nodes that have visibly moved, one command each.
local function send(self, pose)
  for index, node in ipairs(self.file.nodes) do
    local last, at, change = self.sent[index] or AT_REST, 7 * (index - 1), 0
    for n = 1, 7 do
      change = change + math.abs(pose[at + n] - last[n])
    end
    if change > VISIBLE_CHANGE then
      local now = table.move(pose, at + 1, at + 7, 1, {})
      self.sent[index] = now
      sdk.graphics.node_transform(self.key, node, {
        position = { now[1], now[2], now[3] },
        rotation = { now[4], now[5], now[6], now[7] },
      })
    end
  end
end

local function pose_now(self, controls, speed, dt)
  local clips, slots, driving = self.file.clips, self.slots, self.phase == "driving"
  local clip = clips[slots[slot_for(self.phase, controls, speed)] or slots.drive or false]
  if not clip then
    return nil
  end
  local pose, lag = sample(clip, self.seconds, driving), controls.steering - self.steering
  lag = math.abs(lag) > 0.002 and lag * math.exp(-STEERING_RATE * dt) or 0
  self.steering = controls.steering - lag
  local side = self.steering > 0 and "steer_left" or "steer_right"
  local turn = driving and clips[slots[side] or false]
  if turn then
    pose = mix(pose, sample(turn, self.seconds, true), math.abs(self.steering))
  end
  local progress = math.min(self.seconds / PHASE_BLEND_SECONDS, 1)
  return mix(self.before or pose, pose, progress * progress * (3 - 2 * progress))
end

---Advances the figure by `dt`. It is hidden while the phase is "parked" or has no clip.
function rider.update(self, phase, controls, speed, dt)
  if phase ~= self.phase then
    self.phase, self.before, self.seconds = phase, self.pose, 0
  end
  local pose = phase ~= "parked" and pose_now(self, controls, speed, dt) or nil
  if pose and pose ~= self.pose then
    send(self, pose)
  end
  if (pose == nil) ~= (self.pose == nil) then
    sdk.graphics.set_visible(self.key, pose ~= nil)
  end
  self.pose, self.seconds = pose, (self.seconds or 0) + dt
end

return rider
