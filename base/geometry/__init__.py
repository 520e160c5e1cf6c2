"""Vectors, transforms, collider shapes and triangles."""
