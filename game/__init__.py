"""What the game accepts: builds, file formats, the SDK and limits. Not a public API."""
