"""The page in a real browser, with no network."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from skatemod.project.outputs import Output
from skatemod.reports.html.page import REPORT, Failure, write_report
from skatemod.sim.recording.recorder import ReplayRecorder
from skatemod.sim.run.job import SimJob, run_job
from skatemod.sim.run.timeline import Timeline
from skatemod.templates.scaffold import create_mod
from support.mods import write_mod
from support.replays import at_ticks, green_sign
from support.shared import program

OFFLINE_FLAGS = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "</title></script><img src=x onerror=alert(1)>$data&amp;"
RED, GREEN = 0, 1


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=OFFLINE_FLAGS)


@pytest.fixture
def show(browser, tmp_path):
    """Run a mod and open its page, which must ask for nothing else and log no error."""
    context = browser.new_context(offline=True, viewport={"width": 1000, "height": 700})
    page, path, faults, requests = context.new_page(), tmp_path / "run.html", [], []
    page.set_default_timeout(90_000)
    expect.set_options(timeout=60_000)
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: requests.append(request.url))

    def hear(message):
        if message.type == "error" or "GL_INVALID" in message.text or "WebGL: " in message.text:
            faults.append(message.text)

    page.on("console", hear)

    def open_page(mod, ticks=60, failure=None):
        work = SimJob((mod,), Timeline(ticks), inclines=(20,), recordings=(ReplayRecorder(),))
        result, recorded = run_job(work)
        write_report(Output(path, REPORT), result, recorded[0] if recorded else None, failure)
        page.goto(path.as_uri())
        expect(page.locator("#clock")).to_contain_text("tick")
        return page

    yield open_page
    context.close()
    assert faults == []
    assert requests == [path.as_uri()]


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


def test_scrubbing_and_clicking_a_receipt_change_the_picture(show, tmp_path):
    lua = at_ticks(
        t20='sdk.graphics.mesh("sign", { path = "sign.glb", position = { 0, 0, 2 } })',
        t40="""sdk.commands.request("paint", { kind = "graphics_mesh", key = "sign",
          position = { 0, 0.5, 2 }, color = { 1, 0, 0 } })""",
    )
    page = show(write_mod(tmp_path / "mod", lua, files={"sign.glb": green_sign()}))
    assert (pixels_of(page, RED) < 500, pixels_of(page, GREEN) < 500) == (True, True)

    scrub(page, 30)
    assert (pixels_of(page, RED) < 500, pixels_of(page, GREEN) > 2000) == (True, True)

    page.locator("#tabs").get_by_text("receipts").click()
    page.locator(".row", has_text="paint · graphics_mesh").click()
    expect_tick(page, 40)
    assert (pixels_of(page, RED) > 2000, pixels_of(page, GREEN) < 500) == (True, True)

    page.get_by_label("Models").uncheck()
    assert pixels_of(page, RED) < 500


def test_markup_in_a_name_a_log_the_hud_and_a_failure_stays_text(show, tmp_path):
    text = f'"{MARKUP}"'
    lua = at_ticks(
        t5=f"""sdk.log({text}) sdk.ui.text("row", {text})
        sdk.ui.canvas("panel", {{ items = {{ {{ key = "label", text = {text} }} }} }})""",
        t9=f"error({text})",
    )

    page = show(write_mod(tmp_path / "mod", lua, name=MARKUP), 10, Failure(MARKUP, MARKUP))

    expect_tick(page, 8)
    expect(page.locator("#verdict")).to_have_text("Failed")
    expect(page.locator(".row.bad")).to_contain_text(MARKUP)
    scrub(page, 9)
    expect(page.locator("#hud")).to_be_empty()
    page.locator("#tabs").get_by_text("log").click()
    page.locator(".row").click()
    expect_tick(page, 5)
    for place in ("h1", ".row span", "#hud .text", "#hud .canvas", "#failure h3", "#failure p"):
        expect(page.locator(place)).to_have_text(MARKUP)
    assert page.title() == f"{MARKUP} · skatemod"
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_a_trial_plays_pauses_plots_and_can_be_orbited(show, tmp_path):
    create_mod(tmp_path / "kart", "kart")
    page = show(tmp_path / "kart")
    expect(page.locator("#tally")).to_have_text("6 of 6 trials passed")
    expect(page.get_by_role("img", name="Side profile")).to_have_count(6)
    expect(page.locator(".plot b")).to_have_text(["Speed", "Height", "Budget use"])

    page.get_by_label("Playback speed").select_option("16")
    page.locator(".trial", has_text="steer-left").get_by_text("Replay").click()
    expect_tick(page, 149)
    expect(page.locator("#play")).to_have_accessible_name("Play")
    scrub(page, 55)
    expect(page.locator(".plot", has_text="Height")).to_contain_text("0.50 m")

    page.get_by_label("Orbit").check()
    scrub(page, 149)
    orbiting = picture(page)
    scrub(page, 55)
    page.get_by_label("Follow", exact=True).check()
    scrub(page, 149)
    following = picture(page)
    assert (abs(orbiting - following).max(-1) > 40).mean() > 0.03

    page.locator("#view").drag_to(page.locator("#view"), target_position={"x": 100, "y": 200})
    assert (abs(picture(page) - following).max(-1) > 40).mean() > 0.03
    page.locator("#back").click()
    expect(page.get_by_label("Tick", exact=True)).to_have_attribute("max", "60")


def test_a_long_list_is_paged_and_filtered(show, tmp_path):
    lua = "local n = 0 return { on_fixed_update = function() n = n + 1 sdk.log('line ' .. n) end }"
    page = show(write_mod(tmp_path / "mod", lua), 700)
    expect(page.locator(".row")).to_have_count(300)

    scrub(page, 650)
    expect(page.locator(".row.current span")).to_have_text("line 650")

    page.get_by_label("Filter the list").fill("line 333")
    page.locator(".row").click()
    expect_tick(page, 333)


def test_a_mod_that_cannot_be_opened_still_shows_why(show, tmp_path):
    page = show(write_mod(tmp_path / "mod", files={"mod.json": "{"}))

    expect(page.locator(".row.bad")).to_contain_text("mod.json")
    expect(page.locator("#no-picture")).to_contain_text("never began")
