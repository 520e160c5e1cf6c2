"""Running a native decoder in a process of its own, as bad data can crash or hang it."""

import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

from ..gltf.limits import DECODER_SECONDS, CorruptModel

WORKER = Path(__file__).with_name("native_worker.py")


def run_decoder(decoder: str, *arguments: object) -> Any:
    """What `native_worker.py`'s function of that name returns."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(WORKER), decoder],
            input=pickle.dumps(arguments),
            capture_output=True,
            timeout=DECODER_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise CorruptModel(f"the {decoder} decoder ran for over {DECODER_SECONDS} s") from error
    try:
        ok, result = pickle.loads(done.stdout)
    except (pickle.UnpicklingError, EOFError, ValueError) as error:
        raise CorruptModel(f"it crashed the {decoder} decoder") from error
    if not ok:
        raise CorruptModel(f"the {decoder} decoder says: {result}")
    return result
