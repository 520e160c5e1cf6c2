"""Grinds on the rails of a map."""
