"""Fuzz our parsers and the `sdk` boundary with Atheris: `python tools/fuzz.py TARGET RUNS DIR`.

DIR gets the corpus, one input for each distinct exception, and the counts. Without arguments it
lists the targets, which are in tests/support/fuzz_targets.py.
"""

import json
import struct
import sys
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

with atheris.instrument_imports(include=["skatemod"], enable_loader_override=False):
    from support import mutation
    from support.fuzz_targets import TARGETS

_BLIND_SHARE = 0.15
"""How many mutations ignore the syntax."""
_SAVE_EVERY = 500


def mutate(syntax: str, data: bytes, max_size: int, random: Random) -> bytes:
    if syntax != "binary" and random.random() > _BLIND_SHARE:
        # A corpus also has inputs that are no longer of the syntax.
        with suppress(ValueError, LookupError, TypeError, RecursionError, struct.error):
            if syntax == "glb":
                return mutation.mutate_glb(data, random)
            return (mutation.mutate_json if syntax == "json" else mutation.swap_value)(data, random)
    return atheris.Mutate(data, max_size)


def fuzz(name: str, runs: int, folder: Path) -> None:
    target, counts = TARGETS[name], Counter[str]()
    corpus = folder / name
    corpus.mkdir(parents=True, exist_ok=True)
    seeds, shallow = target.seeds(), set[int]()
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def next_input(data: bytes, max_size: int, seed: int) -> bytes:
        random = Random(seed)
        # Each way to be turned down is new coverage, but such an input's mutants get no further.
        parent = random.choice(seeds) if hash(data) in shallow else data
        return mutate(target.syntax, parent, max_size, random)

    def try_input(data: bytes) -> None:
        counts["inputs"] += 1
        deep = False
        try:
            deep = target.run(data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{name}-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not counts[fault]:
                (folder / f"{fault}.input").write_bytes(data)
                (folder / f"{fault}.txt").write_text(traceback.format_exc(), encoding="utf-8")
            counts[fault] += 1
        counts["past the first check"] += deep
        if not deep:
            shallow.add(hash(data))
        if counts["inputs"] % _SAVE_EVERY == 0:  # libFuzzer ends the process without notice
            (folder / f"{name}.json").write_text(json.dumps(counts), encoding="utf-8")

    atheris.Setup(
        [
            sys.argv[0],
            str(corpus),
            f"-runs={runs}",
            *("-seed=1", "-mutate_depth=2", "-max_len=8192", "-timeout=600"),
            f"-artifact_prefix={folder}/{name}-",
        ],
        try_input,
        custom_mutator=next_input,
    )
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(f"{__doc__}\n{' '.join(TARGETS)}")
    fuzz(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
