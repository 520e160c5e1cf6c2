"""The error for what the game would turn down."""


class Refusal(Exception):
    """The game would turn this down.

    `text` is what the game says, which a mod can read in a receipt. `help` is our own
    explanation and advice, which only the author sees.
    """

    def __init__(self, text: str, help: str = "") -> None:
        super().__init__(text, help)
        self.text = text
        self.help = help

    def __str__(self) -> str:
        return f"{self.text} ({self.help})" if self.help else self.text
