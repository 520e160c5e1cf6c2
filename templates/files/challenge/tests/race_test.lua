local function wait_for(game, headline, seconds)
  game:wait_until(function() return (game:text("headline") or ""):find(headline) end, seconds)
end

local function start(game)
  game:set("round_seconds", 10.5)
  game:run(2)
  game:click("race", "start")
  wait_for(game, "Land tricks", 4)
  game:run(5)
end

local function land(game)
  game:land("Kickflip")
  game:run(90) -- the jump, and the moment that the game takes to confirm a landing
end

describe("trick race", function()
  it("counts only the tricks landed in the round", function(game)
    game:run(2)
    land(game)
    start(game)
    land(game)
    land(game)
    wait_for(game, "wins", 13)
    land(game)
    assert(game:text("scores"):find(": 2$"))
  end)

  it("has no winner when nobody lands a trick", function(game)
    start(game)
    wait_for(game, "No winner", 13)
  end)

  it("shares the scores of two players", function(game)
    local guest = game:join()
    start(game)
    land(guest)
    assert(game:text("scores"):find(": 0 .*: 1$"))
    wait_for(guest, "wins", 13)
    assert(guest:text("headline") == game:text("headline"))
  end)

  it("can be stopped", function(game)
    start(game)
    game:click("race", "stop")
    game:run(2)
    assert(game:text("scores") == nil)
  end)

  it("can be started after a reload and on another map", function(game)
    game:reload()
    start(game)
    game:change_map("raised")
    game:run(2)
    assert(game:text("scores") == nil)
    start(game)
  end)
end)
