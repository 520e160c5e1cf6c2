"""A stand-in for the game's skater, behind the game's own interface."""
