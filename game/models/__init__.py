"""What the game accepts of a GLB, and what it takes from one."""
