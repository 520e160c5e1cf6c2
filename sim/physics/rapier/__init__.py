"""The physics interface on Rapier, which is the game's own engine."""
