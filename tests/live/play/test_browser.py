"""`skatemod play` as an author uses it: the real command, in real Chromium."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from skatemod.templates.scaffold import create_mod
from skatemod.testing.runner import run_tests
from support.browser import MARKUP, RED, chromium, expect_tick, pixels_of, scrub, watched_page
from support.mods import write_mod

MENU_MOD = f"""local text = "{MARKUP}"
sdk.ui.menu("main", {{ title = text, items = {{ {{ id = "honk", label = "Honk" }} }} }})
return {{ on_event = function(event)
  if event.item then sdk.ui.text("honk", text) sdk.log(text) end
end }}"""
STAND_INS = """
window.pad = { mapping: "standard", axes: [0, 0, 0, 0], buttons: [] };
navigator.getGamepads = () => [null, window.pad];
window.soundsPlayed = 0;
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...when) {
  window.soundsPlayed++;
  start.apply(this, when);
};
// Without a graphics card, drawing every frame would take all of the machine.
window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 200);
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  return getContext.call(this, kind, { ...options, antialias: false });
};
Object.defineProperty(window, "devicePixelRatio", { value: 0.3 });
"""


@contextmanager
def playing(*arguments):
    command = [
        sys.executable,
        "-m",
        "skatemod.cli",
        "play",
        *arguments,
        "--no-open",
        "--format=json",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process, json.loads(process.stdout.readline())
        finally:
            process.kill()


@pytest.fixture
def open_tab():
    faults, requests, urls = [], [], []
    with chromium() as browser:
        context = browser.new_context(viewport={"width": 1000, "height": 560})
        context.add_init_script(STAND_INS)

        def open_url(url):
            page = watched_page(context, faults, requests)
            urls.append(url)
            page.goto(url)
            expect(page.locator("#verdict")).to_have_text("Live")
            return page

        yield open_url
    assert (faults, requests) == ([], urls)


def tick_of(page):
    return int(page.locator("#clock").inner_text().split()[-1])


def wait_ticks(page, ticks):
    script = "(last) => document.getElementById('scrub').valueAsNumber >= last"
    page.wait_for_function(script, arg=tick_of(page) + ticks, polling=100)


def get_in(page):
    page.keyboard.press("F10")
    expect(page.locator("#hud")).to_contain_text("E to get in")
    wait_ticks(page, 60)
    page.keyboard.press("KeyE")
    expect(page.locator("#hud")).to_contain_text("km/h")


def test_an_author_drives_tunes_breaks_mends_rewinds_and_saves(open_tab, tmp_path):
    car = tmp_path / "car"
    create_mod(car, "car")
    source, hud_moving = car / "src/main.lua", re.compile(r"[1-9]\d+ km/h")
    working = source.read_bytes()
    with playing(car, write_mod(tmp_path / "menu", MENU_MOD)) as (_, served):
        page = open_tab(served["url"])
        hud, problems = page.locator("#hud"), page.locator("#problems")
        expect(page.locator("#keys")).to_contain_text("F10")

        get_in(page)
        page.keyboard.down("KeyW")
        page.keyboard.down("KeyA")
        expect(hud).to_contain_text(hud_moving)
        page.keyboard.up("KeyW")
        page.keyboard.up("KeyA")
        page.keyboard.down("Space")
        expect(hud.get_by_text("0 km/h", exact=True)).to_be_visible()
        page.keyboard.up("Space")
        page.evaluate("() => { pad.buttons[7] = { value: 0.9 }; pad.axes[0] = 1; }")
        expect(hud).to_contain_text(hud_moving)
        page.evaluate("() => { pad.buttons = []; pad.axes[0] = 0; }")
        assert page.evaluate("() => soundsPlayed") > 0

        page.get_by_label("Show the HUD").uncheck()
        expect(hud).not_to_contain_text("km/h")
        page.get_by_label("Show the HUD").check()
        page.get_by_role("button", name="Honk").click()
        expect(hud).to_contain_text(MARKUP)
        expect(page.locator("#menus h3")).to_contain_text(MARKUP)
        page.get_by_label("Tuning").check()
        page.get_by_label("tire_grip", exact=True).fill("4")
        expect(page.get_by_role("button", name="Save to vehicle.json")).to_be_enabled()
        page.get_by_label("Console").check()
        page.get_by_label("Expression").fill("car.base.tire_grip")
        page.keyboard.press("Enter")
        expect(page.locator("#answers p")).to_have_text(re.compile(r"4(\.0)?"))
        page.get_by_role("button", name="Plot", exact=True).click()
        expect(page.locator("#traces span").first).to_have_text("4")
        wait_ticks(page, 5)
        before_the_break = tick_of(page)

        source.write_bytes(working.replace(b"  draw_hud()\n", b"  draw_hud(car.no.such)\n"))
        line = working.split(b"  draw_hud()\n")[0].count(b"\n") + 1
        expect(problems).to_contain_text(f"src/main.lua:{line}")
        source.write_bytes(working)
        expect(hud).to_contain_text("F10 to spawn")
        expect(problems).to_be_empty()

        page.keyboard.press("KeyP")
        expect(page.locator("#verdict")).to_have_text("Paused")
        scrub(page, before_the_break)
        expect(hud).to_contain_text("km/h")
        page.get_by_role("button", name="Save as a test").click()
        expect(page.get_by_label("Tick", exact=True)).to_have_attribute(
            "max", str(before_the_break)
        )
        expect(page.locator("#notice")).to_contain_text("It reaches the session's digest")
        page.keyboard.press("Period")
        expect_tick(page, before_the_break + 1)
        assert page.locator("img").count() == 0

    (test,) = run_tests(car, keyword="plays a session").tests
    assert test.ok, test.message
    assert 'game:hold("PadRT", 0.9)' in (car / "tests/play_session_test.lua").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the worker through /proc")
def test_two_tabs_see_each_others_cars_and_ctrl_c_leaves_nothing(open_tab, tmp_path):
    create_mod(tmp_path / "car", "car")
    with playing(tmp_path / "car", "--peers", "2") as (process, served):
        tabs = [open_tab(url) for url in served["urls"]]

        for driver, watcher, name in ((*tabs, "Player 1"), (*reversed(tabs), "Player 2")):
            driver.keyboard.press("F10")
            watcher.locator("#subject").select_option(label=f"car ({name})")
            watcher.get_by_label("Orbit").check()
            wait_ticks(watcher, 60)
            assert pixels_of(watcher, RED) > 500
            driver.get_by_role("button", name="Reload").click()  # which takes the car away
            expect(watcher.locator("#subject option")).to_have_text(["Player 1", "Player 2"])

        tasks = Path(f"/proc/{process.pid}/task").glob("*/children")
        (worker,) = [int(id) for task in tasks for id in task.read_text().split()]
        process.send_signal(signal.SIGINT)
        assert (process.wait(120), process.stderr.read()) == (130, b"")
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)
        expect(tabs[0].locator("#no-picture")).to_contain_text("has ended")
