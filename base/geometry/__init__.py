"""Vectors, collider shapes and the triangles of a model."""
