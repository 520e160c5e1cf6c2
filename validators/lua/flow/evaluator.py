"""Follows an expression back through variables, tables and calls to the values it may have.

The order of statements is ignored. So of a value that is assigned twice or branched on, only the
type is kept.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from ....game.sdk.sandbox import KEPT_GLOBALS
from ..syntax import nodes
from ..syntax.nodes import Call, Chunk, Expression, Index, Literal, Name, Operation, Store, Variable
from .conditions import known_parameters, may_run
from .game_values import GameValues
from .operators import call_builtin, logical, operate
from .values import (
    ANY,
    INTEGER,
    MAX_POSSIBILITIES,
    UNCERTAIN,
    Builtin,
    Constant,
    Data,
    Facts,
    Invocation,
    OwnFunction,
    OwnTable,
    Typed,
    Value,
    Values,
    is_falsy,
    likely,
    plain_type,
    strings,
    union,
    widened,
)

_BUNDLED_MODULES = "skatemod_modules"
_DEEPEST = 60
_SHALLOW = 3
_DEEPEST_CALL = 4
_MAX_COUNTED = 32
_STEPS_PER_EXPRESSION = 30
_SPARE_STEPS = 50_000


class Evaluator:
    """Answers what an expression may be, given the `facts` gathered so far.

    `fixed` caches the values that do not depend on facts, and is shared between evaluators.
    """

    def __init__(
        self, chunk: Chunk, game: GameValues, facts: Facts, fixed: dict[Expression, Values]
    ) -> None:
        self.chunk, self.game, self.facts, self.fixed = chunk, game, facts, fixed
        self._known: dict[tuple[Any, ...], Values] = {}
        self._frames: dict[tuple[Any, ...], Invocation] = {}
        self._own_stores: dict[OwnTable, dict[Any, list[Store]]] = {}
        self._depth = 0
        # The work is capped in proportion to the file, so no file takes quadratic time.
        size = len(chunk.calls) + len(chunk.indexes) + len(chunk.operations)
        self._steps_left = _SPARE_STEPS + _STEPS_PER_EXPRESSION * size
        self._modules = {
            nodes.literal_key(store.target): store.value
            for store in chunk.stores
            if isinstance(base := store.target.base, Name)
            and base.variable.name == _BUNDLED_MODULES
        }

    @property
    def exhausted(self) -> bool:
        return self._steps_left < 0

    def values(self, node: Expression, frame: Invocation | None = None) -> Values:
        if (known := self.fixed.get(node)) is not None:
            return known
        if type(node) is Literal:
            known = self.fixed[node] = (Constant(node.value, node),)
        elif type(node) is not Name:
            known = self._remembered(self._evaluate, node, frame)
        elif _is_builtin(variable := node.variable):
            known = self.fixed[node] = (Builtin(variable.name),)
        else:
            own = frame if frame and frame.function is variable.function else None
            known = self._remembered(self._variable, variable, own)
            if node.start >= variable.filtered_from and not node.unconditional:
                known = widened(known)
            elif _branches_on(node, "", own):
                known = widened(known, keep_type=_has_one_type(variable))
        return known

    def _remembered(self, compute: Any, *subject: Any) -> Values:
        question = (compute.__name__, *subject)
        if (known := self._known.get(question)) is not None:
            return known
        if self._depth > _DEEPEST or (self._depth > _SHALLOW and self.exhausted):
            return (ANY,)
        self._known[question] = (UNCERTAIN,)  # ends the recursion of a circular value
        self._depth += 1
        result = self._known[question] = compute(*subject)
        self._depth -= 1
        self._steps_left -= len(result)
        return result

    def _evaluate(self, node: Expression, frame: Invocation | None) -> Values:
        match node:
            case Index():
                return self._index(node, frame)
            case Call():
                callees = likely(self.values(node.callee, frame))
                return union(self._call(callee, node, frame) for callee in callees)
            case Operation():
                operands = [self.values(operand, frame) for operand in node.operands]
                if node.operator in ("and", "or"):
                    return logical(node.operator, *operands)
                result = operate(node.operator, operands, node)
                overloaded = self.chunk.overloads_operators and isinstance(result[0], Typed)
                return (ANY,) if overloaded else result
            case nodes.Constructor():
                return (OwnTable(node, frame),)
            case nodes.FunctionBody():
                return (OwnFunction(node),)
            case nodes.Parameter():
                return self._parameter(node.function, node.position, frame)
            case nodes.Counter():
                ends = [self.values(end, frame) for end in node.ends]
                exact = all(len(end) == 1 and type(end[0]) is Constant for end in ends)
                first, last = [end[0] for end in ends if exact] or (ANY, ANY)
                return _counted(first, last)
            case nodes.LoopValue():
                return self._loop_value(node, frame)
        return (ANY,)

    def _variable(self, variable: Variable, frame: Invocation | None) -> Values:
        if default := variable.default:
            given = likely(self.values(variable.sources[0], frame))
            return union([given, self.values(default, frame), [UNCERTAIN]])
        return self._assigned([(source, frame) for source in variable.sources])

    def _assigned(self, sources: list[tuple[Expression, Invocation | None]]) -> Values:
        """The value of a variable or a field that is given each of `sources` at some time."""
        given = [s for s in sources if not (isinstance(s[0], Literal) and s[0].value is None)]
        if len(given) == 1:
            return tuple(
                UNCERTAIN if is_falsy(value) else value for value in self.values(*given[0])
            )
        values = union(self.values(*source) for source in given[:MAX_POSSIBILITIES])
        return widened(values, keep_type=True)

    def _parameter(
        self, function: nodes.FunctionBody, position: int, frame: Invocation | None
    ) -> Values:
        if frame and frame.function is function:
            return self.argument(frame.call, position, frame.caller)
        calls = self.facts.callers.get(function, ())
        specs = self.facts.arguments.get(function, ()) if position == 0 else ()
        if not (calls or specs) or self.exhausted:
            return (ANY,)
        passed = (self._passed(call, position) for call in calls)
        return union([map(Data, specs), union(passed) if calls else (), [UNCERTAIN]])

    def _passed(self, call: Call, position: int) -> Values:
        values = self.argument(call, position)
        # If the call may lead to several functions, only a game's value surely suits them all.
        from_the_game = len(likely(values)) == 1 and isinstance(likely(values)[0], Data)
        return values if from_the_game or call not in self.facts.shared_calls else (ANY,)

    def argument(self, call: Call, position: int, frame: Invocation | None = None) -> Values:
        if position < len(call.args):
            return self.values(call.args[position], frame)
        if not (call.args and (last := call.args[-1]).spreads):
            return (Constant(None, call),)
        if not isinstance(last, nodes.Parameter):
            return (ANY,)
        further = last.position + position + 1 - len(call.args)
        return self._remembered(self._parameter, last.function, further, frame)

    def _loop_value(self, node: nodes.LoopValue, frame: Invocation | None) -> Values:
        call = node.iterator
        iterators = ((Builtin("pairs"),), (Builtin("ipairs"),))
        if not isinstance(call, Call) or self.values(call.callee, frame) not in iterators:
            return (ANY,)
        listed = self.values(call.callee, frame) == iterators[1]
        if listed and node.position == 0:
            return (INTEGER,)
        groups: list[Any] = [[UNCERTAIN]]
        for table in likely(self.argument(call, 0, frame)):
            if isinstance(table, OwnTable):
                fields = table.node.fields.items()
                if node.position == 1:
                    groups.append(self._remembered(self._entries, table, listed))
                elif self.facts.is_open(table.node):
                    groups.append([ANY])
                else:
                    groups.append(Constant(key, place) for key, (place, _) in fields)
            elif isinstance(table, Data) and node.position == 1:
                groups.append([self.game.member(table, None, node)])
            else:
                groups.append([ANY])
        return union(groups)

    def _index(self, node: Index, frame: Invocation | None) -> Values:
        owners = self.values(node.base, frame)
        if owners == (ANY,):
            return owners
        key = nodes.literal_key(node)
        if len(owners) == 1 and key is not None:
            values = self.member(owners[0], key, node)
        else:
            values = self._members(owners, self.values(node.key, frame), node)
        if (root := nodes.root_name(node)) and _branches_on(root, key, frame):
            values = widened(values, keep_type=_has_one_type(root.variable))
        if key is not None and node.base in self.fixed:
            self.fixed[node] = values
        return values

    def _members(self, owners: Values, keys: Values, node: Expression) -> Values:
        names = [key.value if isinstance(key, Constant) else None for key in likely(keys)] or [None]
        if len(owners) * len(names) > MAX_POSSIBILITIES:
            names = [None]
        self._steps_left -= len(owners) * len(names)
        groups = (self.member(owner, name, node) for owner in owners for name in names)
        return union(chain(groups, [[UNCERTAIN]] if len(keys) > 1 else []))

    def member(self, owner: Value, key: Any, node: Expression) -> Values:
        """`owner[key]`, where a `key` of None is unknown."""
        if plain_type(owner) == "string":
            owner = Builtin("string")
        if isinstance(owner, (Builtin, Data)):
            return (self.game.member(owner, key, node),)
        if isinstance(owner, OwnTable) and key is not None:
            return self._remembered(self._field, owner, key)
        if isinstance(owner, OwnTable):
            entries = self._remembered(self._entries, owner, False)
            # Keep exact values only for lists and tables of strings, whose entries are alike.
            names = len(strings(entries)) == len(likely(entries)) and not _is_picked(node)
            alike = 1 in owner.node.fields or names
            return union([entries, [UNCERTAIN]]) if alike else widened(entries)
        return (UNCERTAIN,) if owner is UNCERTAIN or is_falsy(owner) else (ANY,)

    def stores(self, table: OwnTable) -> dict[Any, list[Store]]:
        """The assignments to `table`, but not those to other tables from the same constructor."""
        stores = self.facts.stores.get(table.node, {})
        if stores and table.frame and table not in self._own_stores:
            origin, origins = table.origin, self.facts.origins
            own = {
                key: [s for s in some if any(_may_be_one(origin, o) for o in origins[s])]
                for key, some in stores.items()
            }
            self._own_stores[table] = {key: some for key, some in own.items() if some}
            self._steps_left -= sum(map(len, stores.values()))
        return self._own_stores.get(table, stores)

    def _field(self, table: OwnTable, key: Any) -> Values:
        stores = self.stores(table)
        sources = [(store.value, table.frame) for store in stores.get(key, ())]
        if key in table.node.fields:
            sources.append((table.node.fields[key][1], table.frame))
        changes = None in stores or key in self.facts.untraced_keys
        if not sources and table.node in self.facts.metatables:
            inherited = union(self._inherited(table, key))
            return widened(inherited) if changes else inherited
        if not sources:
            return (ANY,) if changes or self.facts.is_open(table.node) else (UNCERTAIN,)
        changes = changes or (type(key) is int and table.node in self.facts.reshaped)
        return widened(self._assigned(sources)) if changes else self._assigned(sources)

    def _inherited(self, table: OwnTable, key: Any) -> Iterator[Values]:
        for call in self.facts.metatables[table.node]:
            for metatable in likely(self.argument(call, 1)):
                for parent in likely(self.member(metatable, "__index", call)):
                    yield tuple(likely(self.member(parent, key, call))) or (ANY,)

    def _entries(self, table: OwnTable, listed: bool) -> Values:
        stores = self.stores(table)
        keys = [k for k in {**table.node.fields, **stores} if k is not None]
        keys = [key for key in keys if type(key) is int or not listed]
        groups = [self._remembered(self._field, table, key) for key in keys[:MAX_POSSIBILITIES]]
        if added := stores.get(None):
            groups.append(widened(self._assigned([(store.value, table.frame) for store in added])))
        untraced = not table.node.complete or table.node in self.facts.reshaped
        if untraced or len(keys) > MAX_POSSIBILITIES:
            groups.append((ANY,))
        return union(groups or [[UNCERTAIN]])

    def _call(self, callee: Value, call: Call, frame: Invocation | None) -> Values:
        if module := self.required_module(call):
            return union(self.values(result) for result in module.results)
        if function := self.game.function(callee):
            return (Data(function.returns.plain) if function.returns else ANY,)
        if isinstance(callee, Builtin):
            return call_builtin(callee, lambda: [self.values(a, frame) for a in call.args], call)
        depth = frame.depth + 1 if frame else 1
        if not isinstance(callee, OwnFunction) or depth > _DEEPEST_CALL or self.exhausted:
            return (ANY,)
        inner = self._frames.setdefault(
            (callee, call, frame), Invocation(callee.node, call, frame, depth)
        )
        if not callee.node.results:
            return (Constant(None, call),)
        results = callee.node.results
        if len(results) > 1:
            known = known_parameters(callee.node, lambda place: self.argument(call, place, frame))
            results = [result for result, guards in results.items() if may_run(guards, known)]
        return union(self.values(result, inner) for result in results)

    def required_module(self, call: Call) -> nodes.FunctionBody | None:
        """The module that `call` loads, if it is a `require` in a bundled file."""
        match call.callee, call.args:
            case Name(variable=Variable(name="require")), [Literal(value=name)]:
                module = self._modules.get(name)
                return module if isinstance(module, nodes.FunctionBody) else None
        return None


def _is_builtin(variable: Variable) -> bool:
    intact = not variable.sources or variable.name == "sdk"  # as after `sdk = sdk or {}`
    return variable.function is None and intact and variable.name in KEPT_GLOBALS


def _may_be_one(origin: tuple[Call, ...], other: tuple[Call, ...]) -> bool:
    return all(a is b for a, b in zip(origin, other, strict=False))


def _is_picked(node: Expression) -> bool:
    """Whether the code may choose the key of `table[key]` by comparing it first."""
    key = node.key if isinstance(node, Index) else None
    return isinstance(key, Name) and bool(key.variable.compared)


def _counted(first: Value, last: Value) -> Values:
    match first, last:
        case Constant(value=int(low)), Constant(value=int(high), node=place) if low <= high:
            if high - low >= _MAX_COUNTED:
                return (first, last, INTEGER)
            return (first, *(Constant(each, place) for each in range(low + 1, high + 1)))
    return (Typed("number"),)


def _has_one_type(variable: Variable) -> bool:
    """Whether the variable keeps one type: it is not passed in, and `type()` never tests it."""
    return not (variable.type_tested or variable.is_parameter_or_loop_value)


def _branches_on(name: Name, key: Any, frame: Invocation | None) -> bool:
    """Whether an `if` on the variable's field `key` may stop some values from getting here."""
    variable = name.variable
    if name.unconditional and not variable.type_tested:
        return False
    if key in variable.compared:
        return True
    match variable.sources:
        case [nodes.LoopValue(), *_]:
            return bool(variable.compared)
        case [nodes.Parameter(function=function), *_] if not (frame and frame.function is function):
            return any(param.compared for param in function.params)
    return False
