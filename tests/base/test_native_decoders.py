"""The process in which native decoders run."""

import sys

import pytest

from skatemod.base.gltf.limits import CorruptModel
from skatemod.base.models import native


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("import os; os._exit(139)", "it crashed the test decoder"),
        ("while True: pass", "the test decoder ran for over"),
        ("raise ValueError('bad header')", "the test decoder says: bad header"),
    ],
)
def test_a_decoder_that_dies_hangs_or_fails_is_a_corrupt_model(monkeypatch, script, message):
    if "while" in script:
        monkeypatch.setattr(native, "DECODER_SECONDS", 0.2)

    with pytest.raises(CorruptModel, match=message):
        native.run_decoder("test", exec, script, {})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_decoders_memory_is_limited():
    with pytest.raises(CorruptModel, match="MemoryError"):
        native.run_decoder("test", exec, f"bytes({native.MEMORY_LIMIT_BYTES})", {})
