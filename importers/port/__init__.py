"""Turning an API 1 mod into one for API 2, around its own Lua."""
