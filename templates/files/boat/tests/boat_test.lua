local function launch(game)
  game:press("F10")
  game:run(180)
end

local function get_in(game)
  launch(game)
  game:press("KeyE")
  game:wait_until(function() return game:text("speed") end, 1)
end

local function hold_for(game, key, ticks)
  game:hold(key)
  game:run(ticks)
  game:release(key)
end

-- The middle of the hull is about 0.13 m above the water, give or take a wave.
local function floats_at(game, level)
  return math.abs(game:body("boat").position[2] - level - 0.13) < 0.12
end

describe("boat", function()
  it("floods level ground and floats on it", function(game)
    game:run(1)
    assert(game:text("help"):find("F10 to launch"))
    launch(game)
    assert(floats_at(game, 0.8))
    assert(game:text("help"):find("E to get in"))
  end)

  it("fills a basin to just below its edge", function(game)
    game:change_map("park")
    game:run(2)
    game:place({ 35, 0, -31 }, 0) -- beside the pool, facing it
    game:run(2)
    launch(game)
    assert(floats_at(game, -0.5))
  end)

  it("motors ahead and steers left", function(game)
    get_in(game)
    hold_for(game, "KeyW", 180)
    assert(game:body("boat").position[3] > 12)
    assert(tonumber(game:text("speed"):match("%d+")) > 15)
    game:hold("KeyA")
    hold_for(game, "KeyW", 120)
    assert(game:body("boat").position[1] > 3)
    assert(floats_at(game, 0.8))
  end)

  it("drifts with the current", function(game)
    game:set("current", 1.25)
    game:set("waves", 0)
    launch(game)
    game:run(300)
    assert(math.abs(game:body("boat").linvel[3] - 1.25) < 0.1)
  end)

  it("lets the driver out in the shallows", function(game)
    get_in(game)
    game:press("KeyE")
    game:wait_until(function() return game:text("speed") == nil end, 1)
    assert(game:body("boat"))
  end)

  it("is put away by R", function(game)
    get_in(game)
    game:press("KeyR")
    game:run(2)
    assert(game:body("boat") == nil)
    assert(game:text("help"):find("F10 to launch"))
  end)

  it("can be launched again on another map, and after a reload", function(game)
    get_in(game)
    game:change_map("raised")
    game:run(2)
    assert(game:text("help"):find("F10 to launch"))
    launch(game)
    assert(floats_at(game, 68.8))
    game:reload()
    game:run(2)
    launch(game)
    assert(floats_at(game, 68.8))
  end)
end)
