"""Names that Lua will not find."""

from collections.abc import Iterator
from functools import cache

from ....base.hints import closest, propose
from ....base.source import Span
from ....game.codes import Diagnostic, Group, Severity
from ....game.sdk.sandbox import KEPT_GLOBALS, LIBRARIES, REMOVED_GLOBALS
from ..analysis import Analysis
from ..flow.game_values import described_type
from ..flow.values import Builtin, Data, plain_type
from ..syntax.nodes import (
    Expression,
    FunctionBody,
    Name,
    Operation,
    Use,
    Variable,
    literal_key,
    terms,
)

UNDEFINED_GLOBAL = Group.LUA.error(
    "undefined-global",
    """A name is read that nothing defines, so it is nil.

    Calling it, indexing it, computing with it or giving it as an argument that a command needs
    stops the mod; any other use is a warning, and so is setting a misspelling of a local.
    Besides typos, the usual cause is a `local function` that is called above its declaration.
    Move it up, or put `local name` above the first use and write `function name()` below.
    """,
)
SANDBOXED_GLOBAL = Group.LUA.error(
    "sandboxed-global",
    """Standard Lua has this name, but the game takes it away.

    Mods have no `print`, `pcall`, `xpcall`, `load`, `loadfile`, `dofile`, `collectgarbage`,
    `require`, `package`, `io`, `os`, `debug` or `coroutine`. The help says what to use instead.
    A name that the mod tests first, as in `if print then`, is not reported.
    """,
)
UNKNOWN_LIBRARY_FUNCTION = Group.LUA.error(
    "unknown-library-function",
    """`math`, `string`, `table` or `utf8` has no such function in the game's Lua 5.4.

    `math.clamp`, `table.find` and `string.split` belong to other dialects. Write the function in
    the mod.
    """,
)

SHADOWED_GLOBAL = Group.LUA.warning(
    "shadowed-global",
    """The mod replaces a global that the game's own `sdk` functions use.

    They are Lua, and share the mod's globals. After `type = "ollie"` or `next = 1`, the next one
    that needs the original stops the mod. Put `local` in front, or choose another name.
    """,
)

_MAX_SUGGESTIONS = 50
_MAX_CANDIDATES = 1000
_OLDER_LUA = {
    "unpack": "use table.unpack",
    "loadstring": REMOVED_GLOBALS["load"],
    "setfenv": "Lua 5.4 uses a local called _ENV instead",
    "getfenv": "Lua 5.4 uses _ENV instead",
    **dict.fromkeys(["bit", "bit32"], "use the operators & | ~ << >>"),
}


def check_globals(analysis: Analysis) -> Iterator[Diagnostic]:
    chunk, added = analysis.chunk, analysis.facts.added_builtins
    if "_G.*" in added or "_ENV" in chunk.globals:
        return
    unset = {variable for variable in chunk.globals.values() if _is_never_set(variable)}
    undefined = [
        node
        for node in chunk.global_names
        if node.use is not Use.WRITTEN
        and node.variable in unset
        and node.variable.name not in KEPT_GLOBALS
        and f"_G.{node.variable.name}" not in added
    ]
    fallbacks = {each.operands[1] for each in chunk.operations if each.operator == "or"}
    tested = {n.variable.name for n in undefined if n.use is Use.TESTED or n in fallbacks}
    defined = [name for name, variable in chunk.globals.items() if variable.sources]
    candidates = [*KEPT_GLOBALS, *defined, *chunk.locals][:_MAX_CANDIDATES]

    @cache
    def meant(name: str) -> str | None:
        spent = meant.cache_info().currsize >= _MAX_SUGGESTIONS
        return None if spent else closest(name, (each for each in candidates if each != name))

    read = chunk.globals_read()
    unread = {
        variable
        for variable in chunk.globals.values()
        if variable not in read and not any(isinstance(s, FunctionBody) for s in variable.sources)
    }
    for node in chunk.global_names:
        name = node.variable.name
        if node.variable in unread and meant(name) in chunk.locals:
            message = f"this sets a global `{name}` that nothing reads"
            help = propose(meant(name))
            yield UNDEFINED_GLOBAL.at(analysis.span(node), message, help, (), Severity.WARNING)
    for node in undefined:
        name = node.variable.name
        severity = Severity.ERROR if analysis.fails_on_nil(node) else Severity.WARNING
        span = analysis.span(node)
        if name not in REMOVED_GLOBALS and name not in _OLDER_LUA:
            message, help = _explain(analysis, node)
            help = help or propose(meant(name))
            yield UNDEFINED_GLOBAL.at(
                span,
                message,
                help or "define it first, or put quotes around it if it is text",
                severity=severity,
            )
        elif name in tested:
            continue
        elif name in _OLDER_LUA:
            yield UNDEFINED_GLOBAL.at(
                span, f"Lua 5.4 has no `{name}`", _OLDER_LUA[name], (), severity
            )
        else:
            yield _sandboxed(span, name, severity)


