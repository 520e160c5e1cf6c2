"""API 2 physics: the bodies, joints and queries of mods."""
