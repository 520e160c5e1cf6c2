"""Values cross between Python and a mod's Lua as MessagePack, so Lua never holds a Python object.

`runtime/wire.lua` is the other end.
"""

import struct
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from msgspec import msgpack

_OPAQUE_CODE = 0


class Layout:
    """A record of fixed shape, for the few that are sent every tick.

    Each field is a count of 32-bit floats (1 is a bare number), `bool`, `int`, or the tuple of
    strings that it is one of. `pack` takes the values flat and in order, with the index for a
    string. Lua receives an ordinary table. `record.data` suits a digest.
    """

    _all: ClassVar[list["Layout"]] = []

    def __init__(self, **fields: int | type[bool] | type[int] | tuple[str, ...]) -> None:
        Layout._all.append(self)
        self._code = len(Layout._all)
        self._fields = fields
        self._format = "<" + "".join(_format_of(kind) for kind in fields.values())
        # The two halves of `pack`, for where passing the values on again costs too much.
        self.to_bytes = struct.Struct(self._format).pack
        self.from_bytes = partial(msgpack.Ext, self._code)

    def pack(self, *values: float) -> msgpack.Ext:
        return self.from_bytes(self.to_bytes(*values))

    @classmethod
    def unpack(cls, record: msgpack.Ext) -> dict[str, Any]:
        """The table that Lua receives for a packed record of any layout."""
        layout = cls._all[record.code - 1]
        values, table = iter(struct.unpack(layout._format, record.data)), {}
        for field, kind in layout._fields.items():
            first, *more = (next(values) for _ in _format_of(kind))
            if isinstance(kind, tuple):
                table[field] = kind[first]
            else:
                table[field] = [first, *more] if more else bool(first) if kind is bool else first
        return table

    def _reader_source(self) -> str:
        names: list[str] = []
        entries: list[str] = []
        for field, kind in self._fields.items():
            own = [f"v{len(names) + n}" for n in range(len(_format_of(kind)))]
            names += own
            if kind is bool:
                value = f"{own[0]} ~= 0"
            elif isinstance(kind, tuple):
                value = "".join(f'{own[0]} == {n} and "{text}" or ' for n, text in enumerate(kind))
                value += "nil"
            else:
                value = own[0] if len(own) == 1 else f"LIST({{{', '.join(own)}}})"
            entries.append(f'["{field}"] = {value}')
        lua_format = self._format.replace("q", "j")
        return (
            f'local {", ".join(names)}, after = unpack("{lua_format}", data, at)'
            f" return {{{', '.join(entries)}}}, after"
        )


def _format_of(kind: int | type | tuple[str, ...]) -> str:
    if isinstance(kind, int):
        return "f" * kind
    return "q" if kind is int else "B"


def layout_reader(code: int) -> bytes:
    """The body of the Lua function that reads one layout."""
    return Layout._all[code - 1]._reader_source().encode()


class LazyTable:
    """A table whose costly parts are built only if Lua reads them."""

    def part(self, name: str) -> object:
        raise NotImplementedError

    def whole(self) -> dict[str, Any]:
        raise NotImplementedError


def _plain(value: object) -> object:
    if isinstance(value, LazyTable):
        return value.whole()
    if isinstance(value, Mapping):
        return dict(value)
    if (to_list := getattr(value, "tolist", None)) is not None:  # numpy arrays and scalars
        return to_list()
    raise TypeError(f"a {type(value).__name__} cannot be handed to Lua")


encode = msgpack.Encoder(enc_hook=_plain).encode


def _opaque(code: int, data: memoryview) -> Any:
    from ...game.sdk.values import Opaque

    assert code == _OPAQUE_CODE
    return Opaque(bytes(data).decode())


decode = msgpack.Decoder(ext_hook=_opaque).decode
