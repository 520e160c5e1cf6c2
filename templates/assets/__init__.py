"""Models and sounds that templates need, generated from code."""
