"""Results as terminal text, JSON, SARIF, JUnit, annotations and HTML. Not a public API."""
