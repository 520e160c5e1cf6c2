"""The caller's side of a worker process."""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, Self, TypeVar

_Result = TypeVar("_Result")

_POLL_SECONDS = 0.2
_EXIT_SECONDS = 5
MAX_SILENT_SECONDS = 120
"""A worker sends several heartbeats a second, unless native code holds the interpreter."""

_spares: "list[subprocess.Popen[bytes]]" = []


class WorkerTimeout(Exception):
    """A call used more processor time than its `timeout`."""


class WorkerSilent(Exception):
    """The worker sent no heartbeat for `MAX_SILENT_SECONDS`."""


class WorkerCrashed(Exception):
    """The worker's process ended during a call."""


def _forward(process: "subprocess.Popen[bytes]", inbox: "queue.SimpleQueue[Any]") -> None:
    assert process.stdout is not None
    with process.stdout:
        try:
            while True:
                inbox.put(pickle.load(process.stdout))
        except Exception as error:
            inbox.put(("ended", error))


def _import(module: str) -> None:
    import_module(module)


def _unasked(answer: object) -> None:
    raise RuntimeError("the worker was answered, but had asked nothing")


def _spawn(*modules: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.server", *modules],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "RAYON_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        # Ctrl-C reaches only the caller, which then ends the worker.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def start_early(*modules: str) -> None:
    """Start the next `Worker`'s process now, so that it imports `modules` while we import ours."""
    _spares.append(_spawn(*modules))
    atexit.register(_end_spares)


def _end_spares() -> None:
    for process in _spares:
        with process:
            process.kill()


class Worker:
    """Runs picklable top-level functions in a spawned process that keeps its state.

    `setup` runs first in each new process. After a timeout or a crash the process is ended, and
    the next call starts a new one.
    """

    def __init__(self, setup: Callable[[], None] | None = None) -> None:
        self._setup = setup
        self._process: subprocess.Popen[bytes] | None = None
        self._inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._reader: threading.Thread | None = None
        self._preloading = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def call(
        self,
        function: Callable[..., _Result],
        *arguments: object,
        on_message: Callable[[Any], None] = lambda message: None,
        timeout: float | None = None,
    ) -> _Result:
        """Return `function(*arguments)`, run in the worker, or raise what it raises.

        `on_message` receives what the function passes to `job.tell`. `timeout` is in processor
        seconds since the last such message.
        """
        try:
            if self._preloading:
                self._preloading = False
                self._wait(on_message, None)  # if the import failed, it fails again in the call
            self._send((function, arguments))
            kind, value = self._wait(on_message, timeout)
        except BaseException:
            self.close()
            raise
        if kind == "raised":
            raise value
        return value

    def answer(self, answer: object, **options: Any) -> Any:
        """Answer the function's `job.ask`. Returns its next question, or else its result."""
        return self.call(_unasked, answer, **options)

    def preload(self, module: str) -> None:
        """Start the process and have it import `module`, without waiting for either."""
        if self._process is None:
            self._send((_import, (module,)))
            self._preloading = True

    def close(self) -> None:
        """End the process at once, whatever it is doing."""
        self._preloading = False
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin is not None
                process.stdin.close()
            # In a Windows venv we have killed only a launcher. The real process ends a moment
            # later, and holds its files open until then.
            if self._reader is not None and self._reader.is_alive():
                self._reader.join(_EXIT_SECONDS)

    def _send(self, request: object) -> None:
        requests = [request]
        if self._process is None:
            self._process = self._start()
            requests[:0] = [[entry for entry in sys.path if entry], self._setup]
        assert self._process.stdin is not None
        with suppress(OSError):  # a worker that has died is reported by _wait
            self._process.stdin.write(b"".join(map(pickle.dumps, requests)))
            self._process.stdin.flush()

    def _start(self) -> "subprocess.Popen[bytes]":
        process = _spares.pop() if _spares else _spawn()
        self._inbox = queue.SimpleQueue()
        self._reader = threading.Thread(target=_forward, args=(process, self._inbox), daemon=True)
        self._reader.start()
        return process

    def _wait(self, on_message: Callable[[Any], None], timeout: float | None) -> tuple[str, Any]:
        # Counted in polls, not by the clock, so that a laptop's sleep is no hang.
        silent = without_message = 0.0
        while True:
            try:
                kind, value = self._inbox.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                silent += _POLL_SECONDS
                if silent > MAX_SILENT_SECONDS:
                    raise WorkerSilent from None
                continue
            silent = 0
            if kind == "beat":
                without_message += value
                if timeout is not None and without_message > timeout:
                    raise WorkerTimeout
            elif kind == "message":
                without_message = 0
                on_message(value)
            elif kind == "aborted":
                raise value
            elif kind == "ended":
                raise WorkerCrashed from value
            else:
                return kind, value
