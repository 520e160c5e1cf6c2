"""Set manoeuvres that show whether a vehicle drives, and why not."""
