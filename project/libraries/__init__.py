"""The Lua libraries that mods may `require`. This package holds no Python."""
