"""The analysis of an entry file, which every Lua rule reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...base.source import Span
from ...game.sdk.catalog import sdk_for
from ...game.sdk.model import Queues, SdkFunction
from ...game.sdk.spec.base import Spec
from ...game.sdk.spec.lists import ListOf
from ...game.sdk.spec.tables import Table, Tagged
from ..findings import EntryScript
from .flow.arguments import Argument, ArgumentReader
from .flow.game_values import GameValues
from .flow.survey import survey
from .flow.values import ANY, OwnTable, Value, likely
from .syntax.nodes import Call, Chunk, Expression, Index, Use


@dataclass(frozen=True)
class ArgumentPart:
    """A piece of an argument, with its description and the table that holds it."""

    spec: Spec
    argument: Argument
    owner: Argument | None = None


@dataclass(frozen=True)
class SdkCall:
    """A call of an SDK function. `arguments` has one for each of its parameters."""

    node: Call
    function: SdkFunction
    arguments: dict[str, Argument]

    @cached_property
    def parts(self) -> list[ArgumentPart]:
        params = self.function.params
        return [p for param in params for p in _parts(param.spec, self.arguments[param.name], None)]


def _parts(spec: Spec, argument: Argument, owner: Argument | None) -> Iterator[ArgumentPart]:
    for option in argument.possible:
        plain, fields = spec.plain, option.fields or {}
        if isinstance(plain, Tagged) and (tag := fields.get(plain.tag.name)):
            plain = plain.variants.get(tag.value, plain) if isinstance(tag.value, str) else plain
        yield ArgumentPart(plain, option, owner)
        for key, part in fields.items():
            if isinstance(plain, Table) and key in plain.fields:
                yield from _parts(plain.fields[key].spec, part, option)
            elif isinstance(plain, ListOf):
                yield from _parts(plain.item, part, owner)


class Analysis:
    """A parsed entry file, with its possible values and its SDK calls on one build."""

    def __init__(self, script: EntryScript, chunk: Chunk) -> None:
        self.script, self.chunk, self.build = script, chunk, script.build
        self.sdk = sdk_for(script.build)
        self.settings = script.settings
        self.game = GameValues(self.sdk, script.settings)
        self.evaluator = survey(chunk, self.game)
        self.facts = self.evaluator.facts
        self.values = self.evaluator.values
        self._reader = ArgumentReader(self.evaluator, len(script.source.text))
        self.sdk_calls = {call.node: call for call in self._sdk_calls()}

    @property
    def is_incomplete(self) -> bool:
        """Whether some values were not followed, as that would have taken too long."""
        return self.evaluator.exhausted or self._reader.exhausted

    def span(self, node: Expression) -> Span:
        return self.script.source.span_bytes(node.start, node.end)

    def text(self, node: Expression) -> bytes:
        return self._encoded[node.start : node.end]

    @cached_property
    def _encoded(self) -> bytes:
        return self.script.source.text.encode()

    def candidates(self, node: Expression) -> list[Value]:
        """What `node` may be, leaving out nil and the empty table of `… or {}`."""
        values = likely(self.values(node))
        return [value for value in values if not self._stays_empty(value)]

    def _stays_empty(self, value: Value) -> bool:
        if not isinstance(value, OwnTable):
            return False
        return not (value.node.fields or value.node in self.facts.stores)

    @cached_property
    def indexes(self) -> list[tuple[Index, list[Value]]]:
        """Each `a.b` or `a[b]` with the candidates for `a`, where anything is known of them."""
        pairs = ((node, self.candidates(node.base)) for node in self.chunk.indexes)
        return [(node, owners) for node, owners in pairs if owners and ANY not in owners]

    def is_tested(self, node: Expression) -> bool:
        """Whether the mod asks if `node` is there, also as in `local a = node; if a then`."""
        return node.use is Use.TESTED or node in self._tested_through_a_local

    @cached_property
    def _tested_through_a_local(self) -> set[Expression]:
        variables = (each for each in self.chunk.local_variables() if each.tested)
        return {source for variable in variables for source in variable.sources}

    def fails_on_nil(self, node: Expression) -> bool:
        """Whether the mod stops if `node` is nil."""
        return node.use is Use.NEEDED or node in self._required_arguments

    @cached_property
    def _required_arguments(self) -> set[Expression]:
        return {
            node
            for call in self.sdk_calls.values()
            if isinstance(call.function.effect, Queues)
            for param, node in zip(call.function.params, call.node.args, strict=False)
            if not param.optional
        }

    def _sdk_calls(self) -> Iterator[SdkCall]:
        for call in self.chunk.calls:
            callees = likely(self.values(call.callee))
            if len(callees) == 1 and (function := self.game.function(callees[0])):
                if f"sdk.{function.name}" in self.facts.added_builtins:
                    continue  # the mod has put a function of its own there
                params = enumerate(function.params)
                yield SdkCall(
                    call, function, {p.name: self._reader.read(call, i) for i, p in params}
                )
