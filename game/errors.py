"""The two ways in which something is turned down."""


class SkatemodError(Exception):
    """skatemod cannot do what was asked. The command line prints it and exits with 2."""

    def __init__(self, message: str, help: str = "") -> None:
        super().__init__(message, help)
        self.message = message
        self.help = help

    def __str__(self) -> str:
        return f"{self.message} ({self.help})" if self.help else self.message


class Refusal(Exception):
    """The game would turn this down.

    `text` is what the game says, which a mod can read in a receipt. `help` is our own
    explanation and cure, which only the author sees.
    """

    def __init__(self, text: str, help: str = "") -> None:
        super().__init__(text, help)
        self.text = text
        self.help = help

    def __str__(self) -> str:
        return f"{self.text} ({self.help})" if self.help else self.text
