"""Worker processes, for code that may hang or crash and must not take its caller with it."""
