"""Finding the wheels and the frame of a vehicle from its geometry."""
