"""Fixed manoeuvres that show whether a vehicle drives, and if not, why."""
