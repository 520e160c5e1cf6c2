"""Other players: what peers share, and who has authority over the session."""
