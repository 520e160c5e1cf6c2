"""Turning a downloaded vehicle model into a mod."""
