"""Reading any downloaded 3D model into one decoded scene, and writing a GLB that the game loads."""
