"""Tables with named fields."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Final

from ....base.hints import did_you_mean
from ..values import (
    UNKNOWN,
    Mismatch,
    MismatchKind,
    OpenTable,
    Unknown,
    bad_value,
    false_as_nil,
    show,
)
from .base import CheckStage, Converter, Spec
from .lists import ListOf, Vector
from .scalars import Choice, Integer, Number, Text

REQUIRED: Final = object()


@dataclass(frozen=True, eq=False)
class Field:
    """One field of a table. It is optional if it has a `default`, which may be None.

    `adapt` repeats the conversion that the game's Lua wrapper applies first. `written_as` describes
    what an author may pass before that conversion. `sources` lists the names under which the
    wrapper looks for the value, in order.
    """

    name: str
    spec: Spec
    doc: str
    default: Any = REQUIRED
    adapt: Callable[[Any], Any] | None = None
    written_as: Spec | None = None
    sources: tuple[str, ...] = ()

    @property
    def optional(self) -> bool:
        return self.default is not REQUIRED

    def converter(self, stage: CheckStage) -> Converter:
        return self.converters(stage)[0]

    def converters(self, stage: CheckStage) -> tuple[Converter, Converter]:
        """The converter, and a quicker one that may also raise for nil and false."""
        inner, adapt = self.spec.converter(stage), self.adapt
        default = self.default if self.default in (None, REQUIRED) else inner(self.default)

        def convert(value: Any) -> Any:
            if adapt is not None and type(value) is not Unknown:
                value = adapt(value)
            elif adapt is not None and (self.written_as or value.lua_type == "boolean"):
                return UNKNOWN
            if value is not None:
                return inner(value)
            if default is REQUIRED:
                help = f"add it: {self.spec.expected}"
                raise Mismatch(
                    MismatchKind.MISSING, "is missing", help, f"missing field `{self.name}`"
                )
            return default

        is_strict = isinstance(
            self.spec.plain, Number | Integer | Text | Choice | Vector | ListOf | Table
        )
        is_direct = is_strict and adapt in (None, false_as_nil) and not self.written_as
        return convert, inner if is_direct else convert


@dataclass(frozen=True, eq=False)
class TableRule:
    """A condition on the fields named in `reads`. `check` takes their values, and may raise.

    With `execution_error`, the game checks it only at execution and fails with that text.
    """

    doc: str
    reads: tuple[str, ...]
    check: Callable[..., None]
    execution_error: str = ""

    def apply(self, fields: dict[str, Any]) -> None:
        values = [fields[name] for name in self.reads]
        try:
            if UNKNOWN not in values:
                self.check(*values)
        except Mismatch as mismatch:
            mismatch.game_text = self.execution_error
            raise


def rule(doc: str, reads: str, holds: Callable[..., bool], execution_error: str = "") -> TableRule:
    """A rule that `holds` is true of the fields in `reads`. A failure points at the first field."""
    names = tuple(reads.split())

    def check(*values: Any) -> None:
        if not holds(*values):
            problem = f"does not go with {' and '.join(names[1:])}"
            raise bad_value(problem, doc, *names[:1])

    return TableRule(doc, names, check, execution_error)


class Table(Spec):
    """A table with named fields. Any other field is an error, unless `ignores_unknown` is set."""

    def __init__(
        self,
        name: str,
        *fields: Field,
        rules: tuple[TableRule, ...] = (),
        ignores_unknown: bool = False,
    ) -> None:
        self.name, self.rules, self.ignores_unknown = name, rules, ignores_unknown
        self.fields = {field.name: field for field in fields}

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that may be written in the table."""
        sources = [name for field in self.fields.values() for name in field.sources]
        return tuple(dict.fromkeys([*self.fields, *sources]))

    @property
    def expected(self) -> str:
        required = [field.name for field in self.fields.values() if not field.optional]
        return f"a table with {', '.join(required)}" if required else "a table"

    @property
    def parts(self) -> tuple[Spec, ...]:
        return tuple(field.spec for field in self.fields.values())

    def changed(self, **changes: dict[str, Any]) -> "Table":
        """A copy in which the named fields have the given attributes."""
        fields = (replace(f, **changes.get(f.name, {})) for f in self.fields.values())
        return Table(self.name, *fields, rules=self.rules, ignores_unknown=self.ignores_unknown)

    def converter(self, stage: CheckStage) -> Converter:
        converters = {name: field.converters(stage) for name, field in self.fields.items()}
        fields = [(f.name, f.sources, converters[f.name][0]) for f in self.fields.values()]
        rules = [r for r in self.rules if (stage.execution if r.execution_error else stage.limits)]
        known, ignores_unknown = frozenset(self.fields), self.ignores_unknown

        def convert(value: Any) -> Any:
            if not isinstance(value, dict):
                # Indexing a list or a string by name finds nothing, and is no error.
                if not (ignores_unknown and isinstance(value, list | str)):
                    return self.other_type(value, ("table",), "a map")
                value = {}
            if not ignores_unknown and not known.issuperset(value):
                raise self._unknown_field(value)
            absent = UNKNOWN if type(value) is OpenTable else None
            result = {}
            for name, sources, field in fields:
                source = _first_given(value, sources, absent) if sources else name
                try:
                    result[name] = field(value.get(source, absent))
                except Mismatch as mismatch:
                    # At execution the game goes in order, so a rule on earlier fields comes first.
                    for each in rules:
                        if each.execution_error and result.keys() >= set(each.reads):
                            each.apply(result)
                    raise mismatch.inside(source) from None
            for each in rules:
                each.apply(result)
            return result

        if any(sources for _, sources, _ in fields):
            return convert
        return _given_fields_only(converters, rules, convert)

    def _unknown_field(self, table: dict[Any, Any]) -> Mismatch:
        key = min((key for key in table if key not in self.fields), key=show)
        name = show(key).strip('"')
        return Mismatch(
            MismatchKind.UNKNOWN_FIELD,
            "is not a field of this table",
            did_you_mean(name, self.fields),
            f"unknown field `{name}`",
            (key if isinstance(key, str | int) else name,),
        )


