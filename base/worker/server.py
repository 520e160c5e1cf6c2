"""The worker process: answers calls, and ends itself when Lua hangs or its caller is gone."""

import io
import os
import pickle
import sys
import threading
import time
import traceback
from typing import Any, BinaryIO

from ...sim.lua.sandbox import Sandbox
from . import job

_BEAT_SECONDS = 0.1
STUCK_CPU_SECONDS = 3
"""A whole instruction budget takes milliseconds. CPU time keeps a busy machine from mattering."""


class _Channel:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._lock = threading.Lock()
        self.busy = False

    def send(self, kind: str, value: object) -> None:
        data = pickle.dumps((kind, value))
        with self._lock:
            try:
                self._stream.write(data)
                self._stream.flush()
            except OSError:
                os._exit(1)


def _watch(channel: _Channel) -> None:
    """No hook can interrupt a C function such as a pattern match, but this thread still runs."""
    watched, spent, before = None, 0.0, time.process_time()
    main_thread = threading.main_thread().ident or 0
    while True:
        time.sleep(_BEAT_SECONDS)
        now = time.process_time()
        sandbox = Sandbox.active
        current = sandbox and (id(sandbox), sandbox.calls)
        if not current or current != watched:
            spent = 0.0
        elif Sandbox.is_lua_running(sys._current_frames().get(main_thread)):
            spent += now - before  # our own work, such as building a large map, is no hang
        if sandbox is not None and spent > STUCK_CPU_SECONDS:
            try:
                error = sandbox.host.give_up(sandbox.last_line, STUCK_CPU_SECONDS)
                channel.send("stuck", (error, job.hooks.rescue()))
            finally:
                os._exit(1)
        if channel.busy:
            channel.send("beat", now - before)
        watched, before = current, now


def _portable(error: BaseException) -> BaseException:
    """`error` with its traceback as a note, or a stand-in if it does not survive pickling."""
    trace = "".join(traceback.format_exception(error))
    try:
        copy: Any = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(repr(error))
    copy.add_note(f"In the worker process:\n{trace}")
    return copy


def serve() -> None:
    channel = _Channel(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # what a library prints must not land in the channel
    requests = io.BufferedReader(io.FileIO(0))
    job.hooks.tell = lambda message: channel.send("message", message)
    threading.Thread(target=_watch, args=(channel,), daemon=True).start()
    sys.path += [entry for entry in pickle.load(requests) if entry not in sys.path]
    while requests.peek(1):
        channel.busy = True
        try:
            function, arguments = pickle.load(requests)
            channel.send("returned", function(*arguments))
        except BaseException as error:
            channel.send("raised", _portable(error))
        channel.busy = False


if __name__ == "__main__":
    serve()
