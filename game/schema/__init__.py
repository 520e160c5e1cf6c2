"""Reading a JSON file against a description, as strictly as the game does."""
