"""What the server lets in. Every request here goes to the server that the test starts."""

import http.client
import json
from urllib.parse import urlsplit

import pytest
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from skatemod.base.errors import SkatemodError
from skatemod.live.play import messages
from skatemod.live.play import server as play_server
from skatemod.live.play.run import play_page
from skatemod.live.play.server import MAX_MESSAGE_BYTES, PlayServer


@pytest.fixture
def server():
    with PlayServer(play_page, ["1", "2"]) as running:
        yield running


def get(server, path=None, **headers):
    url = urlsplit(server.url())
    connection = http.client.HTTPConnection(url.hostname, url.port, timeout=60)
    connection.request("GET", url.path if path is None else path.format(url.path), headers=headers)
    response = connection.getresponse()
    return response.status, response.read().decode(), response.headers


def socket_to(server, origin="own", peer=None):
    own = f"http://{urlsplit(server.url()).netloc}"
    url = server.url(peer).replace("http", "ws", 1)
    return connect(url, origin=own if origin == "own" else origin, proxy=None, open_timeout=60)


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.recv(60)
    return closed.value.rcvd.code


def test_the_page_is_on_loopback_under_a_token_and_can_reach_only_its_socket(server):
    status, page, headers = get(server)

    assert (status, urlsplit(server.url()).hostname) == (200, "127.0.0.1")
    assert f'connect-src ws://127.0.0.1:{server.port} ws://localhost:{server.port}"' in page
    assert (headers["Referrer-Policy"], headers["X-Frame-Options"]) == ("no-referrer", "DENY")
    with PlayServer(play_page, ["0"]) as other:
        paths = [urlsplit(each.url()).path for each in (server, other)]
    assert paths[0] != paths[1]
    assert len(paths[0]) > 32


@pytest.mark.parametrize("path", ["/", "/mod.json", "{}/", "{}x", "{}/../mod.json", "{}?peer=3"])
def test_nothing_else_is_served(server, path):
    status, text, _ = get(server, path)

    assert (status, "<" in text) == (404, False)


def test_another_host_or_origin_is_refused_even_with_the_token(server):
    assert get(server, Host=f"localhost:{server.port}")[0] == 200
    assert get(server, Host=f"other.invalid:{server.port}")[0] == 403
    assert get(server, Origin="http://other.invalid")[0] == 403
    for origin in (None, "null", "http://other.invalid", "http://127.0.0.1"):
        with pytest.raises(InvalidStatus, match="403"):
            socket_to(server, origin)
    assert server.events.empty()


def test_a_tabs_messages_arrive_typed_and_with_its_player(server):
    with socket_to(server, peer="2") as socket:
        socket.send(json.dumps({"type": "rewind", "tick": 7}))

    events = [server.events.get(timeout=60) for _ in range(3)]
    assert [message for _, message in events] == ["opened", messages.Rewind(7), "closed"]
    assert events[0][0].peer == "2"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("{", 1008),
        ('{"type": "other"}', 1008),
        ('{"type": "rewind", "tick": -1}', 1008),
        ('{"type": "inputs", "changes": {"PadLeftX": 2}}', 1008),
        pytest.param(" " * (MAX_MESSAGE_BYTES + 1), 1009, id="too-large"),
    ],
)
def test_a_bad_message_closes_only_its_own_socket(server, text, code):
    with socket_to(server) as socket:
        socket.send(text)
        assert close_code(socket) == code

    assert get(server)[0] == 200


def test_the_rate_of_messages_and_the_number_of_tabs_are_limited(server, monkeypatch):
    monkeypatch.setattr(play_server, "MAX_MESSAGES_PER_SECOND", 0.01)
    monkeypatch.setattr(play_server, "_BURST_SECONDS", 290)
    monkeypatch.setattr(play_server, "MAX_TABS", 1)

    with socket_to(server) as socket:
        server.events.get(timeout=60)
        with pytest.raises(InvalidStatus, match="503"):
            socket_to(server)
        for _ in range(2):
            socket.send('{"type": "reload"}')
            assert server.events.get(timeout=60)[1] == messages.Reload()
        socket.send('{"type": "reload"}')
        assert close_code(socket) == 1008


def test_a_port_that_is_taken_is_explained(server):
    taken = pytest.raises(SkatemodError, match=f"cannot listen on port {server.port}")
    with taken, PlayServer(play_page, ["0"], server.port):
        pass
