"""A picture of an imported vehicle."""
