"""The host for API 1, the generation with `sdk.vehicle`."""
