
it("spawns the kart 3 m away", function(game)
  spawn(game)
  assert.near(3, game:vehicle(KEY).position[3], 0.3)
end)
