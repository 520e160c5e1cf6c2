"""The files of a mod, read as strictly as the game reads them."""
