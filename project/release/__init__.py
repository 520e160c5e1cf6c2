"""Getting a mod to its players: as a ZIP, or into the game's mods folder."""
