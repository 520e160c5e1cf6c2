"""Joins the modules under `src/` into the one Lua file that the game loads."""
