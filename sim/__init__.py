"""Run mods without the game."""
