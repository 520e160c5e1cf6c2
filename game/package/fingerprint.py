"""The number by which the game notices a changed mod and matches mods between players."""

import _imp
from functools import reduce

from ...base.units import MIB
from .files import PackageFiles


def fingerprint(files: PackageFiles, api: int, separator: str = "/") -> int:
    """A package's hash. API 2 hashes paths with the system's `separator`, so Windows differs."""
    names = sorted(files.names(), key=lambda name: _utf8(name).split(b"/"))
    return _api1(files, names) if api == 1 else _api2(files, names, separator)


def _api1(files: PackageFiles, names: list[str]) -> int:
    stream = bytearray()
    for name, file in files.streams(names):
        content = file.read()
        stream += _utf8(name.replace("\\", "/")) + b"\xff" + len(content).to_bytes(8, "little")
        stream += content
    # The hash behind checked .pyc files is SipHash-1-3 from Python 3.11 on. Written in Python,
    # it would take half a minute for a full package.
    return int.from_bytes(_imp.source_hash(0, stream), "little")


def _api2(files: PackageFiles, names: list[str], separator: str) -> int:
    from blake3 import blake3

    hasher = blake3()
    for name, file in files.streams(name for name in names if "/." not in f"/{name}"):
        hasher.update(_utf8(name.replace("/", separator)) + b"\0")
        while block := file.read(MIB):
            hasher.update(block)
        hasher.update(b"\0")
    return reduce(lambda folded, byte: (31 * folded + byte) % 2**64, hasher.digest(), 0)


def _utf8(name: str) -> bytes:
    return name.encode(errors="replace")
