"""The glTF and GLB reader."""
