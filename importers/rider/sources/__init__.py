"""Skeletons and their animations, read from glTF, GLB and FBX files."""
