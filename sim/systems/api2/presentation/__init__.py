"""What a mod shows and plays, kept as state that reports and tests can read."""
