"""What later builds add to API 2. Each module has a `FAMILY`, and is named in `game/builds.py`."""
