"""The worker process: answers calls, and ends itself when its caller is gone."""

import gc
import io
import os
import pickle
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO

from . import job

_BEAT_SECONDS = 0.1
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_seldom() -> None:
    """Set Python's garbage collector up for a worker, once the imports are done."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()


class _Channel:
    """The pipe to the caller, shared by both threads."""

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


def _beat(channel: _Channel) -> None:
    """Send heartbeats and run the watchdog, also while the main thread is in a C function."""
    before = time.process_time()
    while True:
        time.sleep(_BEAT_SECONDS)
        now = time.process_time()
        try:
            if error := job.hooks.watchdog(now - before):
                channel.send("aborted", error)
                os._exit(1)
        except Exception:
            os._exit(1)
        if channel.busy:
            channel.send("beat", now - before)
        before = now


def _portable(error: BaseException) -> BaseException:
    """`error` with its traceback as a note, or a `RuntimeError` if it cannot be pickled."""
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

    def ask(question: object) -> object:
        channel.busy = False
        channel.send("returned", question)
        if not requests.peek(1):
            os._exit(0)
        _, (answer,) = pickle.load(requests)
        channel.busy = True
        return answer

    job.hooks.tell = lambda message: channel.send("message", message)
    job.hooks.ask = ask
    threading.Thread(target=_beat, args=(channel,), daemon=True).start()
    gc.disable()  # importing makes many objects and no garbage
    for module in sys.argv[1:]:
        with suppress(Exception):  # it fails again in the call that needs it, which can report it
            import_module(module)
    collect_seldom()
    if not requests.peek(1):  # the caller ended before it asked for anything
        return
    sys.path += [entry for entry in pickle.load(requests) if entry not in sys.path]
    if setup := pickle.load(requests):
        setup()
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
