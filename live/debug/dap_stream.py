"""The framing of the Debug Adapter Protocol: JSON messages, each after a Content-Length header."""

import json
import queue
import threading
from itertools import count
from typing import Any, BinaryIO

from ...base.errors import SkatemodError

Message = dict[str, Any]
_MAX_MESSAGE_BYTES = 16 * 1024 * 1024
_WAIT_SECONDS = 0.2


class ClientLeft(Exception):
    """The editor has disconnected."""


class DapStream:
    """Reads requests on a thread of its own, so that they can be taken while the mod runs."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._outgoing = outgoing
        self._numbers = count(1)
        self._inbox: queue.SimpleQueue[Message | Exception] = queue.SimpleQueue()
        threading.Thread(target=self._read_all, args=(incoming,), daemon=True).start()

    def receive(self, wait: bool = True) -> Message | None:
        """The next request, or None after a short wait: on Windows, Ctrl-C ends no long one."""
        try:
            message = self._inbox.get(wait, _WAIT_SECONDS)
        except queue.Empty:
            return None
        if isinstance(message, Exception):
            raise message
        return message

    def send(self, message: Message) -> None:
        data = json.dumps({"seq": next(self._numbers), **message}).encode()
        try:
            self._outgoing.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
            self._outgoing.flush()
        except OSError:
            raise ClientLeft from None

    def _read_all(self, incoming: BinaryIO) -> None:
        try:
            while True:
                self._inbox.put(_read_message(incoming))
        except (ClientLeft, OSError):
            self._inbox.put(ClientLeft())
        except (ValueError, RecursionError) as error:
            help_text = "`dap` is for an editor to start; in a terminal use `skatemod debug`"
            message = f"the input is not the Debug Adapter Protocol: {error}"
            self._inbox.put(SkatemodError(message, help_text))


def _read_message(incoming: BinaryIO) -> Message:
    length = -1
    while (line := incoming.readline(1024)) not in (b"\r\n", b"\n"):
        name, colon, value = line.partition(b":")
        if not line:
            raise ClientLeft
        if not colon:
            raise ValueError("a header has no colon")
        if name.strip().lower() == b"content-length":
            length = int(value)
    if not 0 <= length <= _MAX_MESSAGE_BYTES:
        raise ValueError("a message has no usable Content-Length")
    message = json.loads(incoming.read(length))
    if not isinstance(message, dict):
        raise ValueError("a message is not an object")
    return message
