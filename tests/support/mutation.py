"""Seeded damage to files."""

import json
import re
import struct

from support.packages import container

TOKENS = [
    *(
        b"null",
        b"true",
        b"-1",
        b"0",
        b"1",
        b"3",
        b"0.5",
        b"1e39",
        b"1e308",
        b"-1e308",
        b"4294967295",
    ),
    *(b"9" * 30, b'""', b'"x"', b'"../x"', b'"\\u0000"', b"[]", b"{}", b"[[]]", b"[0, 0, 0]"),
]
NOISE = [bytes([byte]) for byte in b',:"\\[]{}=.#\n\r\0\xff'] + [
    "“".encode(),
    b"\xef\xbb\xbf",
    b"//",
]
_VALUE = re.compile(rb'"[^"\n]*"|-?[0-9][0-9.e-]*|true|false|\[[^\[\]]*\]|\{[^{}]*\}')


def mutate_bytes(data, random):
    """Flip, drop, insert or cut, more often near the ends, where headers are."""
    data = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 5))):
        near = random.randrange(min(len(data), 200) + 1)
        at = random.choice((near, len(data) - near, random.randrange(len(data) + 1)))
        match random.randrange(8):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + random.randrange(1, 9)]
            case 2:
                data[at:at] = random.choice(NOISE)
            case 3:
                data[at : at + 4] = random.choice((b"\xff\xff\xff\xff", bytes(4)))
            case _:
                data[at : at + 1] = random.randbytes(1)
    return bytes(data)


def mutate_text(data, random):
    """Mostly swap one value for another, which keeps the syntax and so reaches further."""
    values = [found for at in range(len(data)) if (found := _VALUE.match(data, at))]
    if not values or random.random() < 0.3:
        return mutate_bytes(data, random)
    start, end = random.choice(values).span()
    return data[:start] + random.choice([*TOKENS, random.choice(values).group()]) + data[end:]


def swap_value(data, random):
    """Put another value, or a damaged copy, in place of a string, a number or a flat table."""
    at = random.randrange(len(data))
    found = _VALUE.search(data, at) or _VALUE.search(data)
    if found is None:
        return mutate_bytes(data, random)
    old = found.group()
    damaged = old[:1] + mutate_bytes(old[1:-1], random) + old[-1:]
    new = random.choice((damaged, damaged, random.choice(TOKENS)))
    return data[: found.start()] + new + data[found.end() :]


def mutate_json(data, random):
    """Drop or replace one value at any depth."""
    holder = document = json.loads(data)
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.9):
            break
        holder = holder[key]
    choice = random.random()
    if choice < 0.25:
        del holder[key]
    elif choice > 0.7 and type(holder[key]) in (int, float):
        holder[key] = (holder[key] or 1) * random.choice((-1, 2, 10, 1000, 0.5, 1e-6, 1e9))
    else:
        holder[key] = json.loads(random.choice(TOKENS))
    return json.dumps(document).encode()


def mutate_glb(data, random):
    if random.random() < 0.3:
        return mutate_bytes(data, random)
    (length,) = struct.unpack_from("<I", data, 12)
    return container(mutate_json(data[20 : 20 + length], random), data[28 + length :])


def mutate(name, data, random):
    if name.endswith(".glb"):
        return mutate_glb(data, random)
    return (mutate_text if name.endswith((".json", ".toml")) else mutate_bytes)(data, random)
