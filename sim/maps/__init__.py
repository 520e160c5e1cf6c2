"""The ground that a simulation runs on."""
