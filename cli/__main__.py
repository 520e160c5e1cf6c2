"""`python -m skatemod.cli` is the `skatemod` program."""

from .main import main

main()
