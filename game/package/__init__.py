"""A mod's folder or ZIP, read as the game reads it."""
