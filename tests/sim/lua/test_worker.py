"""The watchdog of the worker process."""

import pytest

from skatemod.sim.lua.worker import ModWorker
from support.slow_host import play_with_a_slow_host

pytestmark = pytest.mark.spawned_workers


def test_slow_work_of_the_host_is_not_taken_for_a_stuck_mod(tmp_path):
    impatient = "from skatemod.sim.lua import worker; worker.STUCK_CPU_SECONDS = 0.25"
    with ModWorker() as worker:
        worker.call(exec, impatient)

        assert worker.call(play_with_a_slow_host, tmp_path) == ["answered"]


def test_a_preloaded_module_is_there_for_the_first_call():
    loaded = "'colorsys' in __import__('sys').modules"
    with ModWorker() as plain, ModWorker() as prepared:
        prepared.preload("colorsys")

        assert (plain.call(eval, loaded), prepared.call(eval, loaded)) == (False, True)


def test_a_failed_preload_is_not_the_answer_to_the_next_call():
    with ModWorker() as worker:
        worker.preload("no_such_module")

        assert worker.call(abs, -2) == 2
