"""Turn downloaded models and animations into mod files."""
