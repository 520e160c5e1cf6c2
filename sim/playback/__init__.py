"""Recording a mod in the real game, and reading that log to play it back here."""
