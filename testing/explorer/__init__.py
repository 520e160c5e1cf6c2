"""Playing a mod without a script, to find what stops it."""
