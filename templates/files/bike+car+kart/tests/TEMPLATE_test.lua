local KEY = "@@template@@"

local function spawn(game)
  game:press("F10")
  game:wait_until(function() return game:vehicle(KEY) end, 2)
  game:run(90)
end

local function wait_for_phase(game, phase)
  game:wait_until(function() return game:vehicle(KEY).phase == phase end, 5)
end

local function get_in(game)
  spawn(game)
  game:press("KeyE")
  wait_for_phase(game, "driving")
end

local function hold_for(game, key, ticks)
  game:hold(key)
  game:run(ticks)
  game:release(key)
end

describe(KEY, function()
  it("spawns ahead of the player, on its wheels", function(game)
    game:run(1)
    assert.matches("F10 to spawn", game:text("help"))
    spawn(game)
    local vehicle = game:vehicle(KEY)
    assert.above(2.5, vehicle.position[3])
    assert.near(0, vehicle.position[1], 0.1)
    assert.below(5, vehicle.tilt_degrees)
    assert.matches("E to get in", game:text("help"))
  end)

  it("ignores the pedals until the player is in", function(game)
    spawn(game)
    local parked_at = game:vehicle(KEY).position
    hold_for(game, "KeyS", 60)
    assert.near(parked_at, game:vehicle(KEY).position, 0.05)
  end)

  it("drives forward and shows its speed", function(game)
    get_in(game)
    hold_for(game, "KeyW", 180)
    assert.above(3, game:vehicle(KEY).speed)
    assert.above(10, tonumber(game:text("speed"):match("%d+")))
  end)

  it("steers left", function(game)
    get_in(game)
    game:hold("KeyA")
    hold_for(game, "KeyW", 90)
    assert.above(0.5, game:vehicle(KEY).position[1])
  end)

  it("reverses after standing for a while", function(game)
    get_in(game)
    game:run(300)
    assert.equal("0 km/h", game:text("speed"))
    hold_for(game, "KeyS", 90)
    assert.below(-2, game:vehicle(KEY).speed)
  end)

  it("lets the driver out only after braking", function(game)
    get_in(game)
    hold_for(game, "KeyW", 120)
    game:press("KeyE")
    game:run(5)
    assert.equal("Slow down to get out", game:text("warning"))
    hold_for(game, "Space", 300)
    assert.is_nil(game:text("warning"))
    game:press("KeyE")
    wait_for_phase(game, "parked")
  end)

  it("stops sooner with the brake than without", function(game)
    local function speed_after(key)
      game:start()
      get_in(game)
      hold_for(game, "KeyW", 120)
      hold_for(game, key, 30)
      return game:vehicle(KEY).speed
    end
    assert.below(speed_after("KeyQ") - 0.5, speed_after("Space")) -- Q does nothing
  end)

  it("is lifted and stopped by a reset", function(game)
    get_in(game)
    hold_for(game, "KeyW", 120)
    local height = game:vehicle(KEY).position[2]
    game:press("KeyR")
    game:run(1)
    assert.above(height + 0.5, game:vehicle(KEY).position[2])
    assert.near(0, game:vehicle(KEY).speed, 1)
  end)

  it("is put away by F10 while driving", function(game)
    get_in(game)
    game:press("F10")
    game:run(2)
    assert.is_nil(game:vehicle(KEY))
    assert.is_nil(game:text("speed"))
  end)

  it("follows its settings while driving", function(game)
    get_in(game)
    hold_for(game, "KeyW", 300)
    local full_speed = game:vehicle(KEY).speed
    hold_for(game, "Space", 300)
    game:set("top_speed", 27.5)
    game:set("show_hud", false)
    hold_for(game, "KeyW", 300)
    assert.below(full_speed / 2, game:vehicle(KEY).speed)
    assert.is_nil(game:text("speed"))
  end)

  it("can be spawned again on another map", function(game)
    get_in(game)
    game:change_map("raised")
    game:run(2)
    assert.is_nil(game:vehicle(KEY))
    assert.matches("F10 to spawn", game:text("help"))
    spawn(game)
    assert.above(68, game:vehicle(KEY).position[2])
  end)

  it("works again after a reload", function(game)
    get_in(game)
    game:reload()
    game:run(30)
    assert.matches("F10 to spawn", game:text("help"))
    get_in(game)
    hold_for(game, "KeyW", 60)
    assert.above(1, game:vehicle(KEY).speed)
  end)
end)
