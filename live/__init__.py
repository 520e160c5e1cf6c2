"""The live front ends, in which a person drives a running session."""
