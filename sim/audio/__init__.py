"""What the player would hear, mixed on the simulation's clock."""
