"""What `skatemod new` writes. Not a public API."""
