"""The table of callbacks that the file returns."""

from collections.abc import Iterator

from ....base.hints import did_you_mean, quote
from ....game.codes import Diagnostic, Group, Severity
from ..analysis import Analysis
from ..flow.survey import returned_tables
from ..flow.values import Constant, OwnFunction, OwnTable
from ..syntax.nodes import Expression, Literal, root_variable

NO_CALLBACK_TABLE = Group.LUA.error(
    "no-callback-table",
    """The entry file does not return a table.

    The game calls the functions in the table that the file returns, and never a global one. End
    the file with `return { on_load = function() … end }`.
    """,
)
NOT_A_CALLBACK = Group.LUA.error(
    "not-a-callback",
    """The returned table holds something that is not a callback, so the mod does not load.

    Every key has to be a callback's name and every value a function. Keep helpers and state in
    locals. `on_ui_update` exists only in API 2. A callback that is nil, or only a global, is never
    called, which is a warning.
    """,
)
CALLBACK_PARAMETERS = Group.LUA.warning(
    "callback-parameters",
    """A callback expects more than the one argument that the game passes.

    There is no `self`: in `function M:on_update(event)` the event lands in `self`, and `event` is
    nil. Write `function M.on_update(event)`. It is an error if a field of that nil is read.
    """,
)


def check_returned_table(analysis: Analysis) -> Iterator[Diagnostic]:
    results, source = analysis.chunk.main.results, analysis.script.source
    help = "end the file with `return { on_load = function() end }`"
    if not results:
        end = len(source.text.rstrip())
        span = source.span(max(end - 1, 0), end)
        yield NO_CALLBACK_TABLE.at(span, "the file returns nothing", help)
    for result in results:
        if all(isinstance(value, Constant | OwnFunction) for value in analysis.values(result)):
            yield NO_CALLBACK_TABLE.at(analysis.span(result), "this is not a table", help)
    for table in returned_tables(analysis.evaluator):
        yield from _check_entries(analysis, table)
    read = analysis.chunk.globals_read()
    for node in analysis.chunk.global_names if results else ():
        if (name := node.variable.name) in analysis.sdk.callbacks and node.variable not in read:
            message = f"the game never calls a global `{name}`"
            help = f"put it in the returned table: `{name} = {name}`"
            yield NOT_A_CALLBACK.at(analysis.span(node), message, help, (), Severity.WARNING)
    indexed = {root_variable(node) for node in analysis.chunk.indexes}
    for function in analysis.facts.arguments:
        if len(function.params) > 1 and function not in analysis.facts.callers:
            extra = function.params[1]
            stops = extra in indexed and not extra.tested and len(extra.sources) == 1
            yield CALLBACK_PARAMETERS.at(
                source.span_bytes(function.start, function.start + len("function")),
                f"the game passes one argument, so `{extra.name}` is always nil",
                "declare it with '.' and a single parameter",
                severity=Severity.ERROR if stops else None,
            )


def _entries(
    analysis: Analysis, table: OwnTable
) -> Iterator[tuple[object, Expression, Expression]]:
    """The keys that the table has once the file has run, with their places and values."""
    stores = analysis.facts.stores.get(table.node, {})
    for key, (place, value) in table.node.fields.items():
        if key not in stores:
            yield key, place, value
    for key, assignments in stores.items():
        last = assignments[-1]
        if key is not None and last.function is analysis.chunk.main:
            yield key, last.target.key, last.value


def _check_entries(analysis: Analysis, table: OwnTable) -> Iterator[Diagnostic]:
    callbacks = analysis.sdk.callbacks
    for key, place, value in _entries(analysis, table):
        if isinstance(value, Literal) and value.value is None:
            continue
        name = str(key)
        if name not in callbacks:
            otherwise = f"make it a local; the callbacks are {', '.join(callbacks)}"
            help = did_you_mean(name, callbacks, otherwise)
            if name == "on_ui_update":
                help = "it exists only in API 2; use on_update"
            yield NOT_A_CALLBACK.at(analysis.span(place), f"{quote(name)} is not a callback", help)
            continue
        values = analysis.values(value, table.frame)
        if all(isinstance(v, Constant | OwnTable) for v in values):
            is_nil = all(isinstance(v, Constant) and v.value is None for v in values)
            yield NOT_A_CALLBACK.at(
                analysis.span(value),
                f"`{name}` is not a function",
                "give the function itself, or leave the key out",
                severity=Severity.WARNING if is_nil else None,
            )
