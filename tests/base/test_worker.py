"""The watchdog of the worker process."""

from skatemod.base.worker.client import Worker
from support.slow_host import play_with_a_slow_host


def test_slow_work_of_the_host_is_not_taken_for_a_stuck_mod(tmp_path):
    impatient = "import __main__; __main__.STUCK_CPU_SECONDS = 0.25"
    with Worker() as worker:
        worker.call(exec, impatient)

        assert worker.call(play_with_a_slow_host, tmp_path) == ["answered"]


def test_a_preloaded_module_is_there_for_the_first_call():
    loaded = "'colorsys' in __import__('sys').modules"
    with Worker() as plain, Worker() as prepared:
        prepared.preload("colorsys")

        assert (plain.call(eval, loaded), prepared.call(eval, loaded)) == (False, True)


def test_a_failed_preload_is_not_the_answer_to_the_next_call():
    with Worker() as worker:
        worker.preload("no_such_module")

        assert worker.call(abs, -2) == 2
