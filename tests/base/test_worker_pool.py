import os
import subprocess
import sys

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.base.worker.client import Worker
from skatemod.base.worker.pool import WorkerPool, result_of

pytestmark = pytest.mark.spawned_workers


def test_each_task_gets_its_own_result_or_exception():
    with WorkerPool(Worker, 2) as pool:
        tasks = [pool.submit(lambda worker, t=text: worker.call(int, t)) for text in "1x3"]
        pid = pool.submit(lambda worker: worker.call(os.getpid))

        assert (result_of(tasks[0]), result_of(tasks[2])) == (1, 3)
        assert result_of(pid) != os.getpid()
        with pytest.raises(ValueError, match="'x'"):
            result_of(tasks[1])


@pytest.mark.parametrize("jobs", [0, 65])
def test_an_impossible_number_of_jobs_is_refused(jobs):
    with pytest.raises(SkatemodError, match=f"cannot run {jobs} jobs"):
        WorkerPool(Worker, jobs)


def test_a_worker_whose_caller_ends_before_asking_leaves_quietly():
    server = [sys.executable, "-m", "skatemod.base.worker.server"]

    ended = subprocess.run(server, input=b"", capture_output=True)

    assert (ended.returncode, ended.stderr) == (0, b"")
