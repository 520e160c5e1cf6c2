"""Worker processes for the tests, forked from one that has done its imports.

The tests start over a thousand workers, and each would spend half a second importing. A forked one
is still a fresh process, which runs the real `serve()`. Where a test starts `skatemod` itself, or
has the mark `spawned_workers`, they start as they do for users.
"""

import gc
import itertools
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
from importlib import import_module

_IMPORTS = (
    "sim.games.api1 sim.games.api2 sim.physics.rapier.character sim.physics.rapier.hulls "
    "sim.physics.rapier.vehicle sim.recording.recorder sim.run.simulate sim.trials.lua_car "
    "sim.trials.run sim.systems.skater.movement.ground game.models.scene_load "
    "project.bundle.bundler testing.cases testing.explorer.play"
)
_PARENTS = 3
"""They take turns. Each has its own hash seed and addresses, which no result may depend on."""
_MAX_REQUEST_BYTES = 1 << 17


def _start_up_settings():
    """The part of the environment that Python reads only as it starts."""
    return {k: v for k, v in os.environ.items() if k.startswith(("PYTHON", "LC_", "LANG"))}


class _Parent:
    """A process that forks workers on request."""

    def __init__(self):
        self._lock = threading.Lock()
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__],
                stdin=theirs,
                env={**os.environ, "RAYON_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )

    def ask(self, request, descriptors=()):
        with self._lock:
            socket.send_fds(self._socket, [pickle.dumps(request)], descriptors)
            return int(self._socket.recv(32))

    def close(self):
        self._socket.close()
        self._process.wait()


class _ForkedProcess:
    """What `Worker` uses of `subprocess.Popen`."""

    def __init__(self, parent):
        self._parent = parent
        (requests, to_worker), (from_worker, answers) = os.pipe(), os.pipe()
        self.pid = parent.ask((os.getcwd(), dict(os.environ)), [requests, answers, 2])  # noqa: PTH109
        os.close(requests)
        os.close(answers)
        self.stdin, self.stdout = os.fdopen(to_worker, "wb"), os.fdopen(from_worker, "rb")

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)

    def wait(self):
        self._parent.ask(self.pid)


class ForkedWorkers:
    """Takes the place of the function that spawns a worker's process."""

    def __init__(self, spawn):
        self._spawn, self._settings = spawn, _start_up_settings()
        self._parents, self._turns, self._lock = [], itertools.count(), threading.Lock()

    def __call__(self, *modules):
        if modules or sys.platform != "linux" or _start_up_settings() != self._settings:
            return self._spawn(*modules)
        with self._lock:
            turn = next(self._turns) % _PARENTS
            if turn == len(self._parents):
                self._parents.append(_Parent())
        return _ForkedProcess(self._parents[turn])

    def close(self):
        for parent in self._parents:
            parent.close()


def _fork_on_request():
    """Serve the test's process. Returns in each new worker, and when the tests are over exits."""
    channel = socket.socket(fileno=os.dup(0))
    while True:
        data, descriptors, _, _ = socket.recv_fds(channel, _MAX_REQUEST_BYTES, 3)
        if not data:
            os._exit(0)
        request = pickle.loads(data)
        if isinstance(request, int):
            pid, _ = os.waitpid(request, 0)
        elif (pid := os.fork()) == 0:
            break
        for descriptor in descriptors:
            os.close(descriptor)
        channel.send(b"%d" % pid)
    channel.close()
    for standard, descriptor in enumerate(descriptors):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    folder, environment = request
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment, RAYON_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


if __name__ == "__main__":
    from skatemod.base.worker.server import serve
    from skatemod.game.builds import BUILDS
    from skatemod.game.sdk.catalog import sdk_for

    gc.disable()
    for name in _IMPORTS.split():
        import_module(f"skatemod.{name}")
    for build in BUILDS.values():
        sdk_for(build)
    _fork_on_request()
    serve()
