"""Rules about GLB models."""
