"""The systems of later builds, named like the families that describe them."""
