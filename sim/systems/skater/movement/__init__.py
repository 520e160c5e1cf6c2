"""How the upright skater moves over the map."""
