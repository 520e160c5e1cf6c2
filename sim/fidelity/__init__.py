"""Measuring how far the simulator is from the linked game."""
