"""Values that can take one of several forms."""

from dataclasses import replace
from typing import Any

from ..values import Mismatch, MismatchKind
from .base import Anything, CheckStage, Converter, Spec, Wrapped
from .tables import TableRule


class Either(Spec):
    """A value that fits any one of `options`, such as a number or a name."""

    def __init__(self, *options: Spec) -> None:
        self.options = options

    @property
    def expected(self) -> str:
        return "; or ".join(option.expected for option in self.options)

    @property
    def parts(self) -> tuple[Spec, ...]:
        return self.options

    def converter(self, stage: CheckStage) -> Converter:
        converters = [option.converter(stage) for option in self.options]

        def convert(value: Any) -> Any:
            mismatches = []
            for option in converters:
                try:
                    return option(value)
                except Mismatch as mismatch:
                    mismatches.append(mismatch)
            # An option of the right type explains the mistake better than the others.
            best = min(mismatches, key=lambda mismatch: mismatch.kind is MismatchKind.TYPE)
            if not best.help.startswith("did you mean"):
                best.help = f"use {self.expected}"
            raise best

        return convert


class Dependent(Anything):
    """A table whose fields depend on the word in a sibling field, `selector`.

    The value passes through as it was written, and the enclosing table checks it with `rule`.
    """

    def __init__(self, selector: str, variants: dict[str, Spec]) -> None:
        self.selector, self.variants = selector, variants

    @property
    def expected(self) -> str:
        return f"a table that depends on {self.selector}"

    @property
    def parts(self) -> tuple[Spec, ...]:
        return tuple(self.variants.values())

    def rule(self, name: str) -> TableRule:
        """The rule that checks the field `name`, which this describes."""
        converters: dict[str, Converter] = {}

        def check(word: str, value: Any) -> None:
            if word not in converters:
                converters[word] = self.variants[word].converter(CheckStage())
            try:
                if value is not None:
                    converters[word](value)
            except Mismatch as mismatch:
                mismatch.game_text = ""
                raise mismatch.inside(name) from None

        return TableRule(f"{name} fits {self.selector}", (self.selector, name), check)


class NeverEmpty(Wrapped):
    """A list for which `{}` is refused even by the builds that accept it elsewhere."""

    def converter(self, stage: CheckStage) -> Converter:
        return self.inner.converter(replace(stage, empty_tables_are_lists=False))
