local function build(game, piece)
  game:run(2)
  game:click("builder", piece)
  game:run(5)
end

-- Pushes ahead, and returns the highest point and whether the board left the ground.
local function ride(game, ticks)
  local highest, flew = 0, false
  game:hold("KeyW")
  for _ = 1, ticks // 3 do
    game:run(3)
    local player = game:player()
    highest, flew = math.max(highest, player.position[2]), flew or player.mode == "air"
  end
  game:release("KeyW")
  return highest, flew
end

describe("park builder", function()
  it("launches the skater off a kicker", function(game)
    build(game, "kicker")
    local highest, flew = ride(game, 210)
    assert.near(0.9, highest, 0.15)
    assert.truthy(flew)
    assert.equal(0, game:player().bail_seq)
  end)

  it("sends the skater above a quarter pipe and back in", function(game)
    build(game, "quarter_pipe")
    local highest, flew = ride(game, 300)
    assert.near(3.3, highest, 0.2)
    assert.truthy(flew)
    assert.truthy(game:player().fakie)
    assert.equal(0, game:player().bail_seq)
  end)

  it("has a box to ollie onto", function(game)
    build(game, "box")
    game:hold("KeyW")
    game:wait_until(function() return game:player().position[3] > 6.5 end, 3)
    game:press("Space")
    game:wait_until(function() return game:player().landing_seq == 1 end, 2)
    assert.near(0.35, game:player().position[2], 0.01)
  end)

  it("builds on the ground ahead, wherever that is", function(game)
    game:change_map("raised")
    game:set("distance", 4.5)
    game:place({ 10, 68, 0 }, math.pi / 2)
    build(game, "box")
    assert.near({ 14.5, 68, 0 }, game:body("piece1").position, 0.01)
    game:change_map("void")
    build(game, "box")
    assert.matches("no ground", game:text("status"))
  end)

  it("removes pieces, and stops at eight", function(game)
    for _ = 1, 8 do
      build(game, "box")
    end
    assert.matches("8 of 8", game:text("status"))
    build(game, "undo")
    assert.falsy(game:body("piece8"))
    assert.truthy(game:body("piece7"))
    build(game, "clear")
    assert.falsy(game:body("piece1"))
  end)

  it("lets a guest see and ride the host's kicker", function(game)
    local guest = game:join()
    build(game, "kicker")
    assert.equal(1, #guest:commands("graphics_mesh_buffer_write"))
    game:place({ 5, 0, 0 })
    assert.near(0.9, ride(guest, 210), 0.15)
  end)

  it("takes a guest's pieces away with the guest", function(game)
    local guest = game:join()
    build(guest, "box")
    guest:leave()
    game:run(5)
    assert.equal(1, #game:commands("graphics_remove"))
  end)
end)
