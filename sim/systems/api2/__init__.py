"""The host for API 2, the General API."""
