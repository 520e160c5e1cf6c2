"""The same game for tests that are written in Python."""
