"""The game's `.skate` maps: what it reads from one, and why it refuses one."""