def _given_fields_only(
    converters: dict[str, tuple[Converter, Converter]], rules: list[TableRule], explain: Converter
) -> Converter:
    """A converter for a valid table that skips absent fields. It passes the rest to `explain`."""
    quick = {name: pair[1] for name, pair in converters.items()}
    defaults, required = {}, set()
    for name, (convert_field, _) in converters.items():
        try:
            defaults[name] = convert_field(None)
        except Mismatch:
            defaults[name] = None
            required.add(name)

    def convert(value: Any) -> Any:
        if type(value) is not dict or (required and not value.keys() >= required):
            return explain(value)
        result = defaults.copy()
        try:
            for name, given in value.items():
                result[name] = quick[name](given)
            for each in rules:
                each.apply(result)
        except (KeyError, Mismatch):
            return explain(value)
        return result

    return convert


def _first_given(table: dict[Any, Any], names: tuple[str, ...], absent: Any) -> str:
    for name in names:
        value = table.get(name, absent)
        if value is not None and value is not False:
            return name
    return names[0]


class Tagged(Spec):
    """One of several tables, told apart by the field `tag`.

    It converts to a dict that keeps the tag, or with `as_pair` to (tag, the other fields).
    `barred` has the help for each tag that the game knows but does not take here.
    """

    def __init__(
        self,
        name: str,
        tag: str,
        variants: dict[str, Table],
        *,
        as_pair: bool = False,
        barred: dict[str, str] | None = None,
    ) -> None:
        self.name, self.variants, self.as_pair = name, variants, as_pair
        self.barred = barred or {}
        self.tag = Field(tag, Choice(*variants, variant=True), "Which kind of table this is.")

    @property
    def expected(self) -> str:
        return f"a table with {self.tag.name}"

    @property
    def parts(self) -> tuple[Spec, ...]:
        return tuple(self.variants.values())

    def converter(self, stage: CheckStage) -> Converter:
        tag, read_tag = self.tag.name, self.tag.converter(stage)
        compiled: dict[str, Converter] = {}

        def convert(value: Any) -> Any:
            if not isinstance(value, dict):
                return self.other_type(value, ("table",), "a map")
            rest = type(value)(value)
            try:
                name = read_tag(rest.pop(tag, UNKNOWN if type(value) is OpenTable else None))
            except Mismatch as mismatch:
                if mismatch.kind is MismatchKind.VALUE and value[tag] in self.barred:
                    mismatch.help, mismatch.game_text = self.barred[value[tag]], ""
                raise mismatch.inside(tag) from None
            if name is UNKNOWN:
                return UNKNOWN
            if name not in compiled:
                compiled[name] = self.variants[name].converter(stage)
            fields = compiled[name](rest)
            return (name, fields) if self.as_pair else {tag: name, **fields}

        return convert
