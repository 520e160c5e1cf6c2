"""The web server: one page and its socket, for this machine's browser only."""

import asyncio
import logging
import queue
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from http import HTTPStatus
from itertools import count
from typing import Literal, Self
from urllib.parse import parse_qs

from msgspec import DecodeError
from websockets import CloseCode, ConnectionClosed, Request, Response
from websockets.asyncio.server import ServerConnection, serve

from ...base.errors import SkatemodError
from .messages import Message, read_message

ADDRESS = "127.0.0.1"
MAX_MESSAGE_BYTES = 16_384
MAX_MESSAGES_PER_SECOND = 500
MAX_TABS = 20
_BURST_SECONDS = 4
_PAGE_HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Tab:
    """One open page. `send` can be called from any thread."""

    def __init__(self, id: int, peer: str) -> None:
        self.id = id
        self.peer = peer
        self.outbox: asyncio.Queue[bytes | str] = asyncio.Queue()
        self._loop = asyncio.get_running_loop()

    def send(self, data: bytes | str) -> None:
        self._loop.call_soon_threadsafe(self.outbox.put_nowait, data)


Event = tuple[Tab, Message | Literal["opened", "closed"]]


class PlayServer:
    """Serves from a thread of its own, and puts what the pages do into `events`.

    `page` makes the HTML, given the origins that its socket may have.
    """

    def __init__(self, page: Callable[[list[str]], str], peers: list[str], port: int = 0) -> None:
        self.events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        self.port = port
        self._page, self._peers = page, peers
        self._path = f"/{secrets.token_urlsafe(24)}"
        self._tab_ids = count()
        self._open_tabs = 0

    def __enter__(self) -> Self:
        started: Future[Callable[[], object]] = Future()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run(started)), daemon=True)
        self._thread.start()
        try:
            self._stop = started.result()
        except OSError as error:
            raise SkatemodError(
                f"cannot listen on port {self.port}: {error.strerror or error}",
                "choose another --port, or leave it out to get a free one",
            ) from None
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()
        self._thread.join(3)

    def url(self, peer: str | None = None) -> str:
        query = f"?peer={peer}" if peer and peer != self._peers[0] else ""
        return f"http://{ADDRESS}:{self.port}{self._path}{query}"

    @property
    def _hosts(self) -> list[str]:
        port = "" if self.port == 80 else f":{self.port}"  # browsers leave the default port out
        return [ADDRESS + port, f"localhost{port}"]

    async def _run(self, started: Future[Callable[[], object]]) -> None:
        quiet = logging.Logger(__name__, logging.CRITICAL)  # browsers open and drop spare sockets
        try:
            server = await serve(
                self._talk,
                ADDRESS,
                self.port,
                process_request=self._answer,
                compression=None,
                max_size=MAX_MESSAGE_BYTES,
                ping_interval=None,
                close_timeout=1,
                server_header=None,
                logger=quiet,
            )
        except OSError as error:
            started.set_exception(error)
            return
        self.port = next(iter(server.sockets)).getsockname()[1]
        loop = asyncio.get_running_loop()
        started.set_result(lambda: loop.call_soon_threadsafe(server.close))
        await server.wait_closed()

    def _peer_of(self, request: Request) -> str:
        return parse_qs(request.path.partition("?")[2]).get("peer", self._peers)[0]

    def _answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """The page, a refusal, or None to let a socket open."""
        hosts, origins = (request.headers.get_all(name) for name in ("Host", "Origin"))
        is_socket = "Upgrade" in request.headers
        # Another site can reach this port through a name of its own, or from its own origin.
        if len(hosts) != 1 or hosts[0] not in self._hosts:
            return connection.respond(HTTPStatus.FORBIDDEN, "Unknown host.\n")
        if (origins or is_socket) and origins != [f"http://{hosts[0]}"]:
            return connection.respond(HTTPStatus.FORBIDDEN, "Unknown origin.\n")
        path = request.path.partition("?")[0].encode(errors="replace")
        if not secrets.compare_digest(path, self._path.encode()):
            return connection.respond(HTTPStatus.NOT_FOUND, "Open the URL that play printed.\n")
        if self._peer_of(request) not in self._peers:
            return connection.respond(HTTPStatus.NOT_FOUND, "There is no such player.\n")
        if is_socket and self._open_tabs >= MAX_TABS:
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "Too many tabs are open.\n")
        if is_socket:
            return None
        response = connection.respond(HTTPStatus.OK, self._page([f"ws://{h}" for h in self._hosts]))
        del response.headers["Content-Type"]
        response.headers.update(_PAGE_HEADERS)
        return response

    async def _talk(self, connection: ServerConnection) -> None:
        assert connection.request is not None
        tab = Tab(next(self._tab_ids), self._peer_of(connection.request))
        self._open_tabs += 1
        self.events.put((tab, "opened"))
        sending = asyncio.create_task(_send_all(tab, connection))
        try:
            with suppress(ConnectionClosed):
                await self._receive_all(tab, connection)
        finally:
            sending.cancel()
            self._open_tabs -= 1
            self.events.put((tab, "closed"))

    async def _receive_all(self, tab: Tab, connection: ServerConnection) -> None:
        paid_until = 0.0  # each message costs time, and a page may run up a few seconds of debt
        async for data in connection:
            now = time.monotonic()
            paid_until = max(paid_until, now) + 1 / MAX_MESSAGES_PER_SECOND
            if paid_until > now + _BURST_SECONDS:
                return await connection.close(CloseCode.POLICY_VIOLATION, "too many messages")
            try:
                self.events.put((tab, read_message(data)))
            except (DecodeError, UnicodeError):
                return await connection.close(CloseCode.POLICY_VIOLATION, "unreadable message")
        return None


async def _send_all(tab: Tab, connection: ServerConnection) -> None:
    with suppress(ConnectionClosed):
        while True:
            await connection.send(await tab.outbox.get())
