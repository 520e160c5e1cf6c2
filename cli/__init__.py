"""The command line: each command parses, calls the library and prints. Not a public API."""
