"""Find what the game would refuse, without running the mod."""
