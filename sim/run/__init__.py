"""One whole run: its session, its staged input and its result."""
