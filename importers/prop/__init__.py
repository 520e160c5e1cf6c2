"""`import-prop`: a downloaded model as a ramp or an obstacle."""