def check_shadowing(analysis: Analysis) -> Iterator[Diagnostic]:
    chunk = analysis.chunk
    writes = [n for n in chunk.global_names if n.use is Use.WRITTEN]
    used = _used_by_the_sdk(analysis.build.api) if writes else ()
    for node in (n for n in writes if n.variable.name in used):
        # `table = table or {}` changes nothing, and after `local old = type` a function wraps it.
        variable = node.variable
        saved = any(
            isinstance(source, Name) and source.variable is variable
            for each in chunk.local_variables()
            for source in each.sources
        )
        if not all(_keeps(variable, source, saved) for source in variable.sources):
            message = f"this replaces the global `{variable.name}`, which the game's `sdk` uses"
            help = "put `local` in front, or choose another name"
            yield SHADOWED_GLOBAL.at(analysis.span(node), message, help)


def _used_by_the_sdk(api: int) -> frozenset[str]:
    from ....game.sdk.wrapper_facts import TIMER_GLOBALS, WRAPPERS

    names = (*TIMER_GLOBALS[api], *(name for each in WRAPPERS[api].values() for name in each.uses))
    return KEPT_GLOBALS.intersection(names) | {"sdk"}


def _keeps(variable: Variable, value: Expression, saved: bool) -> bool:
    first = terms(value, "or")[0]
    same = isinstance(first, Name) and first.variable is variable
    return same or (saved and isinstance(value, FunctionBody))


def _sandboxed(span: Span, name: str, severity: Severity) -> Diagnostic:
    message = f"the game gives mods no `{name}`"
    return SANDBOXED_GLOBAL.at(span, message, REMOVED_GLOBALS[name], severity=severity)


def _is_never_set(variable: Variable) -> bool:
    """Whether nothing gives the variable a first value. `total = total + 1` does not."""
    return all(
        isinstance(source, Operation)
        and any(
            isinstance(each, Name) and each.variable is variable and each.use is Use.NEEDED
            for each in source.operands
        )
        for source in variable.sources
    )


def _explain(analysis: Analysis, node: Name) -> tuple[str, str]:
    name = node.variable.name
    declared = analysis.chunk.locals.get(name, [])
    if declared and declared[-1].start > node.start:
        help = (
            f"move its declaration above this use, or put `local {name}` above and assign it later"
        )
        return f"`{name}` is used above its `local` declaration, so it is nil here", help
    if declared:
        help = "declare it in a block that holds both places"
        return (
            f"`{name}` is local to another block or still being declared, so it is nil here",
            help,
        )
    return f"`{name}` is not defined", ""


def check_libraries(analysis: Analysis) -> Iterator[Diagnostic]:
    added, missing = analysis.facts.added_builtins, []
    methods = {call.callee for call in analysis.chunk.calls if call.is_method}
    for node, owners in analysis.indexes:
        if node.use is Use.WRITTEN:
            continue
        types = {described_type(o.spec) if isinstance(o, Data) else plain_type(o) for o in owners}
        is_text = types == {"string"}
        if is_text and (node in methods or node.use is Use.TESTED):
            owners = [Builtin("string")]
        match owners, literal_key(node):
            case [Builtin(name="_G")], str(key) if (
                key in REMOVED_GLOBALS and node.use is Use.NEEDED
            ):
                if added.isdisjoint([f"_G.{key}", "_G.*"]) and key not in analysis.chunk.globals:
                    yield _sandboxed(analysis.span(node), key, Severity.ERROR)
            case [Builtin(name=library)], str(key) if library in LIBRARIES:
                name = f"{library}.{key}"
                if key not in LIBRARIES[library] and added.isdisjoint([name, f"{library}.*"]):
                    missing.append((node, library, key))
    tested = {(library, key) for node, library, key in missing if node.use is Use.TESTED}
    for node, library, key in missing:
        if (library, key) not in tested:
            meant = closest(key, LIBRARIES[library], cutoff=0.8)
            yield UNKNOWN_LIBRARY_FUNCTION.at(
                analysis.span(node),
                f"Lua 5.4 has no `{library}.{key}`",
                propose(meant and f"{library}.{meant}", "write the function in the mod"),
                severity=Severity.ERROR if node.use is Use.NEEDED else Severity.WARNING,
            )
