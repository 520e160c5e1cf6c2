"""The game that a test plays, in Lua and in Python alike."""
