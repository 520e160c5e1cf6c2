"""The debugger. It goes backwards by running the mod again, as every run repeats exactly."""
