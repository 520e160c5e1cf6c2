-- How a trial's mod takes its controls, and tells the state of its wheels.

local sdk = _G.sdk -- the game's own, also in a ported mod
local RECORDING = 78 -- the action that asks for the wheels' poses

local report = {}
local published

function report.controls(actions)
  local controls = {}
  for name, action in pairs(actions) do
    controls[name] = sdk.input.action(action)
  end
  controls.handbrake = controls.handbrake > 0
  return controls
end

function report.wheels(wheels)
  local letters, is_recorded = "", sdk.input.action(RECORDING) > 0
  for index, wheel in ipairs(wheels) do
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
