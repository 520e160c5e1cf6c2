"""The entry file: that it is there, built and valid Lua, before the Lua rules read it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..base.source import Edit, Source, Span
from ..game.codes import Diagnostic, Group, Severity
from ..game.codes.entry import ENTRY_STALE
from ..game.codes.package import SPLITS_PLAYERS, SUBFOLDERS_ACROSS_SYSTEMS
from ..game.formats.entry import is_expression, syntax_problem
from ..game.formats.manifest import Manifest
from ..game.limits import ENTRY_BYTES
from ..game.paths import resolve
from ..game.problems import FileRefusal, encoding_problems
from ..game.schema.document import Document
from ..project.bundle.library import is_library
from ..project.mod import Mod
from .findings import EntryScript, LuaFindings, diagnose, refused_at

ENTRY_WITHOUT_RETURN = Group.ENTRY.warning(
    "entry-without-return",
    """The entry file is one table with no `return` before it.

    The game runs it, but its own `check_mod` tool and your editor call it a syntax error.
    """,
)
PORT_NEEDS_API2 = Group.ENTRY.error(
    "port-needs-api2", "skatemod.toml has `written_for`, which only a mod for API 2 can have."
)


def check_entry(mod: Mod, manifest: Document[Manifest] | None) -> LuaFindings:
    if mod.bundle and mod.bundle.problems:
        return LuaFindings(diagnose(mod.bundle.problems))
    entry = mod.manifest.entry
    try:
        source = Source.decode(resolve(entry) or entry, mod.files.read(entry, ENTRY_BYTES))
    except FileRefusal as refusal:
        return LuaFindings(
            [refused_at(refusal, manifest.span("entry") if manifest else Span(entry))]
        )
    findings = LuaFindings()
    problem = syntax_problem(source)
    if problem and not is_expression(source):
        findings = LuaFindings(diagnose([problem]))
    elif mod.bundle and mod.config.written_for and manifest:
        return _check_ported(mod, manifest, source)
    elif manifest and manifest.is_valid("api"):  # for the wrong API, most calls would be reported
        from .lua.run import check_lua

        settings = mod.manifest.settings if manifest.readable("settings", -1) else None
        findings = check_lua(EntryScript(source, mod.build, settings, mod.files))
        if problem:
            message = "the entry is a bare expression: the game runs it, but its checker refuses it"
            fix = [Edit(source.span(0, 0), "return ")] if source.text.startswith("{") else []
            help = "put `return` in front"
            findings.diagnostics.append(ENTRY_WITHOUT_RETURN.at(problem.span, message, help, fix))
    if mod.bundle:
        findings = _in_sources(findings, mod)
        findings.diagnostics += _compared_with_disk(source, mod)
        findings.diagnostics += _shipped_from_subfolders(mod, mod.bundle.sources)
    findings.diagnostics += diagnose(encoding_problems(source))
    return findings


def _check_ported(mod: Mod, manifest: Document[Manifest], built: Source) -> LuaFindings:
    """Check the author's sources without their wrapping, as the API 1 Lua that they are."""
    from .lua.run import check_lua
    from .ported import check_not_ported, without_wrapping

    original = without_wrapping(mod)
    source = Source(built.file, original.entry_source())
    settings = mod.manifest.settings if manifest.readable("settings", -1) else None
    script = EntryScript(source, original.build, settings, mod.files)
    findings = _in_sources(check_lua(script, [check_not_ported]), original)
    findings.references = [each for each in findings.references if each.kind != "animation"]
    findings.diagnostics += _compared_with_disk(built, mod)
    if mod.build.api != 2:
        message = "`written_for` wraps the Lua for API 2, and this mod is not for API 2"
        help = 'set "api": 2, or remove written_for from skatemod.toml'
        findings.diagnostics.append(PORT_NEEDS_API2.at(manifest.span("api"), message, help))
    return findings


def _compared_with_disk(built: Source, mod: Mod) -> list[Diagnostic]:
    from ..project.bundle import entry  # its hashlib is slow to import

    on_disk = entry.read_entry(mod.path / built.file)
    state = entry.entry_state(on_disk, built.text)
    if state is entry.EntryState.STALE and entry.differs_only_in_libraries(
        on_disk or b"", built.text
    ):
        message = f"{built.file} was built with the libraries of another skatemod release"
        help = "run `skatemod build`"
        return [ENTRY_STALE.at(Span(built.file), message, help, severity=Severity.NOTE)]
    return (
        []
        if state is entry.EntryState.CURRENT
        else diagnose([entry.entry_problem(built.file, state)])
    )


def _shipped_from_subfolders(mod: Mod, sources: Iterable[str]) -> Iterator[Diagnostic]:
    """The JSON files that are built into the entry, and split the players by shipping as well."""
    for file in sources if mod.build.api == 2 else ():
        if file.endswith(".json") and "/" in file and file in mod.files:
            help = f'it is built in, so leave it out: exclude = ["{file}"] under [pack]'
            yield SUBFOLDERS_ACROSS_SYSTEMS.at(Span(file), SPLITS_PLAYERS, help)


def _in_sources(findings: LuaFindings, mod: Mod) -> LuaFindings:
    """The findings moved from the built entry to the files that the author wrote."""

    def moved(span: Span) -> Span:
        if span.file != resolve(mod.manifest.entry):
            return span
        file, line = mod.locate(span.line)
        if not file.endswith(".lua") or not span.end_line:
            return Span(file)
        return Span(file, line, span.column, line + span.end_line - span.line, span.end_column)

    diagnostics = []
    for found in findings.diagnostics:
        span = moved(found.span)
        if is_library(span.file) and found.severity != Severity.ERROR:
            continue
        edits = [Edit(moved(edit.span), edit.text) for edit in found.edits]
        editable = all(edit.span.end_line and not is_library(edit.span.file) for edit in edits)
        found = replace(found, span=span, call=found.call and moved(found.call))
        diagnostics.append(replace(found, edits=tuple(edits) if editable else ()))
    references = [
        reference._replace(
            span=moved(reference.span),
            nodes=tuple((name, moved(at)) for name, at in reference.nodes),
            required_nodes=tuple((name, moved(at)) for name, at in reference.required_nodes),
        )
        for reference in findings.references
    ]
    return replace(findings, diagnostics=diagnostics, references=references)
