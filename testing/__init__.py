"""Run and explore a mod's own tests."""
