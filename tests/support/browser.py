"""Real browsers for the viewer's tests."""

import io
import json
import re
import subprocess
from contextlib import contextmanager
from itertools import count

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from websockets.sync.client import connect

from support.shared import program

OFFLINE_FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# With no graphics card, only the picture should go through the emulated one.
SOFTWARE_FLAGS = ["--disable-gpu-compositing", "--disable-accelerated-2d-canvas"]
MARKUP = "</title></script><img src=x onerror=alert(1)>$data&amp;"
RED, GREEN = 0, 1


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = OFFLINE_FLAGS + SOFTWARE_FLAGS
        yield playwright.chromium.launch(executable_path=program("chromium"), args=flags)


def watched_page(context, faults, requests):
    """A new page that notes its errors and its requests. It waits long, for a busy machine."""
    page = context.new_page()
    page.set_default_timeout(120_000)
    expect.set_options(timeout=120_000)
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: requests.append(request.url))

    def hear(message):
        if message.type == "error" or "GL_INVALID" in message.text or "WebGL: " in message.text:
            faults.append(message.text)

    page.on("console", hear)
    return page


def scrub(page, tick):
    page.get_by_label("Tick", exact=True).fill(str(tick))
    expect_tick(page, tick)


def expect_tick(page, tick):
    expect(page.locator("#clock")).to_have_text(f"{tick / 60:.2f} s · tick {tick}")


def picture(page):
    return np.asarray(
        Image.open(io.BytesIO(page.locator("#view").screenshot())).convert("RGB"), int
    )


def pixels_of(page, channel):
    """How many pixels are clearly of one primary colour."""
    pixels = picture(page)
    return int((pixels[..., channel] > np.delete(pixels, channel, -1).max(-1) + 80).sum())


@contextmanager
def firefox(profile):
    """A function that sends a WebDriver BiDi command, since Playwright needs its own Firefox."""
    profile.mkdir()
    command = [program("firefox-esr"), "--headless", "--no-remote", "--profile", profile]
    output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*command, "--remote-debugging-port=0"], **output) as process:
        try:
            found = (re.search(r"BiDi listening on (ws://\S+)", line) for line in process.stderr)
            address, ids = next(filter(None, found))[1], count()
            with connect(f"{address}/session", proxy=None, open_timeout=120, max_size=None) as ws:

                def send(method, **params):
                    id = next(ids)
                    ws.send(json.dumps({"id": id, "method": method, "params": params}))
                    while (answer := json.loads(ws.recv(240))).get("id") != id:
                        pass
                    assert answer["type"] == "success", answer
                    return answer["result"]

                send("session.new", capabilities={})
                yield send
        finally:
            process.terminate()
