-- How a trial's mod takes its start and its controls, and tells the state of its wheels.

local sdk = _G.sdk -- the game's own, also in a ported mod
-- Where the actions of lua_car.py stand in the snapshot's list, which begins with action 64.
local THROTTLE, STEERING, BRAKE, HANDBRAKE, RECORDING = 1, 2, 7, 18, 15

local report = {}
local published

function report.start()
  local at = sdk.settings
  return { at.x, at.y, at.z }, at.heading
end

function report.controls()
  local actions = sdk.snapshot.actions
  return {
    throttle = actions[THROTTLE],
    steering = actions[STEERING],
    brake = actions[BRAKE],
    handbrake = actions[HANDBRAKE] > 0,
  }
end

function report.wheels(wheels)
  local letters, is_recorded = "", sdk.snapshot.actions[RECORDING] > 0
  for index = 1, #wheels do
    local wheel = wheels[index]
    if is_recorded then
      sdk.net.publish("pose" .. index, { wheel.length, wheel.steering, wheel.spin })
    end
    letters = letters .. (wheel.slipping and "s" or wheel.on_ground and "g" or "-")
  end
  if letters ~= published then
    published = letters
    sdk.net.publish("wheels", letters)
  end
end

return report
