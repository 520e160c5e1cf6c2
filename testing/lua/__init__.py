"""The Lua state in which a mod's test files run."""
