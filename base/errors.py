"""The error that ends a command."""


class SkatemodError(Exception):
    """skatemod cannot do what was asked. The command line prints it and exits with 2."""

    def __init__(self, message: str, help: str = "") -> None:
        super().__init__(message, help)
        self.message = message
        self.help = help

    def __str__(self) -> str:
        return f"{self.message} ({self.help})" if self.help else self.message
