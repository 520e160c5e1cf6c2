"""The watchdog of the worker process."""

from skatemod.sim.worker.client import Worker
from support.slow_host import play_with_a_slow_host


def test_slow_work_of_the_host_is_not_taken_for_a_stuck_mod(tmp_path):
    impatient = "import __main__; __main__.STUCK_CPU_SECONDS = 0.25"
    with Worker() as worker:
        worker.call(exec, impatient)

        assert worker.call(play_with_a_slow_host, tmp_path) == ["answered"]
