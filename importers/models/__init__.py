"""Measuring and drawing the surface of a model that has been read."""
