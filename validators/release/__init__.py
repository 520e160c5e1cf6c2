"""`pack` and `install`, which let a mod out only once it has passed the check."""
