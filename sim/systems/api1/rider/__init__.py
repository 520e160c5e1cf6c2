"""The rider of an API 1 vehicle: the skeleton, and how the game plays its clips."""
