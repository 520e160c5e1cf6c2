"""The skater's body and board: parts, joints and contacts."""
