"""A process that runs mods, so that one which hangs can be ended."""
