"""Searching a vehicle's handling and collider for values that drive well."""
