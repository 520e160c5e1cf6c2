
it("leans into a turn, and stands upright again once it has stopped", function(game)
  get_in(game)
  hold_for(game, "KeyW", 180)
  hold_for(game, "KeyA", 60)
  local x, y, z, w = table.unpack(game:vehicle(KEY).rotation)
  assert.below(-0.2, 2 * (x * y + z * w)) -- the height of its left axis
  hold_for(game, "Space", 240)
  assert.below(2, game:vehicle(KEY).tilt_degrees)
end)
