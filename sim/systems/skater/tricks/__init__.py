"""Tricks: their names, how the controls choose them, and their score."""
