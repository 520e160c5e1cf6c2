-- A hard hit on an arm or a leg leaves it limp for a while.

local DROP_KEY = "F8"
local DROP_HEIGHT = 6

-- `key` names the limb's receipt, and `top` is the joint that it hangs from. `joint` (that
-- joint's index) and `state` (nil, "asked", "limp" or "refused") are added while the mod runs.
local LIMBS = {
  { key = "left_arm", label = "Left arm", top = "JOINT_LEFT_SHOULDER_ARM" },
  { key = "right_arm", label = "Right arm", top = "JOINT_RIGHT_SHOULDER_ARM" },
  { key = "left_leg", label = "Left leg", top = "JOINT_HIPS_LEFT_LEG" },
  { key = "right_leg", label = "Right leg", top = "JOINT_HIPS_RIGHT_LEG" },
}

local limb_of_part -- part index -> limb; nil until the first tick in a world
local last_rig_tick
local drop_was_down = false

local function length(v)
  return math.sqrt(v[1] * v[1] + v[2] * v[2] + v[3] * v[3])
end

local function draw()
  local lines = {}
  for _, limb in ipairs(LIMBS) do
    if limb.state == "limp" then
      lines[#lines + 1] = limb.label .. " is limp"
    elseif limb.state == "refused" then
      lines[#lines + 1] = limb.label .. " was spared: " .. limb.error
    end
  end
  sdk.ui.text("injuries", #lines > 0 and table.concat(lines, "\n") or "No injuries")
end

-- Runs in a tick, because the rig is empty in on_load and a reload drops on_load's commands.
local function set_up()
  local joint_above = {}
  for _, joint in ipairs(sdk.rig.joints()) do
    joint_above[joint.child] = joint
  end
  limb_of_part = {}
  for _, limb in ipairs(LIMBS) do
    for part, joint in pairs(joint_above) do
      while joint and joint.name ~= limb.top do
        joint = joint_above[joint.parent]
      end
      if joint then
        limb.joint = joint.index
        limb_of_part[part] = limb
      end
    end
  end
  sdk.ui.menu("injuries", {
    title = "Injuries",
    section = "Skater mods",
    items = { { id = "heal", label = "Heal everything" } },
  })
  draw()
end

local function heal(limb)
  -- Resetting a joint that another mod owns would stop this mod.
  if limb.state == "limp" then
    sdk.rig.reset_joint(limb.joint)
  end
  limb.state = nil
  sdk.time.cancel(limb.key)
  draw()
end

local function injure(limb)
  limb.state = "asked"
  sdk.commands.request(limb.key, {
    kind = "player_joint",
    joint = limb.joint,
    options = { free_swing = true, drive_enabled = false, descendants = true },
  })
end

local function read_receipt(limb)
  local receipt = sdk.commands.result(limb.key)
  if receipt then
    limb.state = receipt.ok and "limp" or "refused"
    limb.error = receipt.error
    sdk.time.after(limb.key, sdk.settings.heal_seconds, function() heal(limb) end)
    draw()
  end
end

-- One blow is often several contact points. Lying on a limb has force, but no closing speed.
local function impulses_by_limb(contacts)
  local impulses = {}
  for _, contact in ipairs(contacts) do
    if contact.closing_speed >= sdk.settings.min_speed then
      for _, side in ipairs({ contact.a, contact.b }) do
        local limb = side.kind == "skater" and limb_of_part[side.index]
        if limb then
          impulses[limb.key] = (impulses[limb.key] or 0) + length(contact.impulse)
        end
      end
    end
  end
  return impulses
end

local function drop_on_key()
  local down = sdk.input.down(DROP_KEY)
  if down and not drop_was_down then
    local player = sdk.player.read()
    local at = player.position
    sdk.player.teleport({ position = { at[1], at[2] + DROP_HEIGHT, at[3] }, heading = player.heading })
  end
  drop_was_down = down
end

return {
  on_fixed_update = function()
    if not limb_of_part then
      set_up()
    end
    drop_on_key()

    -- While the player is attached or suspended the rig stands still, with its last contacts.
    local rig = sdk.rig.read({ "tick", "contacts" })
    local impulses = rig.tick ~= last_rig_tick and impulses_by_limb(rig.contacts) or {}
    last_rig_tick = rig.tick

    for _, limb in ipairs(LIMBS) do
      if limb.state == "asked" then
        read_receipt(limb)
      elseif not limb.state and (impulses[limb.key] or 0) >= sdk.settings.min_impulse then
        injure(limb)
      end
    end
  end,

  on_event = function(event)
    if event.name == "world_changed" then
      -- The game has already dropped the overrides, the receipts, the menu and the text.
      limb_of_part = nil
      for _, limb in ipairs(LIMBS) do
        limb.state = nil
        sdk.time.cancel(limb.key)
      end
    elseif event.name == "menu_action" and event.item == "heal" then
      for _, limb in ipairs(LIMBS) do
        if limb.state ~= "asked" then
          heal(limb)
        end
      end
    end
  end,
}
