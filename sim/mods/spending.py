"""Finding what spent a callback's instruction budget, from samples of its stack."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ...project.bundle.library import is_library
from .faults import ModFault

if TYPE_CHECKING:
    from .source_map import SourceFunction, SourceMap

_MIN_SHARE_NAMED = 0.1
_MAX_NAMED = 3


class Spending(NamedTuple):
    """Where most of a callback's instructions went."""

    lines: tuple[int, ...]
    """The costliest line of the costliest function, then those of its callers."""
    text: str
    function: set[int]
    """The sampled lines of that function."""

    def blame(self, fault: ModFault) -> ModFault:
        """A budget error moved here from the line on which the budget ran out."""
        return replace(
            fault,
            line=self.lines[0],
            callers=self.lines[1:],
            help=f"{self.text}; {fault.help}",
            locals=fault.locals if fault.line in self.function else {},
        )


def find_spending(samples: Sequence[tuple[int, ...]], source: "SourceMap") -> Spending:
    """`samples` are stacks of entry lines. A library's cost counts for the line that called it."""
    functions = {line: source.function_at(line) for line in set().union(*samples)}
    stacks: dict[SourceFunction, Counter[tuple[int, ...]]] = {}
    for sample in samples:
        own = next((at for at, n in enumerate(sample) if not is_library(functions[n].file)), 0)
        stacks.setdefault(functions[sample[own]], Counter())[sample[own:]] += 1
    ranked = sorted(stacks, key=lambda function: -stacks[function].total())
    shares = {function: stacks[function].total() / len(samples) for function in ranked[:_MAX_NAMED]}
    named = [
        f"{share:.0%} in {function.name} ({function.file}:{function.line})"
        for function, share in shares.items()
        if share >= _MIN_SHARE_NAMED or function == ranked[0]
    ]
    own_lines = {line for line, function in functions.items() if function == ranked[0]}
    text = f"it spent about {', '.join(named)}"
    return Spending(stacks[ranked[0]].most_common(1)[0][0], text, own_lines)
