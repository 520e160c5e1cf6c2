"""The frame loop of each API, and the systems that it runs."""
