"""A running mod: its Lua state, its calls to `sdk`, its settings and its failures."""
