"""The fuzzer runs outside CI. This keeps its targets working."""

import pytest

from support.fuzz_targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_takes_its_seeds_and_turns_down_rubbish(name):
    run, seeds, _ = TARGETS[name]

    assert [seed for seed in seeds()[:8] if not run(seed)] == []
    if name != "fbx":  # any text may be an FBX file without facts
        assert not run(b"\x01(")
