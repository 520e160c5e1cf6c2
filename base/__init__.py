"""What knows nothing of the game: errors, text, JSON, geometry, glTF and the process worker."""
