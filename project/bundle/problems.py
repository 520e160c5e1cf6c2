"""What can keep a mod's sources from being bundled."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BundleProblem:
    code: str
    file: str
    line: int
    column: int
    message: str
    help: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}"


class BadSource(Exception):
    """A source file cannot be used at all."""

    def __init__(self, problem: BundleProblem) -> None:
        super().__init__(problem)
        self.problem = problem
