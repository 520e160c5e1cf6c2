"""API 1 vehicles: their physics, and the host that mods command."""
