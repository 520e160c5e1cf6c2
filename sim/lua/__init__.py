"""The Lua sandbox and the values that cross into it."""
