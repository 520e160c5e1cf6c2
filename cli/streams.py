"""Standard output and error, through which all that a command prints passes."""

import errno
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO, cast

_CI_COMMAND = re.compile(r"(?:^|(?<=[\r\n]))[^\S\r\n]*:(?=:)|##(?:vso)?(?=\[)", re.IGNORECASE)
"""A CI runner obeys a line that starts with `::`, and `##[` or `##vso[` anywhere."""
_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # Windows reports a closed pipe as EINVAL


class GuardedStream:
    """A text stream that cannot fail, and in which no text can act as a CI runner's command.

    After a failure it discards the rest, so that the command still gives its true exit code.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._line = ""
        """What matters of the unfinished line, as a command could span two writes."""
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @property
    def lost_output(self) -> bool:
        """Whether it failed for another reason than that its reader left, as `head` does."""
        return self.failure is not None and self.failure.errno not in _READER_LEFT

    def write(self, text: str) -> int:
        safe = _CI_COMMAND.sub(r"\g<0> ", self._line + text)
        self.write_verbatim(safe[len(self._line) :])
        line = safe[max(safe.rfind("\n"), safe.rfind("\r")) + 1 :].lstrip()
        self._line = line if len(line) < 8 else f"x{line[-6:]}"
        return len(text)

    def write_verbatim(self, text: str) -> None:
        """Write commands that are our own."""
        if not self.failure:
            with self._noting_failure():
                self._stream.write(text)

    def flush(self) -> None:
        if not self.failure:
            with self._noting_failure():
                self._stream.flush()

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = error
            with suppress(OSError):  # or Python would fail on the buffer's rest as it exits
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


@contextmanager
def guarded_streams() -> Iterator[GuardedStream]:
    """Guard both streams for the block, and give the output."""
    originals = sys.stdout, sys.stderr
    out, err = map(GuardedStream, originals)
    sys.stdout, sys.stderr = out, err
    try:
        yield out
    finally:
        out.flush()
        err.flush()
        sys.stdout, sys.stderr = originals


def current_output() -> GuardedStream:
    """Standard output, while a command runs."""
    return cast(GuardedStream, sys.stdout)


def prepare_streams() -> None:
    """Make the process's standard streams UTF-8, and fill in any that were closed."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            # It takes the lowest free descriptor, which a file that we open must not get.
            stream = open(os.devnull, mode, encoding="utf-8")  # noqa: SIM115, PTH123
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)
        if mode == "w" and isinstance(stream, io.TextIOWrapper):
            # On Windows a redirected stream defaults to a code page that lacks most characters.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
