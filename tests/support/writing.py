"""What is on disk, and ways to break a command while it writes."""

import errno
import os
import signal
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

_STEPS = ("mkdir", "fsync", "replace")
_CHANGES = ("os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.chmod", "os.truncate")
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR
_listeners = []


def tree(folder):
    """Every path under `folder`, with a file's content or else None."""
    paths = sorted(folder.rglob("*"))
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() if p.is_file() else None for p in paths
    }


def files_in(folder):
    return {name: content for name, content in tree(folder).items() if content is not None}


def _audit(event, arguments):
    if _listeners and (event in _CHANGES or (event == "open" and arguments[2] & _WRITE_FLAGS)):
        listener = _listeners.pop()  # it does not hear its own changes
        try:
            listener(arguments[0])
        finally:
            _listeners.append(listener)


_install_audit = cache(lambda: sys.addaudithook(_audit))


@contextmanager
def before_each_change(folder, action):
    """Call `action` before each operation of this process that changes a file under `folder`."""

    def listener(path):
        relative = isinstance(path, int) or not os.path.isabs(path)  # noqa: PTH117
        if relative or Path(path).is_relative_to(folder):
            action()

    _install_audit()
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.clear()


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


@contextmanager
def failing_at(step, fault):
    """Call `fault` before that step of writing, counted from 1. Yields the steps taken."""
    taken = []

    def counted(name, function):
        def call(*arguments, **options):
            if name != "mkdir" or not os.path.lexists(arguments[0]):
                taken.append(name)
                if len(taken) == step:
                    fault()
            return function(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in _STEPS:
            patch.setattr(os, name, counted(name, getattr(os, name)))
        yield taken


@contextmanager
def room_for(size):
    """The system itself cuts every file off after `size` bytes."""
    resource = pytest.importorskip("resource", reason="only POSIX can limit a file's size")
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.MonkeyPatch.context() as patch:
        # Python would keep a cut .pyc file, and fail to import its module from then on.
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, hard))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
