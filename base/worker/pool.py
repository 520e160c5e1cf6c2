"""Several worker processes that share a list of tasks."""

import os
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, Generic, Self, TypeVar

from ..errors import SkatemodError
from .client import Worker

_Result = TypeVar("_Result")
_Worker = TypeVar("_Worker", bound=Worker)

MAX_JOBS = 64
_MAX_AUTOMATIC_JOBS = 4
_SHORT_WORK_SECONDS = 0.4
"""Work that ends sooner than this gains nothing from a further process, which has to start."""


class WorkerPool(Generic[_Worker]):
    """Gives each task to whichever worker is free.

    Without a number of `jobs` there is one for each core, but only the first starts at once.
    """

    def __init__(self, new_worker: Callable[[], _Worker], jobs: int | None = None) -> None:
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise SkatemodError(f"cannot run {jobs} jobs", f"use 1 to {MAX_JOBS}")
        self.workers = [new_worker() for _ in range(jobs or min(cores(), _MAX_AUTOMATIC_JOBS))]
        self._delay = 0.0 if jobs else _SHORT_WORK_SECONDS
        self._tasks: queue.SimpleQueue[tuple[Future[Any], Callable[[_Worker], Any]] | None]
        self._tasks = queue.SimpleQueue()
        self._started = self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        for worker in self.workers:
            self._tasks.put(None)
            worker.close()

    def submit(self, task: Callable[[_Worker], _Result]) -> Future[_Result]:
        """Have `task` called with a worker, in another thread. Tasks begin in this order."""
        future: Future[_Result] = Future()
        self._tasks.put((future, task))
        if not self._started:
            self._started = True
            for number, worker in enumerate(self.workers):
                delay = self._delay if number else 0.0
                threading.Thread(target=self._serve, args=(worker, delay), daemon=True).start()
        return future

    def _serve(self, worker: _Worker, delay: float) -> None:
        time.sleep(delay)
        while (item := self._tasks.get()) and not self._closed:
            future, task = item
            try:
                future.set_result(task(worker))
            except BaseException as error:
                future.set_exception(error)
        worker.close()  # a task may have started it again after `__exit__`


def result_of(future: Future[_Result]) -> _Result:
    """Wait for a task's result. On Windows, Ctrl-C would not end a wait without a timeout."""
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()


def cores() -> int:
    """How many processors this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
