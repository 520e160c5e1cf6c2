"""Each command's result, for the terminal."""
