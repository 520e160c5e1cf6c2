"""Gathers the facts about a file, in rounds: each uses the facts of the one before."""

from ..syntax.nodes import Call, Chunk, Store, literal_key
from .evaluator import Evaluator
from .game_values import GameValues
from .values import Builtin, Data, Facts, OwnFunction, OwnTable, likely

_MAX_ROUNDS = 6
_RESHAPING = frozenset(
    map(Builtin, ["setmetatable", "rawset", "table.insert", "table.remove", "table.sort"])
)
_RESHAPING_LAST = Builtin("table.move")


def survey(chunk: Chunk, game: GameValues) -> Evaluator:
    """An evaluator that knows the file's calls and assignments."""
    evaluator = Evaluator(chunk, game, Facts(), {})
    for _ in range(_MAX_ROUNDS):
        facts = _gather(evaluator)
        if facts == evaluator.facts:
            break
        evaluator = Evaluator(chunk, game, facts, evaluator.fixed)
    return evaluator


def returned_tables(evaluator: Evaluator) -> list[OwnTable]:
    """The tables that the file may return."""
    results = evaluator.chunk.main.results
    return [v for result in results for v in evaluator.values(result) if isinstance(v, OwnTable)]


def callback_functions(evaluator: Evaluator, name: str) -> list[OwnFunction]:
    values = (evaluator.member(table, name, table.node) for table in returned_tables(evaluator))
    return [value for group in values for value in group if isinstance(value, OwnFunction)]


def _gather(evaluator: Evaluator) -> Facts:
    facts = Facts()
    for store in evaluator.chunk.stores:
        _note_store(evaluator, facts, store)
    for call in evaluator.chunk.calls:
        _note_call(evaluator, facts, call)
    for callback in evaluator.game.sdk.callbacks.values():
        for function in callback_functions(evaluator, callback.name):
            facts.arguments[function.node].append(callback.argument)
    return facts


def _note_store(evaluator: Evaluator, facts: Facts, store: Store) -> None:
    key = literal_key(store.target)
    for owner in likely(evaluator.values(store.target.base)) or [None]:
        if isinstance(owner, OwnTable):
            stores = facts.stores.setdefault(owner.node, {}).setdefault(key, [])
            facts.origins.setdefault(store, set()).add(owner.origin)
            if store not in stores[-1:]:
                stores.append(store)
        elif isinstance(owner, Builtin):
            facts.added_builtins.add(f"{owner.name}.{'*' if key is None else key}")
        else:
            (facts.game_keys if isinstance(owner, Data) else facts.untraced_keys).add(key)


def _note_call(evaluator: Evaluator, facts: Facts, call: Call) -> None:
    callees = likely(evaluator.values(call.callee))
    if len(callees) > 1:
        facts.shared_calls.add(call)
    for callee in callees:
        if isinstance(callee, OwnFunction):
            facts.callers[callee.node].append(call)
        elif callee in _RESHAPING or callee == _RESHAPING_LAST:
            position = 4 if callee == _RESHAPING_LAST and len(call.args) > 4 else 0
            for table in likely(evaluator.argument(call, position)):
                if isinstance(table, OwnTable):
                    facts.reshaped.add(table.node)
                    if callee == Builtin("setmetatable"):
                        facts.metatables.setdefault(table.node, []).append(call)
                elif isinstance(table, Builtin):
                    facts.added_builtins.add(f"{table.name}.*")
                else:
                    facts.untraced_keys.add(None)
