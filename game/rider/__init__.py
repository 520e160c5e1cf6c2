"""The skater's skeleton, as rider clips use it."""
