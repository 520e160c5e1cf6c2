"""`import-rider`: skinned animations, or none at all, into a vehicle's rider clips."""
