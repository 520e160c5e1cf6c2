"""The boundary on Rapier, which is the game's own engine."""
