"""The parts of the game that are simulated. `api1` and `api2` hold those of one API only."""
